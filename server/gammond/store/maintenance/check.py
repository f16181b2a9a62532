"""Checking a whole database against its journals, in one snapshot."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Table, select
from sqlalchemy.ext.asyncio import AsyncConnection

from gammond.runtime.wording import plural
from gammond.store.database import Database
from gammond.store.maintenance.check_company import company_problems
from gammond.store.maintenance.check_finding import finding_problems
from gammond.store.maintenance.check_match import AnyRow, StoredMatch, match_problems
from gammond.store.maintenance.check_notifications import notification_problems
from gammond.store.maintenance.check_practice import practice_problems
from gammond.store.maintenance.check_ratings import RatingAudit
from gammond.store.maintenance.check_staff import staff_problems
from gammond.store.maintenance.check_tournaments import tournament_problems
from gammond.store.maintenance.contents import Progress, count_rows, snapshot
from gammond.store.matches import SUMMARIES, SeatResult
from gammond.store.schema import require_current
from gammond.store.tables.accounts import users
from gammond.store.tables.correspondence import checkpoints, turns
from gammond.store.tables.matches import (
    VOIDED_RESULT,
    games,
    journal,
    matches,
    rating_changes,
    seats,
)

_MATCHES_AT_ONCE = 100


class Findings(NamedTuple):
    matches: int
    users: int
    problems: list[str]


async def check_database(database: Database, progress: Progress) -> Findings:
    await require_current(database)
    async with snapshot(database) as connection:
        total, done, last_id = await count_rows(connection, matches), 0, 0
        problems: list[str] = []
        results: Counter[tuple[int, str]] = Counter()
        while batch := await _matches_after(connection, last_id):
            for stored in batch:
                problems += [f"Match {stored.row.id}: {text}" for text in match_problems(stored)]
                if all(change.reason != VOIDED_RESULT for change in stored.rating_changes):
                    results.update((seat.user_id, seat.result) for seat in stored.seats)
            done, last_id = done + len(batch), batch[-1].row.id
            progress(done, total)
        problems += await _account_problems(connection, results)
        problems += await company_problems(connection)
        problems += await finding_problems(connection)
        problems += await notification_problems(connection)
        problems += await staff_problems(connection)
        problems += await tournament_problems(connection)
        problems += await practice_problems(connection)
        return Findings(total, await count_rows(connection, users), problems)


async def _matches_after(connection: AsyncConnection, last_id: int) -> Sequence[StoredMatch]:
    query = SUMMARIES.where(matches.c.id > last_id).order_by(matches.c.id).limit(_MATCHES_AT_ONCE)
    rows = (await connection.execute(query)).all()

    async def by_match(table: Table) -> dict[int, list[AnyRow]]:
        grouped = defaultdict(list)
        wanted = table.c.match_id.in_([row.id for row in rows])
        for row in await connection.execute(
            select(table).where(wanted).order_by(*table.primary_key)
        ):
            grouped[row.match_id].append(row)
        return grouped

    parts = [
        await by_match(table)
        for table in (journal, games, seats, rating_changes, turns, checkpoints)
    ]
    return [StoredMatch(row, *(part[row.id] for part in parts)) for row in rows]


async def _account_problems(
    connection: AsyncConnection, results: Counter[tuple[int, str]]
) -> list[str]:
    audit = RatingAudit()
    problems = await audit.replay(connection)
    async with connection.stream(select(users).order_by(users.c.id)) as accounts:
        async for user in accounts:
            wins, losses = results[user.id, SeatResult.WON], results[user.id, SeatResult.LOST]
            if (user.wins, user.losses) != (wins, losses):
                won = plural(user.wins, "1 win", "{number} wins")
                lost = plural(user.losses, "1 loss", "{number} losses")
                problems.append(
                    f"Account {user.name}: {won} and {lost} "
                    f"are counted, but its matches give {wins} and {losses}."
                )
            problems += audit.account_problems(user)
    return problems + await audit.pool_problems(connection)
