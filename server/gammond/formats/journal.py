"""The stored form of a match: its terms as JSON, and each action as (kind, seat, detail).

What this module writes is kept for ever. A change of meaning needs a new `FORMAT_VERSION`, and
the old one must stay readable.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any, NamedTuple

from gammond.rules import actions
from gammond.rules.actions import Action, Departure, Ending
from gammond.rules.journal import Automatic, Entry, MatchLog
from gammond.rules.position import Dice, Level, Play
from gammond.rules.setup import Setup
from gammond.rules.terms import Seat, Terms, TimeControl
from gammond.rules.variants.names import Variant

FORMAT_VERSION = 1

KINDS: dict[Callable[..., Action], str] = {
    actions.StartGame: "start_game",
    actions.OpeningRoll: "opening_roll",
    actions.Roll: "roll",
    actions.Move: "move",
    actions.Choose: "choose",
    actions.Double: "double",
    actions.Redouble: "redouble",
    actions.Take: "take",
    actions.Drop: "drop",
    actions.Resign: "resign",
    actions.AcceptResignation: "accept_resignation",
    actions.RejectResignation: "reject_resignation",
    actions.AddNonce: "nonce",
    actions.Ready: "ready",
    actions.Disconnect: "disconnect",
    actions.Reconnect: "reconnect",
    actions.Adjourn: "adjourn",
    actions.Resume: "resume",
    actions.AddTime: "add_time",
    actions.Forfeit: "forfeit",
    actions.EndSession: "end_session",
    actions.VoidGame: "void_game",
    actions.VoidMatch: "void_match",
}
_CLASSES = {kind: action for action, kind in KINDS.items()}


class StoredLog(NamedTuple):
    """A match whose entries are still plain rows, which are quick to send to another process."""

    heading: MatchLog
    """All but the entries."""
    rows: list[tuple[Any, ...]]
    """Kind, seat, detail, automatic, wall time and time charged."""

    def decode(self) -> MatchLog:
        return replace(self.heading, entries=[decode_entry(*row) for row in self.rows])


def seat_of(action: Action) -> Seat | None:
    return getattr(action, "seat", None)


def encode_action(action: Action) -> tuple[str, Seat | None, str]:
    """
    >>> encode_action(actions.Move(1, ((8, 5), (6, 5))))
    ('move', 1, '8/5 6/5')
    """
    return KINDS[type(action)], seat_of(action), _detail(action)


def decode_action(kind: str, seat: Seat | None, detail: str) -> Action:
    """The inverse of `encode_action`; raises `ValueError` for a row that it did not write."""
    if kind not in _CLASSES:
        raise ValueError(f"unknown kind of action {kind!r}")
    if kind == "adjourn":
        why, _, blamed = detail.partition(" ")
        return actions.Adjourn(seat, Departure(why), int(blamed) if blamed else None)
    arguments: list[object] = [] if seat is None else [seat]
    if parse := _DETAIL_PARSERS.get(kind):
        arguments.append(parse(detail))
    return _CLASSES[kind](*arguments)


def decode_entry(
    kind: str, seat: Seat | None, detail: str, automatic: str | None, at_ms: int, charged_ms: int
) -> Entry:
    why = Automatic(automatic) if automatic else None
    return Entry(decode_action(kind, seat, detail), at_ms, charged_ms, why)


def encode_terms(terms: Terms) -> dict[str, Any]:
    stored = asdict(terms)
    for term in fields(terms):
        if (is_unused := term.metadata.get("exclude_if")) and is_unused(stored[term.name]):
            del stored[term.name]
    return stored


def decode_terms(stored: Mapping[str, Any]) -> Terms:
    clock = TimeControl(**stored["clock"]) if stored["clock"] else None
    setup = _decode_setup(stored["setup"]) if "setup" in stored else None
    head_start = tuple(stored["head_start"])
    decoded = {"clock": clock, "head_start": head_start, "setup": setup}
    return Terms(**{**stored, **decoded, "variant": Variant(stored.get("variant", "standard"))})


def _decode_setup(stored: Mapping[str, Any]) -> Setup:
    board, dice = tuple(map(tuple, stored["board"])), stored["dice"] and tuple(stored["dice"])
    return Setup(**{**stored, "board": board, "dice": dice})


def _detail(action: Action) -> str:
    match action:
        case actions.Move():
            return " ".join([f"{start}/{end}" for start, end in action.play])
        case actions.Roll() | actions.OpeningRoll():
            return f"{action.dice[0]}{action.dice[1]}"
        case actions.StartGame(text) | actions.AddNonce(_, text):
            return text
        case actions.Choose(_, number) | actions.AddTime(_, number):
            return str(number)
        case actions.Resign(_, level):
            return str(level.value)
        case actions.Adjourn(_, why, blamed):
            return why.value if blamed is None else f"{why.value} {blamed}"
        case actions.Forfeit(_, ending):
            return ending.value
        case _:
            return ""


def _parse_dice(detail: str) -> Dice:
    first, second = map(int, detail)
    return first, second


def _parse_play(detail: str) -> Play:
    steps = (step.split("/") for step in detail.split())
    return tuple((int(start), int(end)) for start, end in steps)


_DETAIL_PARSERS: dict[str, Callable[[str], object]] = {
    "start_game": str,
    "opening_roll": _parse_dice,
    "roll": _parse_dice,
    "move": _parse_play,
    "choose": int,
    "resign": lambda detail: Level(int(detail)),
    "nonce": str,
    "add_time": int,
    "forfeit": Ending,
}
