"""Setting a tournament up, and ruling on it."""

import hashlib
import hmac
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import icalendar
import pytest
from sqlalchemy import func, select, update

from gammond.model.accounts import Player
from gammond.model.pairings import Format, Slot
from gammond.model.refusals import Refusal
from gammond.model.tournaments import Plan, Repeat
from gammond.model.views import Accepted
from gammond.rules.terms import Terms
from gammond.store.maintenance.check import check_database
from gammond.store.tables import tournaments as tables
from gammond.store.tables.matches import matches
from gammond.store.tables.notifications import channels, notifications
from gammond.tournaments import plans
from tests.support.staff import appoint, bearer
from tests.support.tournaments import API, Cup, absentees, concede, pairings, places, players

MANUAL = Path(__file__).parents[2] / "docs" / "tournaments.md"
USUAL = {"name": "Cup", "format": "knockout", "terms": {"length": 5}}


async def refusal(server, director, **plan):
    response = await server.http.post(API, json=USUAL | plan, headers=bearer(director))
    return "ok" if response.is_success else response.json()["code"]


async def test_a_bad_plan_is_refused_with_its_cause(start_server):
    server = await start_server(max_directed_tournaments=1)
    [ann] = await players(server, "ann")
    for plan, code in [
        ({"name": " \n"}, "bad_tournament_name"),
        ({"name": "x" * 61}, "bad_tournament_name"),
        ({"format": "ladder"}, "bad_request"),
        ({"plaecs": 4}, "bad_request"),
        ({"places": 257}, "bad_request"),
        ({"format": "league", "places": 33}, "league_too_large"),
        ({"terms": {"length": 0}}, "tournament_unlimited"),
        ({"terms": {"length": 5, "jacoby": True}}, "bad_tournament_terms"),
        ({"terms": {"length": 5, "clock": {"reserve": 1, "delay": 1}}}, "bad_tournament_terms"),
        ({"final_length": 27}, "bad_tournament_terms"),
        ({"min_rating": 1600, "max_rating": 1400}, "empty_rating_range"),
        ({"starts_at": "2001-01-01T10:00"}, "bad_start"),
        ({"starts_at": "0001-01-01T00:00+10:00"}, "bad_start"),
        ({"repeat": "weekly"}, "repeat_needs_start"),
        ({"timezone": "Mars/Olympus"}, "bad_request"),
        ({}, "ok"),
        ({}, "too_many_tournaments"),
    ]:
        assert await refusal(server, ann, **plan) == code, plan


async def test_a_limit_of_the_terms_is_named_in_the_refusal(server):
    plan = USUAL | {"final_length": 27}
    response = await server.http.post(API, json=plan, headers=bearer(await server.register("ann")))
    assert "Only matches of 1 to 25 points are rated." in response.json().values()


async def test_the_operator_can_keep_directing_for_the_staff(start_server):
    server = await start_server(tournament_directors="staff")
    assert await refusal(server, await server.register("ann")) == "only_staff_direct"
    assert await refusal(server, await appoint(server, "boss", "moderator")) == "ok"


async def test_who_may_enter(server):
    ann, bob, robot = await players(server, "ann bob robot")
    await server.change_account("robot", is_bot=True)
    await server.change_account("bob", rating=1700.0)
    guest = await server.connect()
    await guest.enter("guest")
    cup = await Cup.set_up(server, ann, ann, max_rating=1600, places=2)
    codes = [await cup.post("entries", each) for each in (ann, bob, robot, guest)]
    assert codes == ["already_entered", "rating_not_admitted", "no_bot_entrants", "guest_unrated"]
    assert await cup.post("start", bob) == "not_the_director"
    assert await cup.rule("cancel", bob) == "not_the_director"
    assert await cup.rule("add", player="BOB") == "ok"

    unrated = {"length": 1, "rated": False}
    cup = await Cup.set_up(server, ann, robot, guest, declared_bots=True, terms=unrated, places=2)
    assert await cup.post("entries") == "tournament_full"


async def test_one_by_link_only_exists_only_for_those_with_the_link(server):
    ann, bob = await players(server, "ann bob")
    cup = await Cup.set_up(server, ann, name="Secret", link_only=True)
    key = f"?key={cup.created['key']}"
    for path in (
        cup.path,
        f"{cup.path}/chat",
        f"{cup.path}/standings.csv",
        f"/tournaments/{cup.id}",
    ):
        codes = [(await server.http.get(path + q)).status_code for q in ("", "?key=é", key)]
        assert codes == [404, 404, 200], path
    for path in ("/", "/tournaments", API):
        assert "Secret" not in (await server.http.get(path, headers=bearer(bob))).text
    assert await cup.post("entries", bob) == "no_such_tournament"
    assert await cup.post(f"entries{key}", bob) == "ok"
    assert "Secret" in (await server.http.get(API, headers=bearer(bob))).text


async def test_a_random_draw_can_be_checked_afterwards(server):
    everyone = await absentees(server, "ann bob cy dee eve fay")
    cup = await Cup.set_up(server, everyone[0], draw="random")
    for entrant in everyone:
        await cup.post("entries", entrant, nonce=entrant.name)
    assert (await cup.read())["draw"]["seed"] is None
    await cup.post("start")
    tournament = await cup.read()
    assert tournament["draw"]["commitment"] == cup.created["draw"]["commitment"]
    assert [each["nonce"] for each in tournament["entrants"]] == [each.name for each in everyone]
    documented = re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    exec(documented, {"tournament": tournament, "hashlib": hashlib, "hmac": hmac})


@pytest.mark.parametrize(
    ("first", "repeat", "following"),
    [
        ("2027-03-21T19:00+01:00", "weekly", ["2027-03-28T19:00+02:00", "2027-04-04T19:00+02:00"]),
        ("2027-03-21T02:30+01:00", "weekly", ["2027-03-28T03:30+02:00", "2027-04-04T02:30+02:00"]),
        ("2027-10-24T19:00+02:00", "weekly", ["2027-10-31T19:00+01:00"]),
        ("2027-01-31T19:00+01:00", "monthly", ["2027-02-28T19:00+01:00", "2027-03-31T19:00+02:00"]),
        ("2027-12-05T19:00+01:00", "monthly", ["2028-01-05T19:00+01:00"]),
    ],
)
def test_a_series_keeps_its_local_time(first, repeat, following):
    start = datetime.fromisoformat(first)
    plan = Plan("Cup", Format.SWISS, Terms(5), timezone="Europe/Berlin", repeat=Repeat(repeat))
    plan = plan._replace(first_start=start)
    for expected in following:
        start = plans.next_start(plan, start)
        assert start == datetime.fromisoformat(expected)


def test_lengths_rise_by_round():
    plan = Plan("Cup", Format.DOUBLE, Terms(3), later_lengths=(5, 7), final_length=11)
    slots = "main-1-1 main-2-1 main-4-1 lower-1-1 lower-2-1 lower-3-1 lower-4-1 final-2-1"
    lengths = [plans.length_at(plan, Slot.parse(slot), 4) for slot in slots.split()]
    assert lengths == [3, 5, 7, 3, 5, 5, 7, 11]


async def test_it_starts_at_its_time_or_is_called_off_and_the_next_opens(server):
    ann, bob = await players(server, "ann bob")
    start = (datetime.now(UTC) + timedelta(days=1)).replace(microsecond=0)
    plan = {"starts_at": start.isoformat(), "repeat": "weekly", "timezone": "asia/tokyo"}
    cups = await Cup.set_up(server, ann, ann, bob, **plan), await Cup.set_up(server, ann, **plan)
    calendar = icalendar.Calendar.from_ical(
        (await server.http.get(f"{cups[0].path}/calendar.ics")).text
    )
    [event] = calendar.events
    assert (event.start, event["rrule"]["freq"]) == (start, ["WEEKLY"])
    database = server.parts.database
    channel = {
        "user_id": server.session_of("bob").id,
        "medium": "mail",
        "address": "b@x.test",
        "secrets": {},
    }
    await database.execute(channels.insert(), channel | {"quiet_until": start})

    await database.execute(update(tables.tournaments).values(starts_at=datetime.now(UTC)))
    await ann.expect("table")
    await cups[1].until(lambda tournament: tournament["status"] == "cancelled")
    sequels = (await server.http.get(f"{API}?status=open")).json()["tournaments"]
    assert [datetime.fromisoformat(each["starts_at"]) for each in sequels] == [
        start + timedelta(weeks=1)
    ] * 2
    owed = select(notifications.c.other_id).where(notifications.c.kind == "tournament")
    assert set((await database.execute(owed)).scalars()) == {None, server.session_of("ann").id}


async def test_rulings_on_a_bracket(server):
    ann, bob, cy, dee, eve = await absentees(server, "ann bob cy dee eve")
    boss = await appoint(server, "boss", "moderator")
    cup = await Cup.started(server, ann, ann, bob, cy)
    assert await cup.rule("add", player="dee") == "ok"
    assert await cup.rule("add", player="eve") == "too_late_to_add"
    assert await cup.post("entries", eve) == "already_started"
    for act, player in (("award", "ann"), ("result", "dee"), ("extend", "dee"), ("remove", "dee")):
        assert await cup.rule(act, player=player) == "own_pairing"
    assert await cup.rule("award", player="ann", pairing="main-1-2") == "not_in_pairing"
    assert await cup.rule("replay", pairing="main-9") == "no_such_pairing"

    before = datetime.fromisoformat(pairings(await cup.read())["main-1-2"]["deadline"])
    await cup.rule("extend", pairing="main-1-2", seconds=90)
    after = datetime.fromisoformat(pairings(await cup.read())["main-1-2"]["deadline"])
    assert after - before == timedelta(seconds=90)

    await cup.rule("result", player="cy", reason="7-3 at the <club>")
    await cup.rule("award", boss, player="dee")
    assert pairings(await cup.read())["main-2-1"]["players"] == ["dee", "cy"]
    await cup.rule("award", player="bob", pairing="main-1-2")
    assert pairings(await cup.read())["main-2-1"]["players"] == ["dee", "bob"]
    await cup.rule("pause")
    dee, bob = await server.login("dee"), await server.login("bob")
    assert pairings(await cup.read())["main-2-1"]["deadline"] is None
    assert await bob.unread("table") == []
    await cup.rule("resume")
    set_aside = (await bob.expect("table"))["match"]
    await dee.expect("table")
    assert await cup.rule("replay", pairing="main-1-2") == "later_match_begun"
    await cup.rule("replay", pairing="main-2-1")
    assert await concede(dee, bob) != set_aside
    assert (await server.parts.library.find(set_aside, None)).status == "void"

    tournament = await cup.finished()
    assert places(tournament) == {"bob": 1, "dee": 2, "ann": 3, "cy": 3}
    acts = "start add extend result award award pause resume replay"
    assert [line["act"] for line in tournament["log"]] == acts.split()
    page = (await server.http.get(f"/tournaments/{cup.id}")).text
    assert "ann entered a win over the board for cy (Semi-finals, table 2)." in page
    assert "7-3 at the &lt;club&gt;" in page
    assert await cup.rule("cancel") == "tournament_over"


async def test_removing_a_player_and_cancelling_move_no_rating_and_stop_no_match(server):
    ann, bob, cy, dee, eve = await players(server, "ann bob cy dee eve")
    cup = await Cup.started(server, eve, ann, bob, cy, dee, format="swiss")
    removed_from = (await ann.expect("table"))["match"]
    await cup.rule("remove", player="cy")
    assert pairings(await cup.read())["main-1-1"]["winner"] == "ann"
    assert (await server.parts.library.find(removed_from, None)).status == "void"
    assert await cup.rule("add", player="eve") == "ok"
    await cup.rule("cancel")
    await concede(dee, bob)
    assert (await cup.read())["status"] == "cancelled"
    assert "was cancelled" in (await server.http.get(f"/tournaments/{cup.id}")).text


async def test_the_database_refuses_a_second_match_for_a_pairing_and_check_finds_damage(server):
    ann, bob = await players(server, "ann bob")
    cup = await Cup.started(server, ann, ann, bob)
    both = tuple(Player.of(server.session_of(name).account) for name in ("ann", "bob"))
    again = Accepted(tournament_id=cup.id, slot=Slot.parse("main-1-1"))
    with pytest.raises(Refusal):
        await server.parts.matches.start(both, Terms(1), again)
    database = server.parts.database
    assert (await database.execute(select(func.count()).select_from(matches))).scalar() == 1

    await concede(ann, bob)
    await cup.finished()
    await database.execute(update(tables.pairings).values(winner_id=both[0].id))
    findings = await check_database(database, lambda *_: None)
    assert findings.problems == [
        "Tournament 1: pairing main-1-1 has another winner than its match."
    ]
