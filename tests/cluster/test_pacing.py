"""Which messages wait for company, and who hears nothing of a turn."""

import asyncio

import pytest

from gammond.cluster import pacing
from gammond.cluster.messages import Ping, Play
from gammond.model.commands import Roll
from tests.cluster.test_failover import play_on, seated


@pytest.fixture
async def sender(monkeypatch):
    """No tick comes, and no count ends, while a test runs."""
    monkeypatch.setattr(pacing, "until_tick", lambda period: 3600)
    monkeypatch.setattr(pacing, "_COUNTING_SECONDS", 3600)
    return pacing.Pacing()


async def is_sent_at_once(sender, message):
    sender.note(message)
    due = asyncio.create_task(sender.until_due())
    await asyncio.sleep(0)
    return not due.cancel()


async def test_one_match_never_waits_however_fast_it_goes(sender):
    for _ in range(5 * pacing.BUSY_MATCHES):
        assert await is_sent_at_once(sender, Play(1, 1, Roll(), None))


async def test_among_many_matches_only_moves_wait(sender):
    for match_id in range(1, pacing.BUSY_MATCHES):
        assert await is_sent_at_once(sender, Play(match_id, 1, Roll(), None))
    assert not await is_sent_at_once(sender, Play(1000, 1, Roll(), None))
    assert await is_sent_at_once(sender, Ping())


async def test_a_busy_site_plays_on_and_its_lobby_hears_of_no_turn(site, monkeypatch):
    monkeypatch.setattr(pacing, "BUSY_MATCHES", 1)
    lobby, _, *gateways = await site.start_all("lobby", "host", "gateway", "gateway")
    alice, bob, _ = await seated(*gateways)
    await play_on(alice, bob)
    links = [peer.link for peer in lobby.app.core.bus.courier._node.peers.values()]
    before = [link.received for link in links]
    await play_on(alice, bob, turns=6)
    assert [link.received for link in links] == before
