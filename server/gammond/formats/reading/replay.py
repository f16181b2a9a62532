"""Playing a transcript through the rules engine, to make a journal of it."""

from dataclasses import replace
from typing import NamedTuple

from gammond.formats.notation import AmbiguousPlay
from gammond.formats.reading.endings import Verdict, closing_actions, disagreement, verdict_on
from gammond.formats.reading.plays import last_play_of, play_of
from gammond.formats.reading.text import quoted
from gammond.formats.reading.transcript import (
    GameText,
    MatchFileError,
    Note,
    Transcript,
    Verb,
    at_line,
    why_refused,
)
from gammond.rules import actions
from gammond.rules.errors import IllegalAction, InvalidTerms
from gammond.rules.game import Game, Phase
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.match import Match, apply
from gammond.rules.position import Level
from gammond.rules.terms import MAX_AUTO_DOUBLES, UNLIMITED_REDOUBLES, Seat, Terms
from gammond.runtime.sentences import Sentence

MAX_GAMES = 2000
MAX_WARNINGS = 50
_TIED_ROLL = actions.OpeningRoll((1, 1))


class ReadMatch(NamedTuple):
    log: MatchLog
    warnings: tuple[Sentence, ...] = ()
    """Where the file was not taken at its word, each with its line number."""


def replay(transcript: Transcript) -> ReadMatch:
    """The match under whichever rules fit the file best; raises `MatchFileError` if none do."""
    if len(transcript.games) > MAX_GAMES:
        raise MatchFileError(
            Sentence("The file has over {most} games.", most=MAX_GAMES),
            transcript.games[MAX_GAMES].line,
        )
    readings: list[ReadMatch] = []
    errors: list[MatchFileError] = []
    terms, tried = _likeliest_terms(transcript), None
    while terms != tried:
        attempt = _Replay(transcript, terms)
        try:
            readings.append(attempt.run())
        except MatchFileError as error:
            errors.append(error)
        terms, tried = attempt.suggested_terms, terms
    if not readings:
        raise max(errors, key=lambda error: error.line or 0)
    return min(readings, key=lambda reading: len(reading.warnings))


def _score_line(score: tuple[int, int]) -> str:
    return f"{score[0]}-{score[1]}"


def _likeliest_terms(transcript: Transcript) -> Terms:
    """A session's terms start as wide as can be, and are narrowed to what its games used."""
    first = transcript.games[0] if transcript.games else None
    head_start = first.score if first and first.score else (0, 0)
    try:
        terms = Terms(
            transcript.length,
            cube=transcript.cube,
            head_start=head_start,
            variant=transcript.variant,
        )
    except InvalidTerms as error:
        raise MatchFileError(str(error), first.line if first else None) from None
    if not terms.unlimited:
        return replace(terms, crawford=transcript.crawford is not False)
    if not terms.cube:
        return terms
    return replace(
        terms,
        jacoby=bool(transcript.jacoby),
        redoubles=UNLIMITED_REDOUBLES,
        auto_doubles=MAX_AUTO_DOUBLES,
    )


class _Replay:
    def __init__(self, transcript: Transcript, terms: Terms) -> None:
        self.suggested_terms = terms
        """The terms, changed where the games suggest that a rule was otherwise."""
        self._transcript = transcript
        self._match = Match.start(terms)
        self._entries: list[Entry] = []
        self._warnings: list[Sentence] = []
        self._redoubles = int(bool(transcript.beavers))
        self._auto_doubles = 0
        self._ties = 0
        """The automatic doubles of the game in hand."""
        self._stated_score = terms.head_start
        """The score before the game in hand, by the file's own count."""

    def run(self) -> ReadMatch:
        transcript = self._transcript
        for text, following in zip(transcript.games, [*transcript.games[1:], None], strict=False):
            if self._match.outcome and not text.notes:
                continue
            if self._match.outcome:
                raise MatchFileError(
                    Sentence("The match was already over before this game."), text.line
                )
            self._check_score(text)
            verdict = verdict_on(transcript, text, following, self._stated_score)
            self._play_game(text, verdict)
            if following and self._match.game_in_play:
                raise MatchFileError(
                    Sentence("The game before this one has no result."), following.line
                )
        if transcript.is_single_game and not (self._match.game_in_play or self._match.outcome):
            self._do(actions.EndSession(0))
        del self._warnings[MAX_WARNINGS:]
        if self._match.game_in_play and transcript.may_be_cut_off:
            self._warn_of_cut(transcript.games[-1])
        terms = self._match.terms
        if terms.redoubles:
            terms = replace(terms, redoubles=self._redoubles, auto_doubles=self._auto_doubles)
        log = MatchLog(
            transcript.players,
            terms,
            self._entries,
            started_at=transcript.started_at,
            tags=transcript.tags,
        )
        return ReadMatch(log, tuple(self._warnings))

    @property
    def _game(self) -> Game:
        assert self._match.game is not None
        return self._match.game

    def _do(self, action: actions.Action) -> None:
        self._match = apply(self._match, action)
        self._entries.append(Entry(action))

    def _warn(self, line: int, warning: str) -> None:
        self._warnings.append(at_line(line, warning))

    def _warn_of_cut(self, last: GameText) -> None:
        if last.notes or not self._match.terms.unlimited:
            self._warn(
                last.notes[-1].line if last.notes else last.line,
                Sentence(
                    "The file ends in the middle of game {game}, so it may be cut off; the match is"
                    " read as unfinished.",
                    game=self._game.number,
                ),
            )

    def _check_score(self, text: GameText) -> None:
        score = self._match.score
        stated = text.score or score
        if self._transcript.scores_may_swap and stated[::-1] == score:
            stated = score
        self._stated_score = stated
        if stated != score:
            problem = Sentence(
                "The score is given as {stated}, but the games before make it {score}.",
                stated=_score_line(stated),
                score=_score_line(score),
            )
            if not self._match.terms.unlimited:
                raise MatchFileError(problem, text.line)
            self._warn(text.line, problem)

    def _play_game(self, text: GameText, verdict: Verdict | None) -> None:
        start, entries, warnings = self._match, len(self._entries), len(self._warnings)
        self._play_notes(text, text.auto_doubles, verdict)
        if unwritten := self._unwritten_auto_doubles(text, verdict):
            self._match = start
            del self._entries[entries:], self._warnings[warnings:]
            self._warn(
                text.line,
                Sentence("The cube is taken to start at {value} in this game.", value=2**unwritten),
            )
            self._play_notes(text, unwritten, verdict)
        if verdict:
            for action in closing_actions(self._match, verdict):
                self._do(action)
            if warning := disagreement(start.score, self._match, verdict):
                self._warn(verdict.line, warning)
                self._suggest_scoring(verdict.points or 0)

    def _suggest_scoring(self, stated: int) -> None:
        game, terms = self._game, self.suggested_terms
        assert game.result is not None
        may_be_jacoby = terms.unlimited and terms.cube and self._transcript.jacoby is None
        if may_be_jacoby and game.cube.owner is None and 0 < stated < game.result.points:
            self.suggested_terms = replace(terms, jacoby=True)
        # Some sites let a player resign more than can be lost, and score it.
        if game.result.points < stated <= game.cube.value * Level.BACKGAMMON:
            self.suggested_terms = replace(terms, capped_resignations=False)

    def _unwritten_auto_doubles(self, text: GameText, verdict: Verdict | None) -> int:
        """Automatic doubles show only in a first double or a result that is too high."""
        if text.auto_doubles or not self._match.terms.auto_doubles:
            return 0
        offered = next((note.cube for note in text.notes if note.verb is Verb.DOUBLE), None)
        game = self._game
        if offered and offered > 2:
            stated, undoubled = offered, [2]
        elif verdict and verdict.points:
            cubes = [game.cube.value, *([game.offer.value] if game.offer else [])]
            resigned = [cube * level for cube in cubes for level in Level]
            stated, undoubled = verdict.points, [game.result.points] if game.result else resigned
        else:
            return 0
        counts = range(MAX_AUTO_DOUBLES + 1)
        return next((count for count in counts if stated / 2**count in undoubled), 0)

    def _play_notes(self, text: GameText, auto_doubles: int, verdict: Verdict | None) -> None:
        if auto_doubles > self._match.terms.auto_doubles:
            raise MatchFileError(
                Sentence("These terms allow no such automatic doubles."), text.line
            )
        self._auto_doubles = max(self._auto_doubles, auto_doubles)
        self._ties = auto_doubles
        self._do(actions.StartGame())
        for _ in range(auto_doubles):
            self._do(_TIED_ROLL)
        for note in text.notes:
            try:
                self._play_note(note, note is text.notes[-1], verdict)
            except (IllegalAction, AmbiguousPlay) as refusal:
                values = {"text": quoted(note.text), "why": why_refused(refusal)}
                cause = (
                    Sentence("{text} is cut off or illegal. {why}", **values)
                    if note.line == self._transcript.open_line
                    else Sentence("{text} is illegal. {why}", **values)
                )
                raise MatchFileError(cause, note.line) from None

    def _play_note(self, note: Note, is_last: bool, verdict: Verdict | None) -> None:
        game = self._game
        if game.result:
            if note.verb is Verb.ROLL and not note.segments:
                return
            raise MatchFileError(
                Sentence("{text} comes after the end of the game.", text=quoted(note.text)),
                note.line,
            )
        if note.verb is Verb.ROLL and game.offer and game.offer.redoubles:
            self._do(actions.Take(1 - game.offer.by))  # rolling on is how files take a beaver
        seat = self._game.awaited if note.seat is None else note.seat
        if seat is None:
            raise MatchFileError(
                Sentence("The spacing does not show who played {text}.", text=quoted(note.text)),
                note.line,
            )
        match note.verb:
            case Verb.ROLL:
                self._roll(note, seat)
                self._move(note, seat, is_last, verdict)
            case _ if self._match.terms.length == 1:
                self._leave_out_dead_cube(note)
            case Verb.DOUBLE:
                # A file that starts at match point may start after the Crawford game.
                if game.crawford and (self._transcript.crawford is None or game.number == 1):
                    self.suggested_terms = replace(self.suggested_terms, crawford=False)
                self._do(actions.Redouble(seat) if game.offer else actions.Double(seat))
                self._check_offer(note)
            case Verb.TAKE:
                self._do(actions.Take(seat))
            case Verb.DROP:
                self._do(actions.Drop(seat))

    def _leave_out_dead_cube(self, note: Note) -> None:
        """The rules have no cube in a one-point match, so a drop becomes a resignation."""
        if note.verb is Verb.DOUBLE:
            self._warn(
                note.line, Sentence("A double means nothing in a 1-point match, and is left out.")
            )
        elif note.verb is Verb.DROP:
            loser = 1 - self._game.turn if note.seat is None else note.seat
            self._do(actions.Resign(loser, Level.SINGLE))
            self._do(actions.AcceptResignation(1 - loser))

    def _check_offer(self, note: Note) -> None:
        offer = self._game.offer
        assert offer is not None
        self._redoubles = max(self._redoubles, offer.redoubles)
        # GNU Backgammon leaves automatic doubles out of the values that it writes.
        if note.cube not in (None, offer.value, offer.value >> self._ties):
            self._warn(
                note.line,
                Sentence(
                    "This double is to {value}, not to {stated}.",
                    value=offer.value,
                    stated=note.cube,
                ),
            )

    def _roll(self, note: Note, seat: Seat) -> None:
        high, low = max(note.dice), min(note.dice)
        if self._game.phase is not Phase.OPENING:
            self._do(actions.Roll(seat, note.dice))
        elif high == low:
            raise MatchFileError(Sentence("A game cannot open with a doublet."), note.line)
        else:
            self._do(actions.OpeningRoll((high, low) if seat == 0 else (low, high)))

    def _move(self, note: Note, seat: Seat, is_last: bool, verdict: Verdict | None) -> None:
        if not is_last:
            self._do(actions.Move(seat, play_of(note, self._game)))
            return
        is_cut = note.line == self._transcript.open_line
        play, warning = last_play_of(note, self._game, verdict, is_cut)
        if play is not None:
            self._do(actions.Move(seat, play))
        if warning:
            self._warn(note.line, warning)
