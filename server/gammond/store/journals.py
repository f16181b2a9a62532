"""All that the table of a match is built from. What is asked for at one time is read together."""

import asyncio
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from sqlalchemy import select

from gammond.formats.journal import StoredLog
from gammond.model.accounts import Account
from gammond.rules.journal import MatchLog
from gammond.store.accounts import accounts_by_id
from gammond.store.database import Database
from gammond.store.matches import SUMMARIES, MatchSummary, journal_rows, summary_of
from gammond.store.tables.base import could_be_id
from gammond.store.tables.matches import games, matches

MATCHES_AT_ONCE = 50


class Journal(NamedTuple):
    summary: MatchSummary
    log: StoredLog
    secret_seed: bytes
    """Of the game in play, if there is one. Only the table that rolls its dice may see it."""
    accounts: list[Account]
    """By seat."""


class Journals:
    """A host takes over hundreds of matches at once, and a query costs more than a replay."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._reading = asyncio.Lock()
        self._wanted: dict[asyncio.Future[Journal | None], int] = {}

    async def read(self, match_id: int) -> Journal | None:
        """None unless the match was played here."""
        if not could_be_id(match_id):
            return None
        answer: asyncio.Future[Journal | None] = asyncio.get_running_loop().create_future()
        self._wanted[answer] = match_id
        try:
            async with self._reading:  # in turn, so this one is the first that is still wanted
                if not answer.done():
                    await self._read_for(dict(islice(self._wanted.items(), MATCHES_AT_ONCE)))
            return answer.result()
        finally:
            self._wanted.pop(answer, None)

    async def _read_for(self, askers: dict[asyncio.Future[Journal | None], int]) -> None:
        found = await _read(self._database, set(askers.values()))
        for answer, match_id in askers.items():
            answer.set_result(found.get(match_id))
            self._wanted.pop(answer, None)


async def _read(database: Database, ids: Collection[int]) -> dict[int, Journal]:
    stored = await database.execute(SUMMARIES.where(matches.c.id.in_(ids)))
    summaries = [summary for summary in map(summary_of, stored) if summary.player_ids]
    rows = await journal_rows(database, [summary.id for summary in summaries])
    in_play = select(games.c.match_id, games.c.seed).where(games.c.ending.is_(None))
    seeds = dict((await database.execute(in_play.where(games.c.match_id.in_(ids)))).all())
    accounts = await accounts_by_id(database, {user for s in summaries for user in s.player_ids})
    return {
        summary.id: Journal(
            summary,
            StoredLog(MatchLog(summary.players, summary.terms, ()), rows[summary.id]),
            seeds.get(summary.id) or b"",
            [accounts[user] for user in summary.player_ids],
        )
        for summary in summaries
    }
