"""House bots start at their own ratings, and are ranked apart from people."""

from gammond.engine.skills import ROSTER
from gammond.rules.rating import CORRESPONDENCE_POOL
from gammond.store.ratings import rating_in_pool
from tests.support import correspondence
from tests.support.databases import problems_in
from tests.support.pages import get, words
from tests.support.stored_matches import add_player, add_recent_win


async def test_only_a_bot_that_has_not_played_takes_its_first_rating(server_on_each_database):
    server = server_on_each_database
    database, login, (old, idle, *_) = server.parts.database, server.parts.login, ROSTER
    alice, bob = await add_player(database, "alice"), await server.register("bob")
    await add_recent_win(database, alice, await login.house_bot(old.name, 1500))
    kept = (await login.house_bot(old.name, 1500)).rating
    await login.house_bot(idle.name, 1500)

    assert (await login.house_bot(old.name, old.rating)).rating == kept < 1500
    bot = await login.house_bot(idle.name, idle.rating)
    assert bot.rating == await rating_in_pool(database, bot.id, CORRESPONDENCE_POOL) == 1660

    await add_recent_win(database, alice, bot)
    await correspondence.start(server, "bob", idle.name)
    await bob.ask("concede", match=3)
    assert await rating_in_pool(database, bot.id, CORRESPONDENCE_POOL) > 1660
    (by_post,) = (await server.http.get("/api/v1/users/bob")).json()["other_ratings"]
    assert by_post["rating"] > 1490  # a loss to a stronger player costs less
    assert await problems_in(server.parts.settings.database_url) == []


async def test_active_people_are_listed_apart_and_new_ratings_are_provisional(server):
    database = server.parts.database
    bot = await server.parts.login.house_bot("ExpertBot", 2070)
    await server.parts.login.house_bot("BeginnerBot", 1240)
    await add_recent_win(database, await add_player(database, "lapsed"), bot, days_ago=91)
    await add_recent_win(database, await add_player(database, "new"), bot)
    await add_recent_win(database, await add_player(database, "old", experience=97), bot)

    async def listed(**params):
        players = (await server.http.get("/api/v1/leaderboard", params=params)).json()["players"]
        return {each["name"]: each["provisional"] for each in players}

    assert await listed(board="people") == {"new": True, "old": False}
    assert await listed(board="bots") == {"ExpertBot": False, "BeginnerBot": False}
    assert set(await listed()) == {"ExpertBot", "lapsed", "new", "old"}
    page = words(await get(server, "/players"))
    assert (page.count("?"), "ExpertBot" in page, "lapsed" in page) == (1, False, False)
    assert (await server.http.get("/api/v1/users/new")).json()["provisional"] is True
    assert "provisional, experience 3" in await get(server, "/players/new")
