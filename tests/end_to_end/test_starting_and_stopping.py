"""A server that cannot start says why in one line, and one that must stop does so cleanly."""

import asyncio
import errno
import socket
import sqlite3
from contextlib import ExitStack

import asyncpg
import pytest

from gammond.runtime import ports
from gammond.runtime.errors import OperatorError
from tests.support import text_client
from tests.support.databases import execute, rows_of
from tests.support.interruptions import come_back, resumed
from tests.support.json_play import act, awaited, seated_pair
from tests.support.ports import free_port
from tests.support.postgres_proxy import proxied
from tests.support.server import QUICK, run_command, spawned

PROMISED_SECONDS = 5


async def complaint(start_server, **settings):
    with pytest.raises(OperatorError) as raised:
        await start_server(**settings)
    (line,) = str(raised.value).splitlines()
    return line


async def test_the_command_prints_one_line_and_fails(sqlite_url):
    unreachable = f"postgres://alice:secret@127.0.0.1:{free_port()}/club"
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for settings, cause in (
            ({"http_port": port}, f"{port}"),
            ({"database_url": unreachable}, "cannot use the database at postgresql://alice:***@"),
            ({"hold_seconds": "soon"}, "--hold-seconds"),
        ):
            defaults = QUICK | {"database_url": sqlite_url}
            status, output, errors = await run_command("serve", **defaults | settings)
            (line,) = errors.splitlines()
            assert (status != 0, output) == (True, "")
            assert cause in line


async def test_a_database_from_a_newer_release_is_left_alone(start_server, database_url):
    await (await start_server(database_url=database_url)).stop()
    await execute(database_url, "UPDATE alembic_version SET version_num = '9999'")
    assert "from a newer release" in await complaint(start_server, database_url=database_url)


async def test_what_is_not_a_database_is_named_and_left_alone(start_server, tmp_path):
    letter = tmp_path / "letter.txt"
    letter.write_text("Dear Bob,\n" * 100)
    for url, cause in (
        (f"sqlite:///{letter}", "letter.txt: file is not a database"),
        (f"sqlite:///{letter}/inside", "cannot open the database"),
        ("sqlite://", "SQLite needs a file"),
        ("mysql://127.0.0.1/club", "bad database URL"),
    ):
        assert cause in await complaint(start_server, database_url=url)
    assert letter.read_text() == "Dear Bob,\n" * 100


async def test_a_postgres_database_that_does_not_exist_is_named(start_server, postgres_url):
    assert "does not exist" in await complaint(start_server, database_url=f"{postgres_url}_not")


async def test_an_old_sqlite_is_named(start_server, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "has SQLite 3.34.1, and gammond needs 3.35" in await complaint(start_server)


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
async def test_a_database_that_is_not_utf8_is_refused(
    start_server, postgres_server, postgres_url, encoding
):
    name, admin = postgres_url.rpartition("/")[2], await asyncpg.connect(postgres_server)
    await admin.execute(f"DROP DATABASE {name}")
    await admin.execute(f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
    await admin.close()
    line = await complaint(start_server, database_url=postgres_url)
    assert f"is encoded in {encoding}, not UTF8" in line


@pytest.mark.parametrize(
    "table", ["users (id int)", "alembic_version AS SELECT 'ab12' AS version_num"]
)
async def test_another_programs_table_with_one_of_our_names(start_server, database_url, table):
    await execute(database_url, f"CREATE TABLE {table}")
    line = await complaint(start_server, database_url=database_url)
    assert f"another program's table '{table.split()[0]}'" in line


def test_a_machine_without_ipv6(monkeypatch):
    class WithoutIpv6(socket.socket):
        def __init__(self, family, **options):
            if family == socket.AF_INET6:
                raise OSError(errno.EAFNOSUPPORT, "Address family not supported by protocol")
            super().__init__(family, **options)

    monkeypatch.setattr(socket, "socket", WithoutIpv6)
    with ExitStack() as stack:
        with pytest.raises(ports.CannotListen, match=r"on :: port \d+ .* has no IPv6"):
            ports.bind(stack, "127.0.0.1,::", 0, "--http-port")
        both = socket.getaddrinfo("::1", 0) + socket.getaddrinfo("127.0.0.1", 0)
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: both)
        (listener,) = ports.bind(stack, "localhost", 0, "--http-port")
        assert listener.getsockname()[0] == "127.0.0.1"


async def test_sigterm_warns_everyone_and_saves_every_match(sqlite_url):
    async with spawned(database_url=sqlite_url) as server:
        alice, _ = await seated_pair(server)
        carol = await text_client.player(server, "carol")
        assert await asyncio.wait_for(server.terminate(), PROMISED_SECONDS) == 0
        await alice.expect("shutdown")
        assert (await alice.expect("bye", why="restart"))["reconnect"]
        await carol.expect("will shut down")
        assert "Traceback" not in server.log
    (match,) = (await rows_of(sqlite_url))["matches"]
    assert (match.status, match.saved_why, match.blamed) == ("saved", "restart", None)


@pytest.mark.parametrize("failure", ["go_away", "hang"])
async def test_sigterm_does_not_wait_for_the_database(start_server, postgres_url, failure):
    async with proxied(postgres_url) as proxy, spawned(database_url=proxy.url) as server:
        players = mover, other = await awaited(*await seated_pair(server))
        carol = await server.register("carol")
        getattr(proxy, failure)()
        waiting = asyncio.gather(
            act(mover),
            carol.ask("whois", name="bob"),
            server.http.get("/api/v1/users/bob"),
            return_exceptions=True,
        )
        await other.ask("ping")
        assert await asyncio.wait_for(server.terminate(), PROMISED_SECONDS) == 0
        await other.expect("bye", why="restart")
        await waiting
        assert "Traceback" not in server.log
    server = await start_server(database_url=postgres_url)
    await resumed(*[await come_back(server, player) for player in players])
