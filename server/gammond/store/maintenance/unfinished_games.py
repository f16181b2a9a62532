"""After a restore: a game that was unfinished in the backup may have had its seed revealed."""

import time

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.rules import actions
from gammond.rules.actions import Action, Departure
from gammond.rules.errors import IllegalAction
from gammond.rules.journal import Entry, MatchLog, Transition
from gammond.rules.match import apply
from gammond.store.errors import StoreError
from gammond.store.maintenance.check_match import entry_of
from gammond.store.matches import SUMMARIES, MatchStatus, MatchSummary, summary_of
from gammond.store.recording import MatchWrite, record
from gammond.store.tables.base import now
from gammond.store.tables.matches import games, journal, matches


async def void_unfinished_games(connection: AsyncConnection) -> int:
    """Each match is left saved at its score, with its full time to be resumed.

    A correspondence match stays in play, and the server starts its next game.
    """
    with_a_secret = select(games.c.match_id).where(
        games.c.ending.is_(None), games.c.seed.is_not(None)
    )
    query = SUMMARIES.where(matches.c.id.in_(with_a_secret), matches.c.player0_id.is_not(None))
    rows = (await connection.execute(query)).all()
    for row in rows:
        try:
            await _void_game(connection, summary_of(row))
        except (IllegalAction, ValueError) as error:
            raise StoreError(f"match {row.id} cannot be replayed: {error}") from None
    saved = update(matches).where(matches.c.status == MatchStatus.SAVED)
    await connection.execute(saved.values(changed_at=now()))
    return len(rows)


async def _void_game(connection: AsyncConnection, summary: MatchSummary) -> None:
    query = select(journal).where(journal.c.match_id == summary.id).order_by(journal.c.number)
    entries = [entry_of(row) for row in await connection.execute(query)]
    match = MatchLog(summary.players, summary.terms, entries).final_state()
    steps: list[Action] = [actions.VoidGame()]
    by_correspondence = summary.terms.correspondence
    if match.adjournment is None and not by_correspondence:
        steps.append(actions.Adjourn(None, Departure.RESTART, None))
    transitions = []
    for number, action in enumerate(steps, len(entries) + 1):
        before, match = match, apply(match, action)
        entry = Entry(action, time.time_ns() // 1_000_000)
        transitions.append(Transition(number, entry, before, match))
    first, second = summary.player_ids
    write = MatchWrite(summary.id, (first, second), summary.first_o, transitions, {})
    await record(connection, [write._replace(uptime_ms=0) if by_correspondence else write])
