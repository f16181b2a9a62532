import asyncio
import gzip
import io
import json
import time

import asyncpg
import pytest

from gammond.store.cards import Card, add_card, find_card
from gammond.store.chat import conversations_of
from gammond.store.errors import DatabaseInUse, StoreError
from gammond.store.maintenance import loading
from gammond.store.maintenance.backup_file import read_backup, write_backup
from gammond.store.maintenance.contents import contents_of
from gammond.store.schema import migrate, migrations
from tests.support import correspondence
from tests.support.databases import (
    execute,
    in_second_game,
    opened,
    problems_in,
    rows_of,
    unwatched,
    with_history,
)
from tests.support.json_play import play_until
from tests.support.server import started
from tests.support.short_matches import finished_match
from tests.support.stored_matches import add_player


@pytest.fixture
def other_url(tmp_path):
    return f"sqlite:///{tmp_path / 'other.sqlite3'}"


async def back_up(url):
    file = io.BytesIO()
    async with opened(url) as database, contents_of(database) as contents:
        await write_backup(contents, file, unwatched)
    return file.getvalue()


async def restore(data, url):
    async with opened(url) as database:
        return await loading.restore(read_backup(io.BytesIO(data)), database, unwatched)


async def copy(source_url, target_url):
    async with opened(source_url) as source, opened(target_url) as target:
        return await loading.copy(source, target, unwatched)


async def create_at_first_revision(url):
    first = migrations().get_base()
    async with opened(url) as database, database.transaction() as connection:
        await connection.run_sync(migrate, first)
    await execute(
        url,
        "INSERT INTO users (id, name, name_key, kind, role, is_bot, preferences, rating,"
        " experience, wins, losses, abandoned, created_at) VALUES (7, 'Alice', 'alice',"
        " 'registered', 'player', false, '{}', 1500, 0, 0, 0, 0, '2026-01-02 03:04:05')",
    )
    return first


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('backup') / 'gammond.sqlite3'}"

    async def make():
        async with started(database_url=url) as server:
            await with_history(server)
            return await back_up(url)

    return asyncio.run(make())


def edited(backup, edit):
    lines = [json.loads(line) for line in gzip.decompress(backup).splitlines()]
    edit(lines)
    return gzip.compress("".join(f"{json.dumps(line)}\n" for line in lines).encode())


async def test_a_backup_restores_to_the_same_rows_in_either_database(
    start_server, database_url, other_url
):
    server = await start_server(database_url=database_url)
    await with_history(server)
    await server.stop()
    original = await rows_of(database_url)
    assert all(original[name] for name in ("users", "tokens", "messages", "journal", "games"))

    assert await restore(await back_up(database_url), other_url) == 0
    assert await rows_of(other_url) == original


async def test_play_goes_on_after_a_restore(start_server, database_url, backup):
    await restore(backup, database_url)
    server = await start_server(database_url=database_url)
    assert await finished_match(await server.login("alice"), await server.register("dave")) == 4
    assert await problems_in(database_url) == []


async def test_a_backup_is_of_one_moment(start_server, database_url, other_url):
    server = await start_server(database_url=database_url)
    alice, bob = await with_history(server)
    before, file = await rows_of(database_url), io.BytesIO()
    async with opened(database_url) as database, contents_of(database) as contents:
        await finished_match(alice, bob)
        await write_backup(contents, file, unwatched)
    await restore(file.getvalue(), other_url)
    restored = await rows_of(other_url)
    assert all(restored[name] == before[name] for name in ("journal", "matches", "rating_changes"))
    assert await problems_in(other_url) == []


@pytest.mark.parametrize(("length", "saved_first"), [(5, False), (0, True)])
async def test_a_restore_voids_the_unfinished_game_and_keeps_the_score(
    start_server, database_url, other_url, length, saved_first
):
    first = await start_server(database_url=other_url)
    alice, bob = await first.register("alice"), await first.register("bob")
    match_id = await in_second_game(alice, bob, length)
    if saved_first:
        await first.stop()

    assert await restore(await back_up(other_url), database_url) == 1
    assert await problems_in(database_url) == []
    second = await start_server(database_url=database_url)
    alice, bob = await second.login("alice"), await second.login("bob")
    for player in (alice, bob):
        await player.expect("table", how="resumed", match=match_id)
    seq = alice.state["seq"]
    await play_until(alice, bob, lambda state: state["seq"] > seq + 4)
    assert alice.state["score"] == [0, 1]
    _, voided, fresh = (await alice.ask("fairdice"))["games"]
    assert voided["seed"] == (await rows_of(other_url))["games"][1].seed.hex()
    assert fresh["seed"] is None
    assert fresh["commitment"] != voided["commitment"]
    assert await problems_in(database_url) == []


async def test_a_bad_file_leaves_the_target_empty(database_url, backup):
    def repeat_a_row(lines):
        lines[-1]["rows"][-1] = lines[-1]["rows"][0]

    bad_files = [
        (b"", "not a gammond backup"),
        (gzip.decompress(backup), "not a gammond backup"),
        (backup[: len(backup) // 2], "cut off"),
        (backup[:-1], "cut off"),
        (backup[:-8] + bytes(4) + backup[-4:], "damaged"),
        (edited(backup, list.pop), "cut off"),
        (edited(backup, lambda lines: lines[0].update(version=2)), "newer release"),
        (edited(backup, lambda lines: lines[0].update(revision="9999")), "newer release"),
        (edited(backup, lambda lines: lines[-1].update(table="users")), "does not fit"),
        (edited(backup, repeat_a_row), "refused a row"),
    ]
    for data, cause in bad_files:
        with pytest.raises(StoreError, match=cause):
            await restore(data, database_url)
    assert not any((await rows_of(database_url)).values())
    await restore(backup, database_url)
    assert len((await rows_of(database_url))["matches"]) == 3


async def test_a_target_in_use_or_with_data_is_refused(start_server, database_url, backup):
    server = await start_server(database_url=database_url)
    with pytest.raises(DatabaseInUse):
        await restore(backup, database_url)
    await server.register("zoe")
    await server.stop()
    before = await rows_of(database_url)
    with pytest.raises(StoreError, match="already holds data"):
        await restore(backup, database_url)
    assert await rows_of(database_url) == before


async def test_an_earlier_releases_backup_is_migrated(database_url, other_url):
    first = await create_at_first_revision(other_url)
    old_backup = await back_up(other_url)
    assert read_backup(io.BytesIO(old_backup)).revision == first
    with pytest.raises(StoreError, match="cut off"):
        await restore(old_backup[:-1], database_url)
    await restore(old_backup, database_url)
    async with opened(other_url) as original:
        await loading.upgrade(original)
    assert await rows_of(database_url) == await rows_of(other_url)


async def test_the_id_of_a_deleted_match_is_not_given_out_again(
    start_server, database_url, other_url, backup, tmp_path
):
    await restore(backup, other_url)
    await execute(
        other_url,
        "INSERT INTO matches (format_version, terms, first_o, status, score0, score1, started_at,"
        " changed_at) VALUES (1, '{}', 0, 'imported', 0, 0, '2026-01-02', '2026-01-02')",
        "DELETE FROM matches WHERE id = 4",
    )
    await copy(other_url, database_url)
    last_url = f"sqlite:///{tmp_path / 'last.sqlite3'}"
    await restore(await back_up(database_url), last_url)
    server = await start_server(database_url=last_url)
    assert await finished_match(await server.login("alice"), await server.login("bob")) == 5


async def test_an_upgrade_keeps_the_data(database_url):
    first, head = await create_at_first_revision(database_url), migrations().get_current_head()
    async with opened(database_url) as database:
        assert await loading.upgrade(database) == (first, head)
        assert await loading.upgrade(database) == (head, head)
    (alice,) = (await rows_of(database_url))["users"]
    assert (alice.id, alice.name, alice.rating) == (7, "Alice", 1500)


async def test_a_copy_to_postgres_and_back_changes_nothing(
    start_server, sqlite_url, postgres_url, other_url
):
    server = await start_server()
    await in_second_game(*await with_history(server))
    with pytest.raises(DatabaseInUse):
        await copy(sqlite_url, postgres_url)
    await server.stop()
    original = await rows_of(sqlite_url)

    assert await copy(sqlite_url, postgres_url) == sum(map(len, original.values()))
    assert await rows_of(postgres_url) == original
    await copy(postgres_url, other_url)
    assert await rows_of(other_url) == original
    with pytest.raises(StoreError, match="already holds data"):
        await copy(sqlite_url, postgres_url)

    moved = await start_server(database_url=postgres_url)
    assert await finished_match(await moved.login("carol"), await moved.register("dave")) == 5
    assert await problems_in(postgres_url) == []


async def test_a_row_that_refers_to_nothing_is_refused(database_url, backup):
    def orphan_a_token(lines):
        tokens = next(line for line in lines if line.get("table") == "tokens")
        tokens["rows"][0][tokens["columns"].index("user_id")] = 99

    with pytest.raises(StoreError, match="tokens"):
        await restore(edited(backup, orphan_a_token), database_url)
    assert not any((await rows_of(database_url)).values())


async def test_another_programs_table_is_neither_in_the_way_nor_backed_up(database_url, other_url):
    await create_at_first_revision(other_url)
    for url in (other_url, database_url):
        await execute(url, "CREATE TABLE recipes AS SELECT 'soup' AS dish")
    old_backup = await back_up(other_url)
    assert b"soup" not in gzip.decompress(old_backup)
    await restore(old_backup, database_url)
    assert len((await rows_of(database_url))["users"]) == 1
    async with opened(database_url) as database, database.transaction() as connection:
        assert (await connection.exec_driver_sql("SELECT dish FROM recipes")).scalar() == "soup"


async def test_a_roles_timeouts_end_no_backup_and_no_restore(postgres_url, other_url, backup):
    limits = "statement", "lock", "idle_in_transaction_session", "idle_session"
    options = "%20".join(f"-c{limit}_timeout%3D1500" for limit in limits)
    impatient_url = f"{postgres_url}?options={options}"

    def pause_once(done, total):
        if done == total:
            time.sleep(1.7)  # as a slow disk or pipe would

    async with opened(impatient_url) as database:
        await loading.restore(read_backup(io.BytesIO(backup)), database, pause_once)

    file, blocker = io.BytesIO(), await asyncpg.connect(postgres_url)
    await blocker.execute("BEGIN; LOCK journal")
    unblocking = asyncio.create_task(blocker.execute("SELECT pg_sleep(2); COMMIT"))
    async with opened(impatient_url) as database, contents_of(database) as contents:
        await write_backup(contents, file, pause_once)
    await unblocking
    await blocker.close()
    await restore(file.getvalue(), other_url)
    assert await rows_of(other_url) == await rows_of(postgres_url)


async def test_chat_and_relations_come_back_from_a_backup(start_server, database_url, other_url):
    server = await start_server(database_url=other_url)
    alice, bob = await server.register("alice"), await server.register("bob")
    await alice.ask("tell", name="bob", text="Hello")
    await alice.ask("ignore", name="bob")
    await bob.ask("follow", name="alice")
    await restore(await back_up(other_url), database_url)

    bob = await (await start_server(database_url=database_url)).login("bob")
    [conversation] = (await bob.ask("conversations"))["conversations"]
    assert (conversation["unread"], conversation["last"]["text"]) == (1, "Hello")
    assert [each["name"] for each in (await bob.ask("contacts"))["friends"]] == ["alice"]
    assert await bob.refusal("message", name="alice", text="Hello") == "gagged_by"


async def test_a_message_that_waits_through_an_upgrade_starts_a_conversation(database_url):
    await create_at_first_revision(database_url)
    await execute(
        database_url,
        "INSERT INTO messages (recipient_id, sender_id, text, sent_at)"
        " VALUES (7, 7, 'Hello', '2026-01-02 03:04:05')",
    )
    async with opened(database_url) as database:
        async with database.transaction() as connection:
            await connection.run_sync(migrate, "head")
        [found] = await conversations_of(database, 7, most=10)
    assert (found.name, found.unread, found.last.text) == ("Alice", 1, "Hello")


async def test_invitations_and_offers_come_through_a_backup(server, sqlite_url, postgres_url):
    alice, _ = await server.register("alice"), await server.register("bob")
    await alice.ask("invite", name="bob", length=3, correspondence=True)
    await alice.ask("seek", length=5, correspondence=True, people_only=True, min_rating=1400)
    before = await alice.ask("invitations")
    await restore(await back_up(sqlite_url), postgres_url)
    async with started(database_url=postgres_url) as restored:
        after = await (await restored.login("alice")).ask("invitations")
    assert (after["sent"], after["offers"]) == (before["sent"], before["offers"])
    assert len(after["sent"]) == len(after["offers"]) == 1


async def test_practice_cards_survive_a_backup_and_are_checked(postgres_url, other_url):
    xgid = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:12"
    async with started(database_url=postgres_url) as server:
        owner = await add_player(server.parts.database, "alice")
        card = Card(owner.id, "saved", xgid, "play", None, note="Grüsse", memory={"step": 0})
        card = await add_card(server.parts.database, card)
    await restore(await back_up(postgres_url), other_url)
    async with opened(other_url) as database:
        assert await find_card(database, owner.id, card.id) == card
    await execute(other_url, "UPDATE cards SET xgid = 'x'")
    assert await problems_in(other_url) == ["Card 1: An XGID has 10 fields joined by ':', not 1."]


async def test_a_restored_correspondence_match_goes_on_with_a_new_game(
    start_server, database_url, other_url
):
    first = await start_server(database_url=other_url)
    await first.register("alice"), await first.register("bob")
    match_id = await correspondence.start(first, length=3)

    assert await restore(await back_up(other_url), database_url) == 1
    assert await problems_in(database_url) == []
    second = await start_server(database_url=database_url)
    await second.parts.correspondence.sweep()
    alice, bob = await second.login("alice"), await second.login("bob")
    mover, _ = await correspondence.mover_first(match_id, alice, bob)
    state = await correspondence.take_turn(mover, match_id)
    assert (state["game"], state["saved"], state["outcome"]) == (2, None, None)
    assert await problems_in(database_url) == []
