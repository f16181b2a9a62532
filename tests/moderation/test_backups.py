"""The backups that the server makes of itself, and what `health` says of them."""

import pytest

from gammond.store.database import Database
from gammond.store.maintenance.backup_file import read_backup
from gammond.store.maintenance.loading import restore
from tests.support.console import page, submit
from tests.support.raw import eventually
from tests.support.second_factor import add_factor
from tests.support.server import PASSWORD
from tests.support.staff import appoint, operator, session


async def finding(server):
    return (await operator(server, "health")).data["findings"][-1]


@pytest.mark.single
async def test_a_due_backup_replaces_the_oldest_and_restores(start_server, tmp_path, database_url):
    folder = tmp_path / "kept"
    folder.mkdir()
    old = [f"gammond-2020010{day}T000000.000000Z.backup" for day in (1, 2)]
    for name in (*old, "gammond-by-hand.backup"):
        (folder / name).touch()
    server = await start_server(backup_dir=folder, database_url=database_url)
    factor = await add_factor(await server.register("alice"))
    await operator(server, "note", name="alice", text="founder")
    backups = server.parts.backups
    await backups.start_if_due()
    assert not backups.under_way
    assert not (await finding(server))["is_well"]

    await operator(server, "backups", hours=24, keep=2)
    await backups.start_if_due()
    await eventually(lambda: not backups.under_way)

    newest = backups.kept()[0].name
    assert {path.name for path in folder.iterdir()} == {newest, old[1], "gammond-by-hand.backup"}
    assert (await finding(server))["is_well"]
    await backups.start_if_due()
    assert not backups.under_way

    assert "None yet" not in await page(server, await appoint(server, "root"), "/admin/backups")

    copy = Database(f"sqlite:///{tmp_path / 'copy.sqlite3'}")
    with (folder / newest).open("rb") as file:
        await restore(read_backup(file), copy, lambda *_: None)
    await copy.close()
    restored = await start_server(database_url=str(copy))
    alice = {"name": "alice", "password": PASSWORD}
    assert await session(restored, **alice) == "needs_otp"
    assert await session(restored, **alice, otp=factor.backup_codes[0]) == "ok"
    assert "founder" in (await operator(restored, "notes", name="alice")).text


async def test_a_failure_is_named_and_not_tried_again_at_once(start_server, tmp_path):
    (tmp_path / "file").touch()
    server = await start_server(backup_dir=tmp_path / "file" / "kept", backup_hours=1)
    backups = server.parts.backups
    await eventually(lambda: backups.failure)
    assert "Not a directory" in (await finding(server))["text"]
    await backups.start_if_due()
    assert not backups.under_way

    root, first = await appoint(server, "root"), backups.failure
    assert await submit(server, root, "backup") == "ok"
    await eventually(lambda: backups.failure != first)
    assert "Not a directory" in await page(server, root, "/admin/backups")


async def test_each_postgres_database_has_a_folder_of_its_own(
    start_server, postgres_url, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    folder = (await start_server(database_url=postgres_url)).parts.backups.folder
    assert folder.parent == tmp_path / "gammond" / "backups"
    assert folder.name.endswith(postgres_url.rpartition("/")[2])
