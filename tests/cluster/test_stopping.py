"""Stopping at an awkward moment, and going between a single server and several processes."""

import asyncio

import pytest

from gammond.app.gateway import GatewayRole
from gammond.store.rereading import in_play
from tests.support import text_client
from tests.support.databases import opened
from tests.support.json_play import act, awaited, in_step, seated_pair
from tests.support.raw import eventually
from tests.support.staff import appoint


async def test_a_match_in_play_outlasts_a_single_server_between_two_clusters(site):
    processes = await site.start_all("lobby", "host", "gateway")
    await seated_pair(processes[-1])
    for process in processes:
        await site.stop(process)
    await site.stop(await site.start(None, nats_url=None))
    *_, gateway = await site.start_all("lobby", "host", "gateway")
    alice, bob = await gateway.login("alice"), await gateway.login("bob")
    for player in (alice, bob):
        await player.expect("table", how="resumed")
    await act((await awaited(alice, bob))[0])
    await in_step(alice, bob)


async def test_a_host_stops_though_postgres_hangs(site, proxy, monkeypatch):
    monkeypatch.setattr("gammond.app.process._PARTING_SILENCE_SECONDS", 0.3)
    await site.start("lobby")
    host = await site.start("host", database_url=proxy.url)
    proxy.hang()
    async with asyncio.timeout(30):  # half of what a handover may take
        await host.app.close()
    proxy.come_back()
    await site.crash(host)


async def test_a_gateway_that_is_stopped_while_it_seats_its_bots_says_goodbye(site, monkeypatch):
    leading = []

    async def lead_for_ever(gateway):
        leading.append(gateway)
        await asyncio.Event().wait()

    monkeypatch.setattr(GatewayRole, "lead", lead_for_ever)
    await site.start("lobby")
    starting = asyncio.create_task(site.start("gateway"))
    await eventually(lambda: leading)
    starting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await starting
    assert leading[0].services.lifecycle.closing


async def test_the_order_to_shut_down_saves_every_match_first(site, postgres_url):
    processes = await site.start_all("lobby", "host", "host", "gateway")
    gateway = processes[-1]
    admin = await appoint(site.as_one(), "admin")
    alice, bob = await seated_pair(gateway)
    carol = await text_client.register(gateway, "carol")
    await carol.ask("invite admin 5")
    await admin.ask("join", name="carol")
    await admin.ask("shutdown", seconds=0)

    async def serve(process):
        await process.app.until_stopped()
        await process.app.close()

    await asyncio.gather(*map(serve, processes))
    await carol.expect("The server is stopping. No match is lost.")
    for player in (alice, bob, admin):
        await player.expect("bye", why="restart")
        assert (player.state["saved"]["why"], player.state["saved"]["blamed"]) == ("restart", None)
    async with opened(postgres_url) as database:
        assert await in_play(database) == []
