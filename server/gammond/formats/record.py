"""The JSON match record: everything about a match, in a form that other programs can rely on."""

from __future__ import annotations

from dataclasses import fields
from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args

from pydantic import BaseModel, Field

from gammond.formats.gnu_ids import match_id, position_id
from gammond.formats.journal import KINDS
from gammond.formats.notation import format_move
from gammond.formats.xgid import format_xgid
from gammond.rules import actions
from gammond.rules.actions import Action, Departure, Ending
from gammond.rules.game import Game
from gammond.rules.journal import Automatic, Entry, MatchLog, Transition
from gammond.rules.match import Match
from gammond.rules.position import BAR, OFF, Level, pips
from gammond.rules.terms import Terms
from gammond.rules.variants.names import Variant

T = TypeVar("T")
Omitted: TypeAlias = Annotated[T | None, Field(exclude_if=lambda value: value is None)]
"""A field that is left out of the JSON when it does not apply."""
SeatNumber: TypeAlias = Annotated[int, Field(ge=0, le=1)]
Die: TypeAlias = Annotated[int, Field(ge=1, le=6)]
Point: TypeAlias = Annotated[int, Field(ge=OFF, le=BAR)]
Hex32: TypeAlias = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")]

_ACTION_TYPES: dict[str, type[Action]] = {KINDS[action]: action for action in get_args(Action)}
_RECORD_NAMES = {"play": "steps"}
_MAY_BE_NULL = {("adjourn", "seat"), ("adjourn", "blamed")}


class CubeRecord(BaseModel):
    value: int
    owner: SeatNumber | None
    offered: int | None = Field(description="The value of a double that waits for its answer.")


class PositionRecord(BaseModel):
    """The table at one moment. Pairs are by seat."""

    board: tuple[list[int], list[int]] = Field(
        description="Each seat's 26 checker counts in its own numbers: 0 is off and 25 the bar."
    )
    turn: SeatNumber
    dice: tuple[int, int] | None
    cube: CubeRecord
    pips: tuple[int, int]
    score: tuple[int, int]
    xgid: str | None = Field(description="Null, like both ids, in a variant that it cannot say.")
    position_id: str | None
    match_id: str | None
    variant: Omitted[Variant] = Field(None, description="Of this game, unless it is standard.")
    pinned: Omitted[tuple[list[int], list[int]]] = Field(None, description="Own points, by seat.")
    hit: Omitted[tuple[int, int]] = Field(None, description="How many of those at 25 were hit.")

    @classmethod
    def of(cls, match: Match) -> PositionRecord:
        game = match.game or Game()
        first, second = game.sides
        offered = game.offer.value if game.offer else None
        has_ids = match.terms.variant.is_backgammon
        return cls(
            board=(list(first), list(second)),
            turn=game.turn,
            dice=game.dice,
            cube=CubeRecord(value=game.cube.value, owner=game.cube.owner, offered=offered),
            pips=(pips(first), pips(second)),
            score=match.score,
            xgid=format_xgid(match) if has_ids else None,
            position_id=position_id(game.position(game.turn)) if has_ids else None,
            match_id=match_id(match) if has_ids else None,
            variant=game.variant if game.extra else None,
            pinned=game.pinned if game.extra else None,
            hit=game.hit if game.extra else None,
        )


class ActionRecord(BaseModel):
    """One entry of the match's journal, with the fields that its type uses."""

    number: int = Field(description="The place in the match's journal, from 1.")
    type: str = Field(json_schema_extra={"enum": list(_ACTION_TYPES)})
    seat: Omitted[SeatNumber] = None
    dice: Omitted[tuple[Die, Die]] = Field(None, description="Of a roll, or the roll a move plays.")
    steps: Omitted[tuple[tuple[Point, Point], ...]] = None
    notation: Omitted[str] = None
    die: Omitted[Die] = Field(None, description="The doublet that was named.")
    level: Omitted[Level] = None
    commitment: Omitted[str] = None
    nonce: Omitted[str] = None
    seconds: Omitted[Annotated[int, Field(ge=1, lt=2**31)]] = None
    why: Omitted[Departure] = None
    blamed: Omitted[SeatNumber] = None
    ending: Omitted[Ending] = None
    automatic: Omitted[Automatic] = None
    at_ms: Omitted[Annotated[int, Field(ge=0, lt=2**53)]] = None
    charged_ms: Omitted[Annotated[int, Field(ge=0, lt=2**31)]] = None
    position: Omitted[PositionRecord] = Field(None, description="The table after the action.")

    @classmethod
    def of(cls, transition: Transition, *, positions: bool = False) -> ActionRecord:
        action, at_ms, charged_ms, automatic = transition.entry
        details = {
            _RECORD_NAMES.get(f.name, f.name): getattr(action, f.name) for f in fields(action)
        }
        if isinstance(action, actions.Move) and (game := transition.before.game):
            notation = format_move(game, action.play)
            details |= {"dice": game.dice, "notation": notation}
        return cls(
            number=transition.number,
            type=KINDS[type(action)],
            automatic=automatic,
            at_ms=at_ms or None,
            charged_ms=charged_ms or None,
            position=PositionRecord.of(transition.after) if positions else None,
            **details,
        )

    def to_entry(self) -> Entry:
        """Raises `ValueError` if the type is unknown or lacks one of its fields."""
        if self.type not in _ACTION_TYPES:
            raise ValueError(f"Action {self.number} has the unknown type {self.type[:20]!r}.")
        action_type = _ACTION_TYPES[self.type]
        details: list[Any] = []
        for field in fields(action_type):
            name = _RECORD_NAMES.get(field.name, field.name)
            details.append(getattr(self, name))
            if details[-1] is None and (self.type, name) not in _MAY_BE_NULL:
                raise ValueError(f"Action {self.number} ({self.type}) has no {name}.")
        return Entry(action_type(*details), self.at_ms or 0, self.charged_ms or 0, self.automatic)


class RollRecord(BaseModel):
    dice: tuple[Die, Die] = Field(description="As rolled; in an opening roll, by seat.")
    nonces: tuple[str, str] = Field(description='By seat; "" for one not given yet.')


class DiceRecord(BaseModel):
    commitment: Hex32 | None = Field(description="Null for a game played elsewhere.")
    seed: Hex32 | None = Field(description="Null until the game has ended.")
    rolls: list[RollRecord]


class ResultRecord(BaseModel):
    winner: str | None
    seat: SeatNumber | None = Field(description="The winner's seat.")
    points: int
    level: Level
    ending: Ending


class GameRecord(BaseModel):
    number: int
    score: tuple[int, int] = Field(description="Before the game.")
    crawford: bool
    result: ResultRecord | None
    dice: DiceRecord
    actions: list[ActionRecord] = Field(description="From the game's start up to the next game's.")


class MatchRecord(BaseModel):
    """A whole match, finished or not. Pairs are by seat."""

    format_version: Literal[1] = 1
    id: int | None = None
    players: tuple[str, str]
    length: int = Field(description="0 for an unlimited session.")
    score: tuple[int, int]
    winner: str | None
    ending: Ending | None = Field(description="Null while the match is unfinished.")
    started_at: datetime | None = None
    terms: Terms
    tags: dict[str, str] = Field(default_factory=dict, description="Headers of an imported file.")
    before_play: list[ActionRecord] = Field(
        default_factory=list, description="Whatever happened before the first game started."
    )
    games: list[GameRecord]

    @classmethod
    def of(cls, log: MatchLog, *, positions: bool = False) -> MatchRecord:
        """The record of a match; with `positions`, each action carries the table after it."""
        match = Match.start(log.terms)
        before_play: list[ActionRecord] = []
        games: list[GameRecord] = []
        for transition in log.replay():
            match = transition.after
            if match.game:
                _add_to_games(games, transition, match.game, log)
            action = ActionRecord.of(transition, positions=positions)
            (games[-1].actions if games else before_play).append(action)
        winner, ending = match.outcome or (None, None)
        return cls(
            id=log.id,
            players=log.players,
            length=log.terms.length,
            score=match.score,
            winner=None if winner is None else log.players[winner],
            ending=ending,
            started_at=log.started_at,
            terms=log.terms,
            tags=dict(log.tags),
            before_play=before_play,
            games=games,
        )

    def to_log(self) -> MatchLog:
        """The match that the actions tell of, not yet replayed; raises `ValueError`."""
        listed = [*self.before_play, *(action for game in self.games for action in game.actions)]
        return MatchLog(
            players=self.players,
            terms=self.terms,
            entries=[action.to_entry() for action in listed],
            seeds={g.number: bytes.fromhex(g.dice.seed) for g in self.games if g.dice.seed},
            id=self.id,
            started_at=self.started_at,
            tags=self.tags,
        )


def _add_to_games(
    games: list[GameRecord], transition: Transition, game: Game, log: MatchLog
) -> None:
    action = transition.action
    if isinstance(action, actions.StartGame):
        games.append(
            GameRecord(
                number=game.number,
                score=transition.after.score,
                crawford=game.crawford,
                result=None,
                dice=DiceRecord(commitment=game.commitment or None, seed=None, rolls=[]),
                actions=[],
            )
        )
    elif isinstance(action, actions.OpeningRoll | actions.Roll):
        games[-1].dice.rolls.append(RollRecord(dice=action.dice, nonces=game.nonces))
    elif result := transition.game_result:
        seat, points, level, ending = result
        winner = None if seat is None else log.players[seat]
        games[-1].result = ResultRecord(
            winner=winner, seat=seat, points=points, level=level, ending=ending
        )
        if seed := log.seeds.get(game.number):
            games[-1].dice.seed = seed.hex()
