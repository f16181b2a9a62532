"""`gammond user`, beside a running server and in place of a stopped one."""

from datetime import timedelta

import pytest
from sqlalchemy import text

from gammond.cli import errands
from gammond.cli.errors import CommandError
from gammond.runtime.settings import Settings
from gammond.store import errands as stored_errands
from gammond.store.ownership import Ownership
from gammond.store.tables.base import now
from tests.support.databases import opened, problems_in
from tests.support.json_play import seated_pair
from tests.support.server import PASSWORD, run_command
from tests.support.staff import audit_trail, session


async def order(url, order_name, /, **arguments):
    return await errands.run_errand(Settings(database_url=url), order_name, arguments)


async def errands_left(url):
    async with opened(url) as database:
        return (await database.execute(text("SELECT * FROM errands"))).all()


async def test_an_order_is_in_force_when_the_command_returns(server_on_each_database):
    server = server_on_each_database
    url = server.parts.settings.database_url
    alice, bob = await seated_pair(server)

    done = await run_command("user", "grant", "alice", "--database-url", url)
    assert done == (0, "The role of alice is now administrator.\n", "")
    await alice.ask("registration")

    await order(url, "adjudicate", match=str(alice.state["match"]), winner="alice")
    assert len(await bob.unread("notice")) == 1
    assert bob.state["outcome"]["ending"] == "adjudicated"
    assert await audit_trail(server) == [(None, "grant", "alice"), (None, "adjudicate", "bob")]
    assert await errands_left(url) == []


async def test_orders_while_the_server_is_stopped(start_server, database_url):
    server = await start_server(database_url=database_url)
    alice, _ = await seated_pair(server)
    match = alice.state["match"]
    await server.stop()

    await order(database_url, "ban", target="bob", duration="7d")
    await order(database_url, "adjudicate", match=match, winner="alice")
    with pytest.raises(CommandError, match="The server is not running"):
        await order(database_url, "shutdown")

    server = await start_server(database_url=database_url)
    assert await session(server, name="bob", password=PASSWORD) == "banned"
    assert (await server.login("alice")).welcome["you"]["rating"] > 1500
    assert await problems_in(database_url) == []


async def test_the_command_alone_is_quiet_and_joins_the_words_of_a_text(start_server, sqlite_url):
    await (await start_server()).stop()

    done = await run_command("user", "setmotd", "Back", "at", "six", database_url=sqlite_url)

    assert done == (0, "The message of the day is set.\n", "")
    assert (await (await start_server()).register("alice")).welcome["motd"] == "Back at six"


async def test_the_operator_deletes_an_account_and_stops_the_server(server, sqlite_url):
    alice = await server.register("alice")

    assert " as Deleted_" in await order(sqlite_url, "delete", name="alice")
    await alice.expect("bye", why="removed")
    assert await order(sqlite_url, "shutdown", seconds="0") == "The server stops in 0 s."
    await server.app.until_stopped()


async def test_a_refusal_is_one_line_and_a_failure(server, sqlite_url):
    refused = await run_command("user", "kick", "nobody", database_url=sqlite_url)
    assert refused == (1, "", "gammond: There is no player called nobody.\n")
    with pytest.raises(CommandError, match="match: must be a whole number"):
        await order(sqlite_url, "void", match="seven")


async def test_an_order_that_nobody_takes_is_withdrawn(start_server, sqlite_url, monkeypatch):
    await (await start_server()).stop()
    monkeypatch.setattr(errands, "_PATIENCE_SECONDS", 0.1)
    async with opened(sqlite_url) as database:
        busy = Ownership(database)
        await busy.acquire()
        with pytest.raises(CommandError, match="nothing was done"):
            await order(sqlite_url, "registration", mode="closed")
        await busy.release()
    assert await errands_left(sqlite_url) == []


async def test_an_order_left_behind_is_never_carried_out(start_server, sqlite_url, monkeypatch):
    await (await start_server()).stop()
    async with opened(sqlite_url) as database:
        await stored_errands.post_errand(database, "shutdown", {})
    monkeypatch.setattr(stored_errands, "now", lambda: now() + timedelta(minutes=2))

    server = await start_server()
    await server.parts.staff.run_errands()

    assert not server.parts.countdown.running
    assert await audit_trail(server) == []
