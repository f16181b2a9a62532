import asyncio
import os
import pty
import sys
import zipfile
from pathlib import Path

import pytest

from gammond.cli.errors import CommandError
from gammond.cli.export import export
from gammond.cli.import_files import import_files
from gammond.formats.reading import read_match_file
from tests.support.match_files import MAT, SGF
from tests.support.random_matches import random_match
from tests.support.server import run_command
from tests.support.stored_matches import add_match, add_player


async def test_matches_go_out_and_come_back_beside_a_running_server(server, sqlite_url, tmp_path):
    database = server.parts.database
    alice, bob = await add_player(database, "alice"), await add_player(database, "bob")
    logs = [random_match(seed) for seed in range(2)]
    for log in logs:
        await add_match(database, alice, bob, log)
    zipped, folder = tmp_path / "out.zip", tmp_path / "matches"

    result = await run_command(
        "export", "Bob", "-o", zipped, "--to", "sgf", database_url=sqlite_url
    )
    assert result == (0, f"Wrote 2 matches to {zipped}.\n", "")
    with zipfile.ZipFile(zipped) as archive:
        archive.extractall(folder)
    exported = read_match_file((folder / "1-alice-vs-bob.sgf").read_bytes()).log
    assert exported.final_state().score == logs[0].final_state().score

    (folder / "0-cut-off.TXT").write_text(MAT[: MAT.index("/") + 1])
    (folder / "._1.sgf").write_bytes(b"\0\5\26\7")
    (folder / "short.mat").write_text(MAT)
    arguments = "import", folder, "-", tmp_path / "missing.mat", "--owner", "alice", "--share"
    status, output, errors = await run_command(
        *arguments, stdin=SGF.encode(), database_url=sqlite_url
    )
    assert status == 1
    assert output.splitlines()[-3:] == [
        f"{folder / 'short.mat'}: match 5",
        "-: already match 5",
        "3 imported, 1 already there, 2 refused.",
    ]
    cut_off, missing = errors.splitlines()
    assert "0-cut-off.TXT: Line " in cut_off
    assert "No such file" in missing
    assert (await server.parts.library.find(5, None)).owner_id == alice.id


async def test_an_export_overwrites_nothing_and_needs_a_real_player(server, sqlite_url, tmp_path):
    await add_player(server.parts.database, "alice")
    kept, unwanted = tmp_path / "kept.zip", tmp_path / "unwanted.zip"
    kept.write_text("precious")
    status, _, errors = await run_command("export", "alice", "-o", kept, database_url=sqlite_url)
    assert (status, errors) == (1, f"gammond: Cannot write {kept}: File exists.\n")
    assert kept.read_text() == "precious"
    status, _, errors = await run_command("export", "bob", "-o", unwanted, database_url=sqlite_url)
    assert (status, errors) == (1, "gammond: There is no player called bob.\n")
    assert not unwanted.exists()


async def test_a_zip_is_not_written_to_a_terminal(server, sqlite_url, monkeypatch):
    await add_player(server.parts.database, "alice")
    ours, theirs = pty.openpty()
    with os.fdopen(ours), os.fdopen(theirs, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal)
        with pytest.raises(CommandError, match="A zip is binary"):
            await asyncio.to_thread(
                export, player="alice", output=Path("-"), database_url=sqlite_url
            )


def test_a_folder_without_match_files_is_an_error(sqlite_url, tmp_path):
    (tmp_path / "match.pdf").touch()
    with pytest.raises(CommandError, match=r"Found no file that ends in \.mat"):
        import_files(files=[tmp_path], owner="alice", database_url=sqlite_url)
