import re
from datetime import UTC, datetime, timedelta

import pytest

from gammond.formats.xgid import format_xgid
from gammond.store import cards
from gammond.store.daily import DailyProblem, add_answer, add_problem
from gammond.store.personal_data import read_personal_data
from gammond.store.tables.practice import tallies
from gammond.study import practice
from tests.support.engine import needs_engine
from tests.support.json_play import awaited, play_until, seated_pair
from tests.support.practice import import_blunders
from tests.support.server import PASSWORD
from tests.support.staff import bearer

pytestmark = needs_engine

START = "XGID=-b----E-C---eE---c-e----B-"
OPENING_31 = f"{START}:0:0:1:31:0:0:0:0:12"


class Student:
    def __init__(self, server, client):
        self.http, self.headers = server.http, bearer(client)

    async def call(self, method, path, body=None, **query):
        return await self.http.request(
            method, f"/api/v1{path}", json=body, params=query, headers=self.headers
        )

    async def next(self, **query):
        return (await self.call("GET", "/practice/next", **query)).json()

    async def answer(self, card, **answer):
        return (await self.call("POST", f"/practice/{card['id']}", answer)).json()

    async def save(self, xgid, note=""):
        return (await self.call("POST", "/practice/positions", {"xgid": xgid, "note": note})).json()


async def student(server, name):
    return Student(server, await server.register(name))


def wait_of(verdict):
    return datetime.fromisoformat(verdict["due"]) - datetime.now(UTC)


async def test_errors_become_cards_that_come_back(database_url, start_server):
    server = await start_server(database_url=database_url, analyse_here=False)
    bob, eve = await student(server, "bob"), await student(server, "eve")
    match_id = await import_blunders(server, "bob")

    dearest = await bob.next()
    assert (dearest["kind"], dearest["cards"], dearest["due"]) == ("play", 2, 2)
    drop = await bob.next(kind="cube")
    assert drop["diagram"]["actions"] == ["take", "drop"]
    assert (await eve.answer(drop, cube="take"))["code"] == "no_such_card"
    assert (await bob.answer(drop, notation="8/5"))["code"] == "needs_cube_answer"
    right = await bob.answer(drop, cube="Double, take")
    assert (right["correct"], right["loss"], right["best"]) == (True, 0, "take")
    assert right["match"] == match_id
    assert wait_of(right) > timedelta(hours=23)
    assert (await bob.next(kind="cube"))["id"] is None

    play = await bob.next()
    assert (await bob.answer(play, notation="24/20"))["code"] == "bad_notation"
    wrong = await bob.answer(play, notation="24/23 8/2")  # not among the stored options
    assert (wrong["correct"], wrong["best"]) == (False, "13/7 8/7")
    assert 0.1 < wrong["loss"] < 0.6
    assert wait_of(wrong) < timedelta(minutes=2)
    nothing = await bob.next()
    assert (nothing["id"], nothing["next_due"]) == (None, wrong["due"])

    await cards.update_card(server.parts.database, play["id"], due=datetime.now(UTC))
    plan = wrong["solution"]["plan"]
    assert (await bob.next(plan="race"))["id"] is None
    assert (await bob.next(plan=plan))["id"] == play["id"]
    assert (await bob.answer(play, notation="8/7 13/7"))["correct"]

    await bob.call("DELETE", f"/imports/{match_id}")
    assert (await bob.next(source="error"))["cards"] == 0


async def test_a_newcomer_gets_the_opening_rolls_and_then_the_replies(server):
    alice = await student(server, "alice")
    first = await alice.next()
    assert (first["xgid"], first["source"]) == (f"{START}:0:0:1:21:0:0:0:0:12", "opening")
    assert await alice.next() == first
    # Slotting and splitting are too close to call either wrong.
    verdicts = [await alice.answer(first, notation=f"13/11 {step}") for step in ("6/5", "24/23")]
    assert all(verdict["correct"] for verdict in verdicts)
    assert max(verdict["loss"] for verdict in verdicts) > 0

    seen = {first["xgid"]}
    for _ in range(15):
        card = await alice.next()
        seen.add(card["xgid"])
        await cards.update_card(server.parts.database, card["id"], due=None)
    assert sum(xgid.startswith(START) for xgid in seen) == 15
    assert ":-1:11:" in card["xgid"]


async def test_any_position_can_be_saved_with_a_note(server, monkeypatch):
    monkeypatch.setattr(practice, "MOST_SAVED", 2)
    alice = await student(server, "alice")
    saved = await alice.save(OPENING_31, "first")
    again = await alice.save(f" {OPENING_31.removeprefix('XGID=')}\n", "the <b>five</b>\npoint\0")
    assert (again["id"], again["note"]) == (saved["id"], "the <b>five</b> point")
    crawford = await alice.save(f"{START}:0:0:1:00:4:0:1:5:12")
    assert crawford["due"] is None
    assert (await alice.answer(crawford, cube="double"))["code"] == "no_decision"
    assert (await alice.save(f"{START}:0:0:1:42:0:0:0:0:12"))["code"] == "too_many_positions"
    assert (await alice.save("XGID=nonsense"))["code"] == "bad_position"
    assert (await alice.save(OPENING_31, "x" * 1001))["code"] == "text_too_long"

    assert (await alice.next())["id"] == saved["id"]
    verdict = await alice.answer(saved, notation="8/5 6/5")
    assert (verdict["correct"], verdict["note"], verdict["match"]) == (True, again["note"], None)
    assert (await alice.call("DELETE", f"/practice/{saved['id']}")).status_code == 204
    assert (await alice.call("GET", "/practice/positions")).json()["positions"] == [crawford]
    assert (await alice.call("DELETE", f"/practice/{10**30}")).status_code == 404


async def test_insights_count_imports_only_for_their_owner(start_server):
    server = await start_server(analyse_here=False)
    bob = await student(server, "bob")
    await import_blunders(server, "bob")
    own = (await bob.call("GET", "/users/bob/insights")).json()
    assert (own["overall"]["decisions"], own["overall"]["errors"]) == (2, 2)
    assert [rate["decisions"] for rate in own["kinds"].values()] == [1, 1]
    assert own["kinds"]["cube"]["pr"] == pytest.approx(500 * own["kinds"]["cube"]["loss"], abs=0.1)
    assert sum(rate["decisions"] for rate in own["plans"].values()) == 2
    assert list(own["months"].values()) == [own["overall"]]
    public = (await server.http.get("/api/v1/users/bob/insights")).json()
    assert (public["overall"]["decisions"], public["months"]) == (0, {})


async def test_pr_is_charted_by_month_with_each_sample_size(start_server):
    server = await start_server(analyse_here=False)
    await student(server, "bob")
    match_id = await import_blunders(server, "bob")
    await server.http.get("/players/bob")  # collects the import's own tallies
    row = {"user_id": server.session_of("bob").id, "match_id": match_id, "kind": "play"}
    row |= {"imported": False, "errors": 1, "loss": 2}
    async with server.parts.database.transaction() as connection:
        for plan, month, decisions in [("a", 1, 100), ("b", 2, 1), ("c", 3, 400)]:
            month = {"plan": plan, "month": f"2020-0{month}", "decisions": decisions}
            await connection.execute(tallies.insert(), row | month)
    page = (await server.http.get("/players/bob")).text
    assert re.findall(r'r="([\d.]+)"><title>(.*?)<', page) == [
        ("5.0", "2020-01: PR 10.0 in 100 decisions"),
        ("8.0", "2020-03: PR 2.5 in 400 decisions"),
    ]


async def test_practice_is_exported_and_erased_with_the_account(start_server):
    server = await start_server(analyse_here=False)
    bob = await student(server, "bob")
    bob_id, database = server.session_of("bob").id, server.parts.database
    await import_blunders(server, "bob")
    await server.parts.services.imports.set_names(bob_id, ["Bob"])
    await bob.save(OPENING_31, "mine")
    await bob.next()
    await add_problem(database, DailyProblem("2025-01-01", OPENING_31, None, "{}"))
    await add_answer(database, "2025-01-01", bob_id, "8/5 6/5", 0)
    parts = "cards", "tallies", "own_names", "daily_answers"
    exported = (await bob.call("GET", "/account/export")).json()
    assert [len(exported[part]) for part in parts] == [3, 2, 1, 1]
    await bob.call("POST", "/account/deletion", {"password": PASSWORD})
    left = await read_personal_data(database, bob_id)
    assert [left[part] for part in parts] == [[]] * 4


async def test_a_position_in_live_play_is_neither_saved_nor_asked(server):
    alice, bob = await seated_pair(server, length=1)
    await play_until(alice, bob, lambda state: state["seq"] > 24)
    await awaited(alice, bob)
    xgid = format_xgid((await server.parts.matches.view(alice.state["match"])).match)
    eve = await student(server, "eve")
    assert (await eve.save(xgid))["code"] == "in_live_play"

    earlier = cards.Card(server.session_of("eve").id, "saved", xgid, "play", datetime.now(UTC))
    card_id = (await cards.add_card(server.parts.database, earlier)).id
    assert (await eve.next(source="saved"))["id"] is None
    assert (await eve.answer({"id": card_id}, notation="8/5"))["code"] == "in_live_play"
    await alice.ask("concede", match=alice.state["match"])
    assert (await eve.next(source="saved"))["id"] == card_id
