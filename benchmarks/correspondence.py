"""What open correspondence matches cost a server: `python -m benchmarks.correspondence`.

One player has 100 matches with long journals. All the others are copies of one that has just begun.
"""

import asyncio
import tempfile
from collections.abc import Awaitable, Iterable
from itertools import count
from random import Random
from typing import Any

import psutil
from sqlalchemy import Table, cast, func, insert, literal, select, true

from benchmarks.load import target
from benchmarks.load.players import PASSWORD
from benchmarks.seeding import random_actions
from gammond.rules import actions
from gammond.rules.journal import Entry, MatchLog, Transition
from gammond.rules.plays import distinct_plays
from gammond.rules.terms import USUAL_CORRESPONDENCE_CLOCK, Terms
from gammond.store.database import Database, Transaction
from gammond.store.recording import MatchWrite, record
from gammond.store.schema import upgrade
from gammond.store.tables.accounts import users
from gammond.store.tables.base import Id
from gammond.store.tables.correspondence import turns
from gammond.store.tables.matches import games, journal, matches, seats
from tests.support.json_client import JsonClient
from tests.support.postgres import PostgresCluster

SIZES = 0, 10_000, 100_000
JOURNALS = {300: 50, 1000: 25, 3000: 25}
"""By the least number of rows, how many of the measured player's matches have that many."""
_TERMS = Terms(25, rated=True, clock=USUAL_CORRESPONDENCE_CLOCK, correspondence=True)
_PLAYERS = 5000
_INBOXES = 50
_IDLE_SECONDS = 3


def _beginning(rows: int) -> list[Transition]:
    """Random play until, after that many rows, the first seat has a choice of plays."""
    entries = [Entry(action, 1) for action in random_actions(Random(1), _TERMS)]
    transitions = list(MatchLog(("", ""), _TERMS, entries).replay())
    for length in count(rows):
        game = transitions[length - 1].after.game_in_play
        has_rolled = game and game.turn == 0 and game.dice
        if game and game.dice and has_rolled and distinct_plays(game.position(0), game.dice)[1:]:
            break
    return transitions[:length]


def _write(players: tuple[int, int], transitions: list[Transition]) -> MatchWrite:
    started = sum(isinstance(each.action, actions.StartGame) for each in transitions)
    seeds = dict.fromkeys(range(1, started + 1), bytes(32))
    return MatchWrite(None, players, 0, transitions, seeds, uptime_ms=0)


async def _copy_first_match(transaction: Transaction, ids: range) -> None:
    """Players 1 and 2 become a pair of the others, so each of those has up to 40 matches."""
    series = select(cast(literal(ids.start), Id).label("id")).cte("series", recursive=True)
    series = series.union_all(select(series.c.id + 1).where(series.c.id < ids.stop - 1))

    def copied(table: Table, key: str, *people: str) -> Any:
        changed: dict[str, Any] = {key: series.c.id}
        changed |= {name: table.c[name] + 4 + series.c.id % (_PLAYERS - 6) for name in people}
        rows = select(*(changed.get(column.name, column) for column in table.c))
        rows = rows.select_from(table.join(series, true())).where(table.c[key] == 1)
        return insert(table).from_select(table.c.keys(), rows)

    await transaction.execute(copied(matches, "id", "player0_id", "player1_id"))
    await transaction.execute(copied(seats, "match_id", "user_id", "opponent_id"))
    await transaction.execute(copied(turns, "match_id", "awaited_id"))
    for table in (journal, games):
        await transaction.execute(copied(table, "match_id"))


async def seed(url: str, size: int) -> str:
    """Returns the name of the measured player."""
    database = Database(url)
    async with database.transaction() as transaction:
        await transaction.run_sync(upgrade)
    names = await target.Target(psutil.Process(), 0, database_url=url).accounts(_PLAYERS)
    if size:
        async with database.transaction() as transaction:
            await record(transaction, [_write((1, 2), _beginning(8))])
            for rows, number in JOURNALS.items():
                await record(transaction, [_write((3, 4), _beginning(rows))] * number)
            so_far = await transaction.scalar(select(func.count()).select_from(matches)) or 0
            await _copy_first_match(transaction, range(so_far + 1, size + 1))
            if database.postgres:
                await transaction.exec_driver_sql("ANALYZE")
    name: str = (await database.execute(select(users.c.name).where(users.c.id == 3))).scalar_one()
    await database.close()
    assert name in names
    return name


async def _cpu_ms(server: target.Target, requests: Iterable[Awaitable[object]]) -> float:
    """For each request, of the server and of Postgres together."""

    async def used() -> float:
        is_postgres = server.database_url.startswith("postgres")
        return server.cpu_seconds() + (await server.postgres_cpu_seconds() if is_postgres else 0)

    before, done = await used(), 0
    for request in requests:
        await request
        done += 1
    return (await used() - before) * 1000 / done


async def measure(url: str, size: int) -> None:
    name = await seed(url, size)
    async with target.server_on(url, "--no-bots", "--cheap-password-hashes") as server:
        figures = [f"start {server.cpu_seconds():.2f} s"]
        await asyncio.sleep(_IDLE_SECONDS)
        figures.append(f"idle {server.memory_kb() / 1024:.0f} MB")
        if size:
            figures += await _visit(server, name)
    print(f"{url.partition(':')[0]:10} {size:7,}", *figures, sep="  ", flush=True)


async def _visit(server: target.Target, name: str) -> list[str]:
    client = await JsonClient.connect(f"ws://127.0.0.1:{server.http_port}/ws")
    await client.enter("login", name=name, password=PASSWORD)
    listed = (await client.ask("inbox"))["matches"]
    inbox_ms = await _cpu_ms(server, (client.ask("inbox") for _ in range(_INBOXES)))
    figures = [f"inbox of {len(listed)} {inbox_ms:.1f} ms"]
    for rows in JOURNALS:
        last = _beginning(rows)[-1]
        game = last.after.game
        assert game is not None
        assert game.dice is not None
        steps = distinct_plays(game.position(0), game.dice)[0]
        ids = [each["match"] for each in listed if each["seq"] == last.number]
        move_ms = await _cpu_ms(server, (client.ask("move", match=m, steps=steps) for m in ids))
        figures.append(f"move after {last.number} rows {move_ms:.1f} ms")
    await client.close()
    return figures


async def main() -> None:
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            await measure(f"sqlite:///{folder}/gammond.sqlite3", size)
    with PostgresCluster(fsync=False) as cluster:
        for size in SIZES:
            async with target.scratch_database(cluster.url) as url:
                await measure(url, size)


if __name__ == "__main__":
    asyncio.run(main())
