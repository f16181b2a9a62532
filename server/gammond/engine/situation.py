"""What the engine is asked about, and what it answers with."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from gammond.rules.match import Match
from gammond.rules.position import Level, Play, Position
from gammond.rules.terms import Seat, Terms
from gammond.runtime.sentences import Sentence

MAX_AWAY = 25
"""The size of the engine's match equity table."""


def terms_objection(terms: Terms) -> str | None:
    """Why the engine cannot judge a match on these terms; None if it can."""
    if not terms.variant.is_backgammon:
        return Sentence("The engine can judge only backgammon and Nackgammon.")
    if terms.length - min(terms.head_start) > MAX_AWAY:
        return Sentence(
            "The engine can judge matches of up to {most} points, and unlimited sessions.",
            most=MAX_AWAY,
        )
    return None


class Owner(StrEnum):
    CENTRE = "centre"
    MOVER = "mover"
    OPPONENT = "opponent"


_OTHER_SIDE = {Owner.CENTRE: Owner.CENTRE, Owner.MOVER: Owner.OPPONENT, Owner.OPPONENT: Owner.MOVER}


class Plan(StrEnum):
    """What a player is trying to do."""

    RACE = "race"
    PRIME = "prime"
    ATTACK = "attack"
    ANCHOR = "anchor"


class CubeAction(StrEnum):
    NO_DOUBLE = "no_double"
    DOUBLE = "double"
    TAKE = "take"
    DROP = "drop"
    REDOUBLE = "redouble"

    @property
    def words(self) -> str:
        return self.replace("_", " ")


class Situation(NamedTuple):
    """A position with everything that bears on its value, from the mover's side."""

    position: Position
    cube: int = 1
    owner: Owner = Owner.CENTRE
    away: tuple[int, int] = (0, 0)
    """The points that the mover and the opponent still need; zeros for money play."""
    crawford: bool = False
    jacoby: bool = False
    beavers: bool = False
    cubeless: bool = False

    @classmethod
    def of(cls, match: Match, seat: Seat) -> Situation:
        """The game in play as if `seat` were to move."""
        game, terms = match.game_in_play, match.terms
        assert game is not None
        away = terms.length - match.score[seat], terms.length - match.score[1 - seat]
        owners = {None: Owner.CENTRE, seat: Owner.MOVER, 1 - seat: Owner.OPPONENT}
        return cls(
            position=game.position(seat),
            cube=game.cube.value,
            owner=owners[game.cube.owner],
            away=(0, 0) if terms.unlimited else away,
            crawford=game.crawford,
            jacoby=terms.jacoby,
            beavers=terms.redoubles > 0,
            cubeless=not terms.cube,
        )

    @property
    def for_money(self) -> bool:
        return self.away == (0, 0)

    @property
    def gammons_count(self) -> bool:
        return not (self.jacoby and self.owner is Owner.CENTRE)

    @property
    def loss_ends_match(self) -> bool:
        return not self.for_money and self.cube >= self.away[1]

    @property
    def has_live_cube(self) -> bool:
        """Whether the mover may double, and could win more by it."""
        if self.cubeless or self.crawford or self.owner is Owner.OPPONENT:
            return False
        return self.for_money or self.cube < self.away[0]

    def flipped(self) -> Situation:
        return self._replace(
            position=self.position.flipped(),
            owner=_OTHER_SIDE[self.owner],
            away=(self.away[1], self.away[0]),
        )

    def doubled(self) -> Situation:
        """After the mover has doubled and the opponent has taken."""
        return self._replace(cube=self.cube * 2, owner=Owner.OPPONENT)


class Chances(NamedTuple):
    """How a game played to its end will go. Wins include gammons, and gammons backgammons."""

    win: float
    win_gammon: float
    win_backgammon: float
    lose_gammon: float
    lose_backgammon: float

    @classmethod
    def certain(cls, level: Level) -> Chances:
        return cls(1.0, float(level >= Level.GAMMON), float(level is Level.BACKGAMMON), 0.0, 0.0)

    @property
    def points(self) -> float:
        """The points expected per game, for money and without the cube."""
        gammons = self.win_gammon - self.lose_gammon
        return 2 * self.win - 1 + gammons + self.win_backgammon - self.lose_backgammon

    def flipped(self) -> Chances:
        win, win_gammon, win_backgammon, lose_gammon, lose_backgammon = self
        return Chances(1 - win, lose_gammon, lose_backgammon, win_gammon, win_backgammon)


class Evaluation(NamedTuple):
    equity: float
    """Cubeful and normalised: a single win at the present cube is 1, and a single loss -1."""
    chances: Chances

    def flipped(self) -> Evaluation:
        return Evaluation(-self.equity, self.chances.flipped())


class RankedPlay(NamedTuple):
    play: Play
    after: Position
    equity: float
    chances: Chances
    depth: int


class Trials(NamedTuple):
    """The mean results of some games played out, for the mover before rolling."""

    no_double: float
    no_double_error: float
    """A standard error."""
    taken: float
    taken_error: float
    chances: Chances


class CubeEquities(NamedTuple):
    """The mover's equities before the roll. A dropped double is worth 1."""

    no_double: float
    taken: float
    chances: Chances
    beavers: bool

    @property
    def double(self) -> float:
        """The value of doubling, if the opponent answers well."""
        return min(1.0, self.taken, 2 * self.taken if self.beavers else self.taken)
