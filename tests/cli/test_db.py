import asyncio

import pytest
from typer.testing import CliRunner

from gammond.cli.db import app
from gammond.cli.errors import CommandError
from gammond.store.errors import StoreError
from tests.support.command_line import gammond_on_a_terminal
from tests.support.databases import execute, rows_of, with_history
from tests.support.server import run_command


async def db(*arguments, stdin=None):
    """In this process, which is quicker; an error that `main` would print is raised."""
    words = list(map(str, arguments))
    return await asyncio.to_thread(CliRunner().invoke, app, words, stdin, catch_exceptions=False)


async def test_from_a_backup_by_way_of_a_pipe_to_postgres(
    server, sqlite_url, postgres_url, tmp_path
):
    await with_history(server)
    file, restored = tmp_path / "nightly.backup", f"sqlite:///{tmp_path}/restored.sqlite3"
    assert "Backed up" in (await db("backup", file, "--database-url", sqlite_url)).stdout
    assert file.stat().st_mode & 0o777 == 0o600
    assert [path.name for path in tmp_path.glob("nightly*")] == [file.name]
    assert "voided 0" in (await db("restore", file, "--database-url", restored)).stdout
    assert (tmp_path / "restored.sqlite3").stat().st_mode & 0o777 == 0o600
    assert (await rows_of(restored))["journal"] == (await rows_of(sqlite_url))["journal"]

    piped = (await db("backup", "-", "--database-url", restored)).stdout_bytes
    second = f"sqlite:///{tmp_path}/second.sqlite3"
    await db("restore", "-", "--database-url", second, stdin=piped)
    assert "Copied" in (await db("copy", second, postgres_url)).stdout
    assert await rows_of(postgres_url) == await rows_of(restored)
    checked = await db("check", "--database-url", postgres_url)
    assert checked.stdout == "Checked 3 matches and 3 accounts.\n"


async def test_check_lists_the_problems_and_fails(server, sqlite_url):
    await server.register("alice")
    await execute(sqlite_url, "UPDATE users SET rating = 2000")
    status, output, errors = await run_command("db", "check", database_url=sqlite_url)
    assert (status, errors) == (1, "gammond: found 1 problem\n")
    assert output.startswith("Account alice: the rating is stored as 2000.000000")


async def test_files_that_cannot_be_used_are_named(sqlite_url, tmp_path):
    url = "--database-url", sqlite_url
    with pytest.raises(StoreError, match="there is no database"):
        await db("backup", tmp_path / "new", *url)
    with pytest.raises(CommandError, match=r"cannot read .*absent: No such file"):
        await db("restore", tmp_path / "absent", *url)
    assert list(tmp_path.iterdir()) == []
    assert "from nothing to" in (await db("upgrade", *url)).stdout
    assert "is already" in (await db("upgrade", *url)).stdout
    with pytest.raises(CommandError, match="already exists"):
        await db("backup", tmp_path / "gammond.sqlite3", *url)
    with pytest.raises(CommandError, match=r"cannot write .*: No such file"):
        await db("backup", tmp_path / "absent/new", *url)


async def test_a_database_out_of_reach_is_blamed_and_not_the_backup(sqlite_url, tmp_path):
    file, beyond = tmp_path / "nightly.backup", f"sqlite:///{tmp_path / ('x' * 300)}"
    await db("upgrade", "--database-url", sqlite_url)
    await db("backup", file, "--database-url", sqlite_url)
    for command in (["restore", file], ["backup", tmp_path / "new"], ["check"], ["upgrade"]):
        with pytest.raises(StoreError, match=r"cannot open the database at .* too long"):
            await db(*command, "--database-url", beyond)


def test_a_terminal_gets_a_progress_bar(sqlite_url):
    result = gammond_on_a_terminal("db", "upgrade", "--database-url", sqlite_url)
    assert result.returncode == 0
    assert "Upgrading" in result.stderr
