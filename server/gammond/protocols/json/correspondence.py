"""Correspondence matches as lists show them."""

from collections.abc import Sequence
from datetime import datetime

from typing_extensions import TypedDict

from gammond.model.correspondence import Holiday, OpenMatch
from gammond.protocols.json import shapes, wire
from gammond.rules.position import Dice
from gammond.rules.terms import Seat


class ListedMatch(wire.LiveMatch):
    seq: int
    awaited: Seat
    decision: str
    deadline: datetime
    holidays: tuple[datetime | None, datetime | None]
    board: tuple[list[int], list[int]]
    variant: str
    pinned: tuple[Sequence[int], Sequence[int]]
    hit: tuple[int, int]
    dice: Dice | None
    cube: wire.Cube


class OwnMatch(ListedMatch):
    seat: Seat
    opponent: str
    your_turn: bool


class HolidayState(TypedDict):
    until: datetime | None
    seconds_left: int


def listed_json(match: OpenMatch) -> ListedMatch:
    glance = match.glance
    return {
        **shapes.live_match_json(match.info, match.score),
        "seq": match.seq,
        "awaited": match.awaited,
        "decision": glance.decision,
        "deadline": match.deadline,
        "holidays": match.holidays,
        "board": glance.board,
        "variant": glance.variant,
        "pinned": glance.pinned,
        "hit": glance.hit,
        "dice": glance.dice,
        "cube": {"value": glance.cube, "owner": glance.cube_owner},
    }


def own_json(match: OpenMatch, user_id: int) -> OwnMatch:
    seat = match.info.seat_of(user_id)
    opponent = match.info.players[1 - seat]
    return {
        **listed_json(match),
        "seat": seat,
        "opponent": opponent,
        "your_turn": match.awaited == seat,
    }


def holiday_json(holiday: Holiday) -> HolidayState:
    return {"until": holiday.until, "seconds_left": holiday.seconds_left}
