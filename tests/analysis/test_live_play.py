from dataclasses import replace

import pytest
from sqlalchemy import update

from gammond.analysis.live_play import LivePlay
from gammond.formats.mat import format_mat
from gammond.model.accounts import Kind
from gammond.rules import actions
from gammond.rules.actions import Departure, Ending
from gammond.rules.journal import Entry
from gammond.rules.position import Level
from gammond.store.live_positions import fill_in_keys
from gammond.store.tables.matches import journal
from tests.support.engine import needs_engine
from tests.support.live_positions import after_plays
from tests.support.stored_matches import add_match, add_player


@pytest.fixture
def database(server_on_each_database):
    return server_on_each_database.parts.database


async def people(database):
    return await add_player(database, "alice"), await add_player(database, "bob")


def sides_of(log):
    return log.final_state().game.sides


async def test_only_the_position_that_stands_now_is_live(database):
    log, live = after_plays(9), LivePlay(database)
    await add_match(database, *await people(database), log)
    assert await live.has(sides_of(log))
    assert await live.has(sides_of(log)[::-1])
    assert not await live.has(sides_of(after_plays(8)))
    assert not await live.has(sides_of(after_plays(10)))


async def test_which_matches_count(database):
    alice, bob = await people(database)
    bot = await add_player(database, "SomeBot", Kind.HOUSE_BOT)

    async def is_live(plays, opponent, *then):
        log = after_plays(plays)
        log = replace(log, entries=[*log.entries, *map(Entry, then)])
        await add_match(database, alice, opponent, log)
        return await LivePlay(database).has(sides_of(log))

    assert not await is_live(3, bob)
    assert await is_live(4, bob)
    assert not await is_live(5, bot)
    assert await is_live(6, bob, actions.Adjourn(0, Departure.LEFT, 0))
    assert not await is_live(7, bob, actions.Forfeit(0, Ending.CONCEDED))
    assert not await is_live(8, bob, actions.Resign(0, Level.SINGLE), actions.AcceptResignation(1))


async def test_a_match_left_by_a_release_without_keys_gets_its_key(database):
    log, live = after_plays(9), LivePlay(database)
    await add_match(database, *await people(database), log)
    await database.execute(update(journal).values(position_key=None))
    assert not await live.has(sides_of(log))
    await fill_in_keys(database)
    assert await live.has(sides_of(log))


@needs_engine
async def test_nobody_has_a_copy_of_an_unfinished_match_analysed(server):
    database, log = server.parts.database, after_plays(9)
    await add_match(database, *await people(database), log)
    carol = await server.register("carol")
    disguised = format_mat(replace(log, players=("x", "y"))).encode()
    copy = await server.parts.library.add(server.session_of("carol").account, disguised)
    await carol.ask("analyse", match=copy.match.id)
    assert "a match that is not over" in (await carol.expect("notice", topic="analysis"))["text"]
