"""Two processes that do the same thing, or one that comes in half-way."""

import asyncio

from gammond.model.accounts import Player
from gammond.rules.terms import Terms
from gammond.store.unseen_results import note_unseen, unseen_by
from gammond.store.uptime import load_uptime
from tests.support.json_play import act, awaited, in_step, seated_pair, start_match
from tests.support.short_matches import finished_match


async def test_a_gateway_that_comes_in_during_a_decision_shows_the_same_clocks(site):
    _, host, gateway, other = await site.start_all("lobby", "host", "gateway", "gateway")
    alice, bob = await seated_pair(gateway, clock={"delay": 5, "reserve": 60})
    carol = await other.register("carol")
    host.parts.stopwatch._counted += 20
    await carol.ask("watch", name="alice")
    await act((await awaited(alice, bob))[0])
    await in_step(alice, bob, carol)
    assert carol.state["clocks"] == alice.state["clocks"]


async def test_two_hosts_may_start_the_time_and_two_lobbies_note_a_result(site):
    lobby = await site.start("lobby")
    database = lobby.parts.database
    assert await asyncio.gather(*(load_uptime(database) for _ in range(5))) == [0] * 5
    _, gateway = await site.start_all("host", "gateway")
    match = await finished_match(await gateway.register("alice"), await gateway.register("bob"))
    for _ in range(2):
        await note_unseen(database, match, [1])
    assert len(await unseen_by(database, 1, None)) == 1


async def test_a_lobby_that_buries_a_host_as_it_takes_over_retells_no_old_match(site):
    old, host, gateway = await site.start_all("lobby", "host", "gateway")
    standby = asyncio.create_task(site.start("lobby"))
    alice, bob = await gateway.register("alice"), await gateway.register("bob")
    await finished_match(alice, bob)
    await asyncio.gather(site.crash(host), site.crash(old))
    await standby
    await site.start("host")
    latest = await start_match(alice, bob)  # which waits for the retelling
    assert [each["match"] for each in alice.heard if each["type"] == "table"] == [1, latest]


async def test_watchers_learn_what_happened_while_there_was_no_lobby(site):
    old, host, gateway = await site.start_all("lobby", "host", "gateway")
    alice, bob, carol, dave, erin = [
        await gateway.register(name) for name in ("alice", "bob", "carol", "dave", "erin")
    ]
    await carol.ask("watch", name="alice")
    await dave.ask("watch", name="erin")
    players = tuple(Player.of(gateway.session_of(each.name).account) for each in (alice, bob))
    await site.crash(old)
    await erin.drop()
    match = await host.parts.matches.start(players, Terms(length=5))
    await site.start("lobby")
    await carol.expect("table", how="watching", match=match)
    await dave.expect("watch_ended", watched="erin")


async def test_a_new_lobby_knows_of_a_match_that_the_last_one_was_starting(site, monkeypatch):
    old, host, gateway = await site.start_all("lobby", "host", "gateway")
    alice, bob = await gateway.register("alice"), await gateway.register("bob")
    asked, may_go_on, start = asyncio.Event(), asyncio.Event(), host.parts.matches.start

    async def start_late(*arguments):
        asked.set()
        await may_go_on.wait()
        return await start(*arguments)

    monkeypatch.setattr(host.parts.matches, "start", start_late)
    await alice.ask("invite", name="bob", length=5)
    joining = asyncio.create_task(bob.refusal("join", name="alice"))
    await asked.wait()
    await site.crash(old)
    taking_over = asyncio.create_task(site.start("lobby"))
    await asyncio.wait([taking_over], timeout=1)  # nothing should come of it yet
    may_go_on.set()
    await asyncio.gather(taking_over, joining)
    await bob.expect("table")
    assert len((await alice.ask("matches"))["matches"]) == 1
