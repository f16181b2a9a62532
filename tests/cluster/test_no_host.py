"""With no host, nothing waits for ever, and the next host hears what it has missed."""

import pytest

from gammond.cluster import remote_matches
from tests.cluster.test_failover import play_on, seated
from tests.support.engine import needs_engine
from tests.support.json_play import act, awaited
from tests.support.raw import eventually
from tests.support.server import PASSWORD
from tests.support.staff import appoint


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(remote_matches, "_PATIENCE_SECONDS", 0.2)


async def test_a_move_is_refused_and_a_login_gets_its_table_later(site):
    _, host, gateway = await site.start_all("lobby", "host", "gateway")
    mover, other = await awaited(*(await seated(gateway, gateway))[:2])
    carol = await gateway.register("carol")
    await site.stop(host)
    assert await mover.refusal("move", steps=mover.state["plays"][0]) == "busy"
    assert await mover.refusal("leave") == "busy"
    await other.drop()
    other = await gateway.login(other.name)
    await other.ask("tell", name="carol", text="no table yet")
    await carol.ask("watch", name=mover.name)

    await site.start("host")
    await other.expect("table", how="returned")
    await carol.expect("table", how="watching")
    await play_on(mover, other)
    assert mover.state["disconnected"] == [False, False]


async def test_a_ban_holds_at_once_and_the_match_is_saved_later(site):
    _, host, gateway = await site.start_all("lobby", "host", "gateway")
    admin = await appoint(site.as_one(), "admin")
    alice, bob, _ = await seated(gateway, gateway)
    await site.stop(host)
    await admin.ask("ban", target="alice", duration="1d")
    await alice.expect("bye", why="removed")
    assert "alice" in str(await admin.ask("bans"))
    again = await gateway.connect()
    assert await again.refusal("login", name="alice", password=PASSWORD) == "banned"

    await site.start("host")
    await bob.until(lambda: bob.state["saved"])
    assert bob.state["saved"]["blamed"] == alice.seat


@needs_engine
async def test_a_house_bot_plays_on_at_the_next_host(site, monkeypatch):
    _, host = await site.start_all("lobby", "host")
    gateway = await site.start("gateway", no_bots=False)
    alice, bot = await gateway.register("alice"), gateway.sessions()[0].client
    matches, think, waiting = gateway.parts.matches, bot._think, []

    async def think_until_the_host_has_gone(*arguments):
        monkeypatch.setattr(bot, "_think", think)
        await site.stop(host)
        return await think(*arguments)

    async def wait(usual=matches.until_reachable):
        waiting.append(True)
        await usual()

    monkeypatch.setattr(bot, "_think", think_until_the_host_has_gone)
    monkeypatch.setattr(matches, "until_reachable", wait)
    await alice.ask("invite", name=bot._session.name, length=1)
    await alice.expect("table")
    await eventually(lambda: waiting or "move" in alice.allowed)
    if not waiting:
        await act(alice)
    await eventually(lambda: waiting)
    await site.start("host")
    await alice.until(lambda: {"move", "roll"} & set(alice.allowed))
