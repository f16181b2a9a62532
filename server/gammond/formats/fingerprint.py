"""Telling whether two files hold the same match, or a part of it."""

import hashlib
import json
import unicodedata

from gammond.formats.position_key import position_key
from gammond.formats.sheets import Sheet, Turn, sheets_of
from gammond.rules.journal import MatchLog
from gammond.rules.terms import Seat

OPENING_PLAYS = 4


def fingerprint(log: MatchLog) -> str:
    """64 hex digits that depend on the players, the length, the plays and who won each game.

    Formats disagree about columns, the order of steps and the value of a last game, so none of
    those count.
    """
    sheets = sheets_of(log)
    games = [sheet for sheet in sheets if sheet.winner is not None or _plays(sheet, 0)]
    # With no play to tell two matches apart, their dates have to.
    played = any(_plays(sheet, 0) for sheet in games)
    day = str(log.started_at.date()) if log.started_at and not played else ""
    variant = [log.terms.variant] if log.terms.is_variant else []
    names = [_letters(name) for name in log.players]
    from_each_side = (
        [
            log.terms.length,
            day,
            names[seat],
            names[1 - seat],
            [_game(s, seat) for s in games],
            *variant,
        ]
        for seat in (0, 1)
    )
    return hashlib.sha256(min(map(json.dumps, from_each_side)).encode()).hexdigest()


def telling_positions(log: MatchLog) -> set[int]:
    """The keys of the positions played into that another match would hardly reach by chance.

    Openings and races recur, so they are left out.
    """
    reached = (
        turn.position.after(turn.play)
        for sheet in sheets_of(log)
        for turn in [row for row in sheet.rows if isinstance(row, Turn)][OPENING_PLAYS:]
        if turn.play is not None
    )
    return {position_key(position) for position in reached if position.has_contact()}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _game(sheet: Sheet, seat: Seat) -> list[object]:
    won = None if sheet.winner is None else sheet.winner == seat
    return [sheet.score[seat], sheet.score[1 - seat], won, _plays(sheet, seat)]


def _plays(sheet: Sheet, seat: Seat) -> list[object]:
    return [
        [row.seat == seat, row.dice, b"".join(row.position.after(row.play)).hex()]
        for row in sheet.rows
        if isinstance(row, Turn) and row.play is not None
    ]
