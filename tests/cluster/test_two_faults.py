"""A fault that comes while the site makes up for another."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from gammond.engine.skills import ROSTER
from gammond.lobby import recovery
from gammond.model.views import Attendee
from gammond.rules.actions import Ending, Forfeit
from gammond.rules.errors import IllegalAction
from gammond.runtime.errors import Unreachable
from gammond.store import layout, rereading
from gammond.store.errors import DatabaseUnavailable
from gammond.store.tables.tournaments import pairings as stored_pairings
from tests.support.databases import opened
from tests.support.engine import needs_engine
from tests.support.json_play import start_match
from tests.support.raw import eventually
from tests.support.server import PASSWORD
from tests.support.staff import bearer
from tests.support.tournaments import Cup, absentees, pairings


def fail_once(monkeypatch, part, name, error):
    def fail(*arguments, **options):
        monkeypatch.setattr(part, name, usual)
        raise error

    usual = getattr(part, name)
    monkeypatch.setattr(part, name, fail)


@needs_engine
async def test_the_next_gateway_seats_the_house_bots_through_an_outage(site, monkeypatch):
    *_, eldest = await site.start_all("lobby", "host", "gateway")
    heir = await site.start("gateway", no_bots=False)
    fail_once(monkeypatch, heir.parts.login, "house_bot", DatabaseUnavailable("away"))
    fail_once(monkeypatch, heir.parts.services.lobby, "settle_in", Unreachable("away"))
    await site.stop(eldest)
    await eventually(lambda: sum(each.settled_in for each in heir.sessions()) == len(ROSTER))


async def test_a_lobby_that_has_stood_by_can_be_given_up(site, postgres_url):
    old = await site.start("lobby")
    standby = asyncio.create_task(site.start("lobby"))
    await asyncio.wait([standby], timeout=0.5)  # nothing should come of it yet
    await site.stop(old)
    core = (await standby).app.core
    async with opened(postgres_url) as database:
        await layout.end_sessions(database, core.bus.courier._node.me.id)
    await eventually(lambda: not core.lifecycle.has_database)


@pytest.mark.parametrize("moment", ["with no lobby", "as the next reads", "as the next seats"])
async def test_a_guest_registers_during_a_takeover(site, monkeypatch, moment):
    old, _, gateway = await site.start_all("lobby", "host", "gateway")
    guest, bob = await gateway.connect(), await gateway.register("bob")
    await guest.enter("guest")
    await bob.ask("invite", name=(await guest.ask("account"))["you"]["name"], length=1)
    await guest.ask("join", name="bob")
    await site.stop(old)

    async def register():
        body = {"action": "register", "name": "alice", "password": PASSWORD}
        response = await gateway.http.post("/api/v1/session", json=body, headers=bearer(guest))
        assert response.is_success, response.text

    async def read_late(*arguments, read=rereading.saved_among):
        await register()
        return await read(*arguments)

    async def pausing(items, usual=recovery.in_slices):
        async for item in usual(items):
            yield item
            if isinstance(item, Attendee) and item.account.name != "bob":
                monkeypatch.setattr(recovery, "in_slices", usual)
                await register()

    if moment == "with no lobby":
        await register()
    elif moment == "as the next seats":
        monkeypatch.setattr(recovery, "in_slices", pausing)
    else:
        monkeypatch.setattr(rereading, "saved_among", read_late)
    await site.start("lobby")
    assert (await guest.expect("bye"))["text"] == "You have registered. Log in as alice."
    alice = await gateway.login("alice")
    assert (await alice.expect("table"))["state"]["players"] == ["bob", "alice"]


async def test_no_pairing_is_forfeited_while_nobody_can_log_in(site):
    lobby, _, gateway = await site.start_all("lobby", "host", "gateway")
    ann, bob = await absentees(gateway, "ann bob")
    cup = await Cup.started(gateway, ann, ann, bob)
    await site.stop(gateway)
    director, long_ago = lobby.parts.director, datetime.now(UTC) - timedelta(hours=1)
    director._in_service_since = long_ago
    await eventually(lambda: director._in_service_since > long_ago)
    await lobby.parts.database.execute(update(stored_pairings).values(deadline=long_ago))
    async with director._records.locks.hold(cup.id):
        await director.advance(cup.id)
    cup.server = await site.start("gateway")
    assert pairings(await cup.read())["main-1-1"]["decision"] is None


@pytest.mark.parametrize("was_carried_out", [True, False])
async def test_a_verdict_that_met_a_hosts_death_is_reported_as_it_went(site, was_carried_out):
    lobby, old, gateway = await site.start_all("lobby", "host", "gateway")
    alice, bob = await gateway.register("alice"), await gateway.register("bob")
    match, verdict = await start_match(alice, bob), Forfeit(0, Ending.ABANDONED)
    site.mute(old)
    if not was_carried_out:
        await old.parts.matches.decide(match, Forfeit(1, Ending.CONCEDED))
    deciding = asyncio.create_task(lobby.app.lobby._matches.decide(match, verdict))
    await eventually(lambda: not old.parts.table(match))
    await site.crash(old)
    await site.start("host")
    [outcome] = await asyncio.gather(deciding, return_exceptions=True)
    assert isinstance(outcome, IllegalAction) != was_carried_out
