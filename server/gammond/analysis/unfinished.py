"""Keeping the analysis away from games that are still being played."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.engine.errors import CannotJudge
from gammond.engine.pool import EnginePool, Priority
from gammond.formats.fingerprint import telling_positions
from gammond.formats.journal import KINDS, StoredLog
from gammond.formats.position_key import position_key
from gammond.formats.positions import first_state
from gammond.rules.actions import StartGame
from gammond.store.accounts import find_account
from gammond.store.database import Database
from gammond.store.live_positions import any_stands
from gammond.store.matches import (
    MatchStatus,
    MatchSummary,
    load_stored_log,
    unfinished_between,
    unfinished_matches,
)

if TYPE_CHECKING:
    from gammond.engine.sage import Sage


async def is_unfinished(database: Database, match: MatchSummary) -> bool:
    """An import is known here by its names; under others, the job finds it out by its plays."""
    if match.status is MatchStatus.IMPORTED and match.winner is None:
        first, second = [await find_account(database, name) for name in match.players]
        return bool(first and second and await unfinished_between(database, first.id, second.id))
    return match.is_unfinished


async def load_what_is_over(database: Database, pool: EnginePool, match: MatchSummary) -> StoredLog:
    """As much of the match as may be analysed.

    Raises `CannotJudge` for an import that copies from an unfinished match.
    """
    stored = await load_stored_log(database, match)
    if match.owner_id is None:
        return _ended_games(stored)
    imported = await pool.run(Priority.ANALYSIS, _telling_positions, stored)
    for own in await unfinished_matches(database, match.owner_id):
        if own.status is not MatchStatus.SETTLED:
            original = await load_stored_log(database, own)
            if imported & await pool.run(Priority.ANALYSIS, _telling_positions, original):
                raise CannotJudge(f"It repeats a position of match {own.id}, which is not over.")
    ends = await pool.run(Priority.ANALYSIS, _first_and_last, stored)
    if await any_stands(database, imported | ends):
        raise CannotJudge("It has a position that stands in a match that is not over.")
    return stored


def _telling_positions(_: Sage, stored: StoredLog) -> set[int]:
    return telling_positions(stored.decode())


def _first_and_last(_: Sage, stored: StoredLog) -> set[int]:
    """Even a race counts here: a copy of a match in play ends, or is set up, where that stands."""
    log = stored.decode()
    states = first_state(log.terms), log.final_state()
    return {position_key(state.game.sides) for state in states if state.game}


def _ended_games(stored: StoredLog) -> StoredLog:
    """Without a game in play: an unlimited session may have been resumed since the request."""
    starts = [n for n, (kind, *_) in enumerate(stored.rows) if kind == KINDS[StartGame]]
    if not starts or len(starts) in stored.heading.seeds:  # a seed is revealed when its game ends
        return stored
    return stored._replace(rows=stored.rows[: starts[-1]])
