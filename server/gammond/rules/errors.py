"""Why the rules refuse an action."""

from enum import StrEnum


class Fault(StrEnum):
    """A cause of refusal. The values are stable: they are error codes on the wire."""

    MATCH_OVER = "match_over"
    MATCH_ADJOURNED = "match_adjourned"
    NOT_ADJOURNED = "not_adjourned"
    NO_GAME = "no_game"
    GAME_IN_PLAY = "game_in_play"
    ALREADY_READY = "already_ready"
    NOT_A_SESSION = "not_a_session"
    BAD_DICE = "bad_dice"
    NOT_YOUR_TURN = "not_your_turn"
    ALREADY_ROLLED = "already_rolled"
    NOT_ROLLED = "not_rolled"
    AWAITING_CUBE_ANSWER = "awaiting_cube_answer"
    MUST_ANSWER_CUBE = "must_answer_cube"
    AWAITING_RESIGNATION_ANSWER = "awaiting_resignation_answer"
    MUST_ANSWER_RESIGNATION = "must_answer_resignation"
    NOTHING_TO_ANSWER = "nothing_to_answer"
    ALREADY_OFFERED = "already_offered"
    NO_CUBE = "no_cube"
    CRAWFORD_GAME = "crawford_game"
    OPPONENT_OWNS_CUBE = "opponent_owns_cube"
    CUBE_AT_LIMIT = "cube_at_limit"
    NO_REDOUBLES_LEFT = "no_redoubles_left"
    BAD_NONCE = "bad_nonce"
    NONCE_TOO_LATE = "nonce_too_late"
    TOO_FEW_STEPS = "too_few_steps"
    TOO_MANY_STEPS = "too_many_steps"
    MUST_ENTER = "must_enter"
    NO_CHECKER = "no_checker"
    BLOCKED = "blocked"
    WRONG_DISTANCE = "wrong_distance"
    NOT_ALL_HOME = "not_all_home"
    CANNOT_BEAR_OFF = "cannot_bear_off"
    LARGER_DIE = "larger_die"
    NOTHING_TO_CHOOSE = "nothing_to_choose"
    MUST_CHOOSE = "must_choose"
    PINNED = "pinned"
    PINNED_AT_HOME = "pinned_at_home"
    FIRST_CHECKER = "first_checker"
    STARTING_QUARTER = "starting_quarter"
    ILLEGAL_PRIME = "illegal_prime"
    ONE_FROM_THE_HEAD = "one_from_the_head"
    HIT_AND_RUN = "hit_and_run"

    @property
    def template(self) -> str:
        """The English wording, in which `{number}` stands for the refusal's number."""
        return _MESSAGES[self]

    @property
    def singular(self) -> str:
        """The wording when the number is 1."""
        return _SINGULARS.get(self, self.template)


_MESSAGES = {
    Fault.MATCH_OVER: "The match is over.",
    Fault.MATCH_ADJOURNED: "The match is saved; resume it first.",
    Fault.NOT_ADJOURNED: "The match is not saved.",
    Fault.NO_GAME: "No game is in play.",
    Fault.GAME_IN_PLAY: "A game is already in play.",
    Fault.ALREADY_READY: "You are already waiting for the next game.",
    Fault.NOT_A_SESSION: "Only an unlimited session can be ended with its score standing.",
    Fault.BAD_DICE: "A die shows 1 to 6.",
    Fault.NOT_YOUR_TURN: "It is not your turn.",
    Fault.ALREADY_ROLLED: "You have already rolled.",
    Fault.NOT_ROLLED: "Roll before you move.",
    Fault.AWAITING_CUBE_ANSWER: "Your double has not been answered yet.",
    Fault.MUST_ANSWER_CUBE: "Accept or reject the double first.",
    Fault.AWAITING_RESIGNATION_ANSWER: "Your resignation has not been answered yet.",
    Fault.MUST_ANSWER_RESIGNATION: "Accept or reject the resignation first.",
    Fault.NOTHING_TO_ANSWER: "There is no such offer to answer.",
    Fault.ALREADY_OFFERED: "You have already offered that resignation this turn.",
    Fault.NO_CUBE: "This match is played without the cube.",
    Fault.CRAWFORD_GAME: "Nobody may double in the Crawford game.",
    Fault.OPPONENT_OWNS_CUBE: "Your opponent owns the cube.",
    Fault.CUBE_AT_LIMIT: "The cube is at its limit of 4096.",
    Fault.NO_REDOUBLES_LEFT: "The terms allow no further instant redouble.",
    Fault.BAD_NONCE: "A nonce is 1 to 64 letters, digits, '_' or '-'.",
    Fault.NONCE_TOO_LATE: "You may give one nonce a game, before your first play.",
    Fault.TOO_FEW_STEPS: "This roll must be played in {number} steps.",
    Fault.TOO_MANY_STEPS: "This roll allows only {number} steps.",
    Fault.MUST_ENTER: "Enter from the bar first.",
    Fault.NO_CHECKER: "There is no checker to move on point {number}.",
    Fault.BLOCKED: "Point {number} is blocked.",
    Fault.WRONG_DISTANCE: "No die is left to move {number} pips.",
    Fault.NOT_ALL_HOME: "Bring every checker home before bearing off.",
    Fault.CANNOT_BEAR_OFF: "No die is left to bear off from point {number}.",
    Fault.LARGER_DIE: "When only one die can be played, it must be the larger, not the {number}.",
    Fault.NOTHING_TO_CHOOSE: "There is no doublet to name.",
    Fault.MUST_CHOOSE: "Name your doublet first.",
    Fault.PINNED: "The checker on point {number} is pinned.",
    Fault.PINNED_AT_HOME: "You cannot bear off while one of your checkers is pinned.",
    Fault.FIRST_CHECKER: (
        "Your first checker must pass the opponent's starting point before another moves."
    ),
    Fault.STARTING_QUARTER: "You may not hold all six points of your starting quarter.",
    Fault.ILLEGAL_PRIME: "That leaves six points in a row in front of all the opposing checkers.",
    Fault.ONE_FROM_THE_HEAD: "No more checkers may leave the head this turn.",
    Fault.HIT_AND_RUN: (
        "A checker that hits in your home board may not go on to safety that turn."
    ),
}
_SINGULARS = {
    Fault.TOO_FEW_STEPS: "This roll must be played in 1 step.",
    Fault.TOO_MANY_STEPS: "This roll allows only 1 step.",
    Fault.WRONG_DISTANCE: "No die is left to move 1 pip.",
}


class IllegalAction(ValueError):
    """The rules do not allow this action now."""

    def __init__(self, fault: Fault, number: int = 0, step: int = 0) -> None:
        super().__init__(fault, number, step)
        self.fault = fault
        self.number = number
        """The point (from the mover's side), distance or count that the fault is about."""
        self.step = step
        """For a fault in a play, the index of the offending step."""

    def __str__(self) -> str:
        if self.number == 1 and self.fault in _SINGULARS:
            return _SINGULARS[self.fault]
        return _MESSAGES[self.fault].format(number=self.number)


class InvalidTerms(ValueError):
    """The terms of a match are out of range or contradict each other."""

    def __init__(self, template: str = "", number: int | None = None) -> None:
        super().__init__(template, number)
        self.template = template
        """The English wording. If there is a `number`, `{number}` stands for it."""
        self.number = number

    def __str__(self) -> str:
        return self.template if self.number is None else self.template.format(number=self.number)
