"""What players see when a process goes, at the moments that random faults seldom hit."""

import asyncio

from gammond.model.facts import MatchChanged
from gammond.runtime import stopwatch
from tests.support import text_client
from tests.support.databases import problems_in
from tests.support.json_play import act, awaited, in_step, start_match
from tests.support.nats import NatsServer
from tests.support.raw import eventually

CLOCK = {"delay": 5, "reserve": 60}


async def seated(first, second, length=5, **terms):
    alice, bob = await first.register("alice"), await second.register("bob")
    return alice, bob, await start_match(alice, bob, length, **terms)


def next_commit(host):
    committed = asyncio.Event()
    host.parts.bus.subscribe(MatchChanged, lambda _: committed.set())
    return committed.wait()


def seqs(player):
    return [e["seq"] for m in player.heard if m["type"] == "update" for e in m["events"]]


async def play_on(*players, turns=4):
    for _ in range(turns):
        await act((await awaited(*players))[0])
    await in_step(*players)
    for player in players:
        assert seqs(player) == list(range(seqs(player)[0], player.state["seq"] + 1))


async def test_hosts_are_replaced_one_by_one_during_play(site):
    _, old, gateway = await site.start_all("lobby", "host", "gateway")
    alice, bob, _ = await seated(gateway, gateway, clock=CLOCK)
    await play_on(alice, bob)
    new = await site.start("host")
    await asyncio.gather(site.stop(old), play_on(alice, bob))
    await site.stop(new)
    waiting = asyncio.create_task(play_on(alice, bob))
    await site.start("host")
    await waiting
    assert len([each for each in alice.heard if each["type"] == "table"]) == 1


async def test_a_command_that_a_dead_host_committed_is_not_done_again(site):
    _, old, gateway = await site.start_all("lobby", "host", "gateway")
    mover, other = await awaited(*(await seated(gateway, gateway))[:2])
    await mover.ask("state")  # by when the gateway follows the match
    site.mute(old)
    committed = next_commit(old)
    moving = asyncio.create_task(mover.ask("move", steps=mover.state["plays"][0]))
    await committed
    await site.crash(old)
    await site.start("host")
    await moving
    assert "roll" in (await awaited(mover, other))[0].allowed
    await play_on(mover, other)


async def test_a_result_that_a_dead_host_told_nobody_of_is_told(site, postgres_url):
    _, old, gateway = await site.start_all("lobby", "host", "gateway")
    alice, bob, _ = await seated(gateway, gateway, length=1, rated=True)
    await alice.ask("resign", level="single")
    site.mute(old)
    committed = next_commit(old)
    accepting = asyncio.create_task(bob.ask("accept"))
    await committed
    await site.crash(old)
    await site.start("host")
    await accepting
    assert "1509.98" in str(bob.heard)
    await eventually(lambda: gateway.parts.directory.status_of("bob").rating > 1500)
    await start_match(alice, bob)
    assert await problems_in(postgres_url) == []


async def test_a_standby_lobby_has_what_the_last_one_had(site):
    old, _, gateway = await site.start_all("lobby", "host", "gateway")
    standby = asyncio.create_task(site.start("lobby"))
    alice, bob, match = await seated(gateway, gateway)
    carol, dave, erin = [await gateway.register(name) for name in ("carol", "dave", "erin")]
    await carol.ask("watch", name="alice")
    await alice.ask("blind", name="erin")
    await dave.ask("away", text="tea")
    await dave.ask("invite", name="erin", length=3)
    offer = (await erin.ask("seek", length=7))["offer"]
    await site.crash(old)
    await play_on(alice, bob)
    await standby

    await alice.ask("kibitz", text="still here?")
    await carol.expect("chat", text="still here?", match=match)
    assert await erin.refusal("watch", name="alice") == "blinded"
    assert gateway.parts.directory.status_of("dave").away == "tea"
    assert [each["id"] for each in (await dave.ask("offers"))["offers"]] == [offer["id"]]
    await erin.ask("join", name="dave")
    await alice.ask("concede", match=match)
    await start_match(alice, bob)


async def test_a_dead_gateway_costs_its_players_nothing(site, monkeypatch):
    monkeypatch.setattr(stopwatch, "GRACE_SECONDS", 60)
    _, host, dying, other = await site.start_all("lobby", "host", "gateway", "gateway")
    alice, bob, match = await seated(dying, other, clock=CLOCK)
    carol, dave = await text_client.register(dying, "carol"), await other.register("dave")
    await carol.ask("invite dave 5")
    await dave.ask("join", name="carol")
    await site.crash(dying)

    await dave.until(lambda: dave.state["saved"])
    assert dave.state["saved"]["blamed"] is None
    await bob.until(lambda: bob.state["disconnected"][alice.seat])
    before = (await bob.ask("state"))["state"]["clocks"]
    host.parts.stopwatch._counted += 1000
    assert (await bob.ask("state"))["state"]["clocks"] == before
    alice = await other.login("alice")
    await alice.expect("table", how="returned", match=match)
    await play_on(alice, bob)


async def test_a_match_that_outwaits_a_dead_gateway_is_saved_as_for_a_restart(site):
    site.settings |= {"hold_seconds": 0.01, "stall_seconds": 0.2}
    _, _, dying, other = await site.start_all("lobby", "host", "gateway", "gateway")
    alice, bob, _ = await seated(dying, other, clock=CLOCK)
    await site.crash(dying)
    await bob.until(lambda: bob.state["saved"])
    assert bob.state["saved"] == {"why": "restart", "blamed": None}
    assert (await bob.expect("saved_match"))["saved"] == {"why": "ignored", "blamed": alice.seat}


async def test_play_waits_for_the_broker(site):
    with NatsServer() as broker:
        site.settings["nats_url"] = broker.url
        *_, gateway = await site.start_all("lobby", "host", "gateway")
        alice, bob, _ = await seated(gateway, gateway)
        broker.kill()
        playing = asyncio.create_task(play_on(alice, bob))
        await alice.expect("notice", topic="paused")
        assert (await gateway.http.get("/readyz")).status_code == 503
        broker.start()
        await alice.expect("notice", topic="unpaused")
        await playing
        await site.close()


async def test_each_role_has_its_metrics(site):
    lobby, host, gateway = await site.start_all("lobby", "host", "gateway")
    await seated(gateway, gateway)
    for process, line in (
        (lobby, "gammond_users 2.0"),
        (host, "gammond_shards 256.0"),
        (gateway, 'gammond_members{role="host"} 1.0'),
    ):
        assert (await process.http.get("/readyz")).status_code == 200
        assert line in (await process.http.get("/metrics")).text.splitlines()
    assert (await host.http.get("/metrics", headers={"via": "proxy"})).status_code == 403
    assert (await host.http.get("/")).status_code == 404


async def test_the_time_before_a_fault_was_noticed_is_given_back(site):
    lobby, host, gateway = await site.start_all("lobby", "host", "gateway")
    *_, match = await seated(gateway, gateway, clock={"delay": 60, "reserve": 60})
    stopwatch, table = host.parts.stopwatch, host.parts.table(match)
    await eventually(lambda: stopwatch._counted)  # so the site was whole
    stopwatch._counted += 20
    began = table._idle_since + stopwatch._refunded
    refunded = stopwatch._refunded
    await site.stop(lobby)
    await eventually(lambda: stopwatch._refunded > refunded)
    delay = min(clock.delay for clock in table.view().match.clocks)
    assert 60 - delay / 1000 < stopwatch.seconds() - began - 0.9
