import asyncio
import shutil

import pytest

from tests.support.databases import execute, in_second_game, problems_in, with_history
from tests.support.server import started
from tests.support.short_matches import finished_match
from tests.support.staff import bearer, operator

FIRST_ROLL = "(SELECT min(number) FROM journal WHERE match_id = 1 AND kind = 'opening_roll')"


@pytest.fixture(scope="module")
def played_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("played") / "gammond.sqlite3"

    async def play():
        async with started(database_url=f"sqlite:///{file}") as server:
            await in_second_game(*await with_history(server))
            await server.stop()

    asyncio.run(play())
    return file


@pytest.fixture
def played_url(played_file, tmp_path):
    return f"sqlite:///{shutil.copy(played_file, tmp_path)}"


async def test_a_busy_server_is_sound_at_every_moment(start_server, database_url):
    server = await start_server(database_url=database_url)
    alice, bob = await with_history(server)

    async def play():
        for _ in range(5):
            await finished_match(alice, bob, turns=0)
        await in_second_game(alice, bob)

    playing = asyncio.create_task(play())
    while not playing.done():
        assert await problems_in(database_url) == []
    await playing
    assert await problems_in(database_url) == []
    await execute(database_url, "UPDATE users SET rating = rating + 1 WHERE name = 'carol'")
    (problem,) = await problems_in(database_url)
    assert problem.startswith("Account carol: the rating is stored as")


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("DELETE FROM journal WHERE match_id = 1 AND number = 3", "Match 1: action 3 is missing"),
        ("UPDATE journal SET detail = '24/1' WHERE kind = 'move'", "cannot be replayed"),
        ("UPDATE journal SET kind = 'juggle' WHERE match_id = 2", "Match 2: action 1 cannot be"),
        ("DELETE FROM journal WHERE kind = 'accept_resignation' AND match_id = 1", "the winner is"),
        (
            "UPDATE journal SET detail = CASE detail WHEN '12' THEN '21' ELSE '12' END "
            f"WHERE match_id = 1 AND number = {FIRST_ROLL}",
            "Match 1: the dice of action 2 do not follow from the seed",
        ),
        ("UPDATE games SET seed = x'00' WHERE ending IS NULL", "seed of game 2 does not match"),
        ("UPDATE games SET points = 2 WHERE match_id = 1", "points of game 1 is stored as 2"),
        ("INSERT INTO games (match_id, number) VALUES (1, 2)", "its stored games are not those"),
        ("UPDATE matches SET score0 = 3 WHERE id = 4", "Match 4: the score is stored as (3, 1)"),
        ("UPDATE matches SET winner = 0 WHERE id = 1", "Match 1: the winner is stored as 0"),
        ("UPDATE matches SET status = 'void' WHERE id = 4", "the status is stored as void"),
        ("UPDATE matches SET blamed = 1 WHERE id = 4", "the seat to blame is stored as 1"),
        ("UPDATE matches SET terms = '{}' WHERE id = 2", "Match 2: its summary cannot be read"),
        ("UPDATE seats SET result = 'won' WHERE match_id = 1", "the result for alice is stored"),
        ("UPDATE users SET wins = 7 WHERE name = 'bob'", "Account bob: 7 wins and 0 losses"),
        ("UPDATE users SET experience = 9 WHERE name = 'bob'", "Account bob: the rating"),
        ("DELETE FROM rating_changes WHERE match_id = 3", "Match 3: it lacks a rating change"),
        (
            "UPDATE rating_changes SET rating_after = rating_after + 0.001 WHERE id = 1",
            "Match 1: the rating of bob after it",
        ),
    ],
)
async def test_damage_is_found_and_named(played_url, damage, problem):
    await execute(played_url, damage)
    assert problem in "\n".join(await problems_in(played_url))


async def test_voided_results_and_imports_are_checked_too(server, sqlite_url, pytestconfig):
    alice, bob = await with_history(server)
    await operator(server, "void", match=1, reason="farmed")
    await finished_match(alice, bob)
    match_file = (pytestconfig.rootpath / "tests/formats/files/short.mat").read_bytes()
    await server.http.post("/api/v1/imports", content=match_file, headers=bearer(alice))
    assert await problems_in(sqlite_url) == []
    await execute(
        sqlite_url,
        "UPDATE rating_changes SET experience_after = 9 WHERE reason = 'voided'",
        "UPDATE matches SET score0 = 99 WHERE status = 'imported'",
    )
    problems = "\n".join(await problems_in(sqlite_url))
    assert "Match 1: the rating of alice after it" in problems
    assert "Match 5: the score is stored as (99, " in problems


async def test_a_stopped_server_is_sound(played_url):
    assert await problems_in(played_url) == []
