import pytest

from gammond.model.accounts import Kind
from gammond.store.rankings import rank_of, ranks, search, top
from tests.support.stored_matches import add_player

PLAYERS = [
    ("alice", Kind.REGISTERED, 1700, 50),
    ("Al_bert", Kind.REGISTERED, 1600, 49),
    ("bob", Kind.REGISTERED, 1500, 80),
    ("carol", Kind.REGISTERED, 1500, 80),
    ("robot", Kind.HOUSE_BOT, 1900, 900),
    ("also_guest", Kind.GUEST, 2000, 900),
    ("also_gone", Kind.DELETED, 2000, 900),
]


@pytest.fixture
async def ranking(server_on_each_database):
    database = server_on_each_database.parts.database
    ids = {
        name: (await add_player(database, name, kind, rating=rating, experience=experience)).id
        for name, kind, rating, experience in PLAYERS
    }
    return database, ids


def listed(players):
    return [(player.rank, player.name) for player in players]


async def test_every_way_to_ask_gives_the_same_ranks(ranking):
    database, ids = ranking
    everyone = await top(database, 20, min_experience=50)
    assert listed(everyone) == [(1, "robot"), (2, "alice"), (3, "carol"), (4, "bob")]
    for index, player in enumerate(everyone):
        assert await rank_of(database, ids[player.name], min_experience=50) == player
        assert await ranks(database, player.rank, player.rank, min_experience=50) == [player]
        following = await top(database, 20, min_experience=50, after=player.place)
        assert following == everyone[index + 1 :]
    for unranked in ("Al_bert", "also_guest", "also_gone"):
        assert await rank_of(database, ids[unranked], min_experience=50) is None
    assert listed(await ranks(database, 3, 3, min_experience=1)) == [(3, "Al_bert")]
    assert listed(await ranks(database, -5, 1, min_experience=1)) == [(1, "robot")]
    assert await ranks(database, 10**30, 10**31, min_experience=1) == []


async def test_a_search_takes_its_prefix_literally(ranking):
    database, _ = ranking
    expected = {"AL": {"alice", "Al_bert"}, "al_": {"Al_bert"}, "%": set(), "a\0": set()}
    for prefix, names in expected.items():
        assert {account.name for account in await search(database, prefix, 10)} == names
