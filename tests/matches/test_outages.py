"""While Postgres is away play pauses, nobody pays for it, and it goes on by itself."""

import asyncio
import json

import pytest

from tests.support import text_client
from tests.support.databases import problems_in
from tests.support.interruptions import come_back, resumed
from tests.support.json_play import act, awaited, seated_pair
from tests.support.raw import eventually
from tests.support.server import PASSWORD


async def readiness(server):
    return [(await server.http.get(route)).status_code for route in ("/healthz", "/readyz")]


@pytest.mark.parametrize("failure", ["go_away", "hang"])
async def test_play_pauses_and_goes_on(proxy, start_server, postgres_url, pass_time, failure):
    server = await start_server(database_url=proxy.url, lock_timeout_seconds=2)
    mover, other = await awaited(*await seated_pair(server, 1, clock={"reserve": 60, "delay": 5}))
    carol, stranger = await text_client.player(server, "carol"), await server.connect()
    getattr(proxy, failure)()
    assert await stranger.refusal("login", name="carol", password=PASSWORD) == "unavailable"
    await other.expect("notice", topic="paused")
    await carol.expect("Play is paused and the clocks are stopped")
    assert await readiness(server) == [200, 503]
    await pass_time(server, 1000)
    playing = asyncio.create_task(act(mover))
    await eventually(lambda: server.parts.writer.queued == 1)
    assert await other.unread("update") == []

    proxy.come_back()
    await other.expect("notice", topic="unpaused")
    await playing
    assert mover.state["clocks"][mover.seat]["reserve_ms"] > 50_000
    assert await readiness(server) == [200, 200]
    await server.login("carol")
    assert await problems_in(postgres_url) == []


async def test_a_flood_of_commands_waits_outside_the_server(proxy, start_server):
    server = await start_server(database_url=proxy.url)
    mover, other = await awaited(*await seated_pair(server))
    proxy.go_away()
    request = json.dumps({"type": "move", "steps": mover.state["plays"][0]}).ljust(4000)

    async def flood():
        for _ in range(1000):
            await mover.socket.send(request)

    flooding = asyncio.create_task(flood())
    connection = server.session_of(mover.name).client
    await eventually(lambda: connection._paused)
    await other.expect("notice", topic="paused")
    assert len(connection._inbox) < 200
    assert server.parts.writer.queued <= 1
    proxy.come_back()
    await flooding
    assert len(await mover.unread("error")) == 999


async def test_a_held_seat_does_not_run_out_while_nobody_can_log_in(proxy, start_server, pass_time):
    server = await start_server(database_url=proxy.url, hold_seconds=100, lock_timeout_seconds=2)
    alice, bob = await seated_pair(server)
    await alice.drop()
    await bob.until(lambda: bob.state["disconnected"][0])
    arrivals, deadline = server.parts.lobby_parts.arrivals, server.parts.stopwatch.seconds() + 100
    proxy.go_away()
    await bob.expect("notice", topic="paused")
    await pass_time(server, 101)
    ((user, hold),) = arrivals._holds.items()
    hold.cancel()  # and wake it, as the event loop would have by now
    arrivals._holds[user] = server.parts.tasks.spawn(arrivals._give_up_at(deadline, user))
    resigning = asyncio.create_task(bob.ask("resign"))
    await eventually(lambda: server.parts.writer.queued == 1)
    proxy.come_back()
    await resigning
    assert (await come_back(server, alice)).welcome["matches"] == [bob.state["match"]]


async def test_an_outage_during_a_login_only_delays_the_resumption(proxy, start_server):
    server = await start_server(database_url=proxy.url)
    alice, bob = await seated_pair(server)
    await server.stop()
    server = await start_server(database_url=proxy.url, stall_seconds=2)
    alice = await come_back(server, alice)
    proxy.cut_at(b"FROM journal", delivered=False, writer=False)
    await resumed(await come_back(server, bob), alice)
    assert proxy.cuts == 1
