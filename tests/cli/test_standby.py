import asyncio
import signal

from tests.support.databases import problems_in
from tests.support.json_play import play_until, seated_pair
from tests.support.server import spawned, standing_by

PAIRS = [("alice", "bob"), ("carol", "dave")]


async def matches_under_way(server):
    """The last state of each."""
    states = []
    for names in PAIRS:
        players = await seated_pair(server, names=names)
        first, _ = await play_until(*players, lambda state: state["seq"] > 8)
        states.append(first.state)
    return states


async def assert_all_go_on(server, states):
    for names, state in zip(PAIRS, states, strict=True):
        first, second = [await server.login(name) for name in names]
        for player in (first, second):
            await player.expect("table", how="resumed", match=state["match"])
        assert first.state["game"] == state["game"]
        await play_until(first, second, lambda now, state=state: now["seq"] > state["seq"] + 6)


async def test_a_standby_takes_over_a_killed_servers_ports_and_matches(postgres_url):
    async with spawned(database_url=postgres_url) as first:
        ports = {"telnet_port": first.telnet_port, "http_port": first.http_port}
        async with standing_by(database_url=postgres_url, **ports) as takeover:
            states = await matches_under_way(first)
            assert not takeover.done()
            await first.kill()
            second = await takeover
            assert second.http_port == first.http_port
            await assert_all_go_on(second, states)
            assert await problems_in(postgres_url) == []


async def test_a_frozen_server_is_replaced_and_exits_when_it_wakes(postgres_url):
    async with (
        spawned(database_url=postgres_url, lock_timeout_seconds=2) as first,
        standing_by(database_url=postgres_url) as takeover,
    ):
        states = await matches_under_way(first)
        assert not takeover.done()
        first.process.send_signal(signal.SIGSTOP)
        second = await takeover
        first.process.send_signal(signal.SIGCONT)
        _, status = await asyncio.gather(assert_all_go_on(second, states), first.process.wait())
        assert status == 1
        assert "another gammond has taken over" in first.log
        assert await problems_in(postgres_url) == []
