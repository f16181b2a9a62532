"""A process that is cut off from only Postgres, or from only the broker."""

import asyncio

import pytest

from gammond.cluster.census import Census
from gammond.cluster.messages import Ping
from gammond.runtime.errors import OperatorError
from tests.cluster.test_failover import play_on, seated
from tests.support.postgres_proxy import END_OF_A_PREPARE
from tests.support.raw import eventually
from tests.support.relay import Relay
from tests.support.server import PASSWORD


async def test_a_host_cut_off_from_postgres_within_a_statement_is_given_up(
    site, proxy, monkeypatch
):
    await site.start("lobby")
    host = await site.start("host", database_url=proxy.url, lock_timeout_seconds=2)
    gateway = await site.start("gateway")
    alice, bob = await gateway.register("alice"), await gateway.register("bob")
    hanging = asyncio.create_task(proxy.hang_after(END_OF_A_PREPARE))
    await alice.ask("invite", name="bob", length=5)
    joining = asyncio.create_task(bob.ask("join", name="alice"))
    await hanging
    node = gateway.parts.bus.courier._node
    await eventually(lambda: not node.host_of(0).has_database)
    assert not node.is_whole

    monkeypatch.setattr(Census, "_grace", lambda census, peer: 0)
    with pytest.raises(OperatorError, match="have given this host up"):
        await host.app.until_stopped()
    monkeypatch.undo()
    await site.start("host")
    proxy.come_back()
    await joining
    for player in (alice, bob):
        await player.expect("table")
    await play_on(alice, bob)


async def test_a_gateway_without_the_broker_keeps_only_so_much(site, nats_url, monkeypatch):
    await site.start_all("lobby", "host")
    async with (relay := Relay(nats_url)).running():
        gateway = await site.start("gateway", nats_url=relay.url)
        alice, bob, _ = await seated(gateway, gateway)
        monkeypatch.setattr("gammond.cluster.remote_lobby._PATIENCE_SECONDS", 2)
        node, late = gateway.parts.bus.courier._node, await gateway.connect()
        with relay.cut():
            playing = asyncio.create_task(play_on(alice, bob))
            await alice.expect("notice", topic="paused")
            assert await late.refusal("login", name="alice", password=PASSWORD) == "busy"
        await playing
        await eventually(lambda: not node.lobby.link.backlog)

        with relay.cut():
            monkeypatch.setattr("gammond.cluster.node._MOST_BACKLOG_BYTES", 100)
            node.lobby.ask(Ping()).cancel()
            with pytest.raises(OperatorError, match="of messages wait for a lobby"):
                await gateway.app.until_stopped()
        await site.close()
