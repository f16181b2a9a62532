import asyncio
import json
from datetime import timedelta

import pytest

from gammond.cli.worker import _work as work
from gammond.engine.rollout import Estimate
from gammond.formats.xgid import format_xgid
from gammond.store import rollouts
from gammond.store.database import Database
from gammond.store.personal_data import erase_account
from tests.support import text_client as text
from tests.support.engine import needs_engine
from tests.support.live_positions import LAST_ROLL, after_plays
from tests.support.server import run_command
from tests.support.staff import bearer
from tests.support.stored_matches import add_match, add_player

pytestmark = needs_engine

RACE = "XGID=--A-A-A-----------------d-:1:1:1:61:0:0:0:0:10"


async def ended(client):
    while True:
        latest = (await client.ask("rollouts"))["rollouts"][0]
        if latest["state"] not in ("queued", "running"):
            return latest
        await asyncio.sleep(0.05)


async def test_a_cube_and_plays_are_rolled_out(server):
    alice = await server.register("alice")
    await alice.ask("rollout", xgid=LAST_ROLL, trials=216, truncated=False)
    done = await ended(alice)
    assert (done["state"], done["trials_done"]) == ("done", 216)
    cube = done["result"]["cube"]
    assert (cube["action"], cube["no_double_margin"]) == ("double_take", 0)
    assert (cube["no_double"], cube["double_take"]) == pytest.approx((2 / 36, 4 / 36), abs=0.001)

    order = {"xgid": RACE, "plays": ["4/3 6/off", "6/off 2/1", "2/1, 6/off"], "trials": 36}
    started = await server.http.post("/api/v1/rollouts", json=order, headers=bearer(alice))
    assert started.status_code == 202
    best, other = (await ended(alice))["result"]["plays"]
    assert sorted(best["notation"].split()) == ["2/1", "6/off"]
    # The opponent wins with a doublet, or after 7 of the 36 rolls that follow.
    assert best["chances"]["win"] == pytest.approx(30 / 36 * 29 / 36, abs=0.005)
    assert other["loss"] > 0
    assert server.parts.engine.pids == []


async def test_limits_cancelling_and_privacy(start_server, database_url):
    server = await start_server(database_url=database_url, analyse_here=False, rollout_quota=2)
    database = server.parts.database
    alice, bob = await server.register("alice"), await text.register(server, "bob")
    for wrong in ({"trials": 37}, {"trials": 1332}, {"plays": ["6/off 1/off"] * 6}):
        assert await alice.refusal("rollout", xgid=RACE, **wrong) == "bad_rollout"
    first, second = [(await alice.ask("rollout", xgid=LAST_ROLL))["rollout"]["id"] for _ in "12"]
    assert await alice.refusal("rollout", xgid=LAST_ROLL) == "rollouts_spent"
    assert await bob.ask(f"rollout cancel {first}") == ["** You have no such rollout."]

    # Rollouts take turns, a lost round is taken over, and each round is stored once.
    a_round = [[[0.1, 0.0, 0.2, 0.0, [0.5, 0, 0, 0, 0]]]]
    lost = await rollouts.claim(database, timedelta())
    held = await rollouts.claim(database, timedelta(minutes=5))
    again = await rollouts.claim(database, timedelta(minutes=5))
    assert (lost.id, held.id, again.id) == (first, second, first)
    assert await rollouts.claim(database, timedelta()) is None
    await rollouts.add_round(database, again, 36, a_round)
    await rollouts.add_round(database, lost, 36, [])
    kept = (await alice.ask("cancel_rollout", rollout=first))["rollout"]
    assert (kept["state"], kept["result"]["cube"]["no_double"]) == ("cancelled", 0.1)
    await alice.ask("cancel_rollout", rollout=second)
    await rollouts.add_round(database, held, 36, a_round)
    assert await rollouts.claim(database, timedelta()) is None

    assert "is queued" in (await bob.ask(f"rollout full 72 {RACE} 6/off 2/1, 6/off 4/3"))[0]
    assert "full: queued, 0/72 trials" in (await bob.ask("rollout"))[0]
    exported = await server.http.get("/api/v1/account/export", headers=bearer(alice))
    assert [each["id"] for each in exported.json()["rollouts"]] == [first, second]
    alice_id = server.session_of("alice").id
    async with database.transaction() as transaction:
        await erase_account(transaction, alice_id, "gone")
    assert await rollouts.count_requests(database, alice_id) == 0


async def test_a_result_is_withheld_while_its_position_is_live(start_server):
    server = await start_server(analyse_here=False)
    database, log, carol = server.parts.database, after_plays(7), await server.register("carol")
    fields = format_xgid(log.final_state()).split(":")
    await carol.ask("rollout", xgid=":".join([*fields[:4], "00", *fields[5:]]), trials=36)
    claimed = await rollouts.claim(database, timedelta())
    await rollouts.add_round(database, claimed, 36, [[[0.1, 0, 0.2, 0, [0.5, 0, 0, 0, 0]]]])
    assert (await ended(carol))["result"]
    await add_match(database, *[await add_player(database, name) for name in log.players], log)
    report = await ended(carol)
    assert (report["result"], report["withheld"]) == (None, True)


def test_the_confidence_interval():
    assert Estimate.of([(0.1, 0.03), (0.3, 0.04)]) == pytest.approx((0.2, 1.96 * 0.025))
    spread = Estimate.of([(mean, 9) for mean in (1, 2, 3, 4, 5, 6)])
    assert spread == pytest.approx((3.5, 2.571 * 0.7638), abs=0.01)


async def test_the_command_line_takes_a_position():
    status, output, _ = await run_command("analyse", LAST_ROLL, "--rollout", 36, "--json")
    assert (status, json.loads(output)["cube"]["action"]) == (0, "double_take")
    assert "Best: Double, take." in (await run_command("analyse", LAST_ROLL))[1]


async def test_a_worker_does_what_the_server_leaves_to_it(start_server, postgres_url, monkeypatch):
    monkeypatch.setattr(asyncio.get_running_loop(), "add_signal_handler", lambda *_: None)
    server = await start_server(database_url=postgres_url, analyse_here=False)
    alice = await server.register("alice")
    await alice.ask("rollout", xgid=LAST_ROLL, trials=72)
    working = asyncio.create_task(work(Database(postgres_url), 1))
    try:
        assert (await ended(alice))["result"]["cube"]["action"] == "double_take"
    finally:
        working.cancel()
        await asyncio.gather(working, return_exceptions=True)
    assert server.parts.board.rollout_pool.pids == []
