"""However a match is stopped, it goes on exactly where it was."""

from tests.support.databases import problems_in
from tests.support.interruptions import come_back, leave, resume, resumed
from tests.support.json_play import act, awaited, play_until, resign_game, seated_pair
from tests.support.server import spawned


async def three_tables(server):
    """One with a roll to play, one with a second double to answer, one in the Crawford game."""
    rolled = await seated_pair(server, 1)
    await rolled[0].ask("nonce", nonce="mine")
    await play_until(*rolled, lambda state: state["seq"] > 8)

    doubled = await seated_pair(server, 9, names=("carol", "dave"))
    for _ in range(2):
        doubler, _ = await play_until(*doubled, lambda state: state["phase"] == "roll")
        await doubler.ask("double")

    crawford = await seated_pair(server, 3, names=("erin", "frank"))
    await resign_game(*crawford, level="gammon")
    await play_until(*crawford, lambda state: state["game"] == 2)
    await crawford[0].ask("resign")

    tables = [await awaited(*players) for players in (rolled, doubled, crawford)]
    first, second, third = (position(players) for players in tables)
    assert first["dice"]
    assert (second["cube"]["value"], second["offer"]["value"]) == (2, 4)
    assert (third["crawford"], third["resignation"]["by"]) == (True, 0)
    return tables


def position(players):
    return players[0].state | {"seq": None}


async def resume_by_themselves(server, tables):
    for players in tables:
        returned = [await come_back(server, player) for player in players]
        await resumed(*returned)
        assert position(returned) == position(players)
        await act(returned[0])


async def test_after_a_leave_a_drop_and_a_restart(start_server, database_url):
    server = await start_server(database_url=database_url, hold_seconds=0.01)
    tables = await three_tables(server)
    for players in tables:
        before = position(players)
        await leave(*players)
        await resume(*players)
        assert position(players) == before

        await players[0].drop()
        await players[1].until(lambda players=players: players[1].state["saved"])
        players[0] = await come_back(server, players[0])
        await resume(*players)
        assert position(players) == before

    states = [players[0].state for players in tables]
    await server.stop()
    for players, state in zip(tables, states, strict=True):
        players[0].state = state
    await resume_by_themselves(await start_server(database_url=database_url), tables)


async def test_after_kill_9(start_server, database_url):
    async with spawned(database_url=database_url) as server:
        tables = await three_tables(server)
        await server.kill()
    await resume_by_themselves(await start_server(database_url=database_url), tables)
    assert await problems_in(database_url) == []
