import asyncio

import pytest

from gammond.analysis import requests
from gammond.engine.analysis import summarise
from gammond.engine.report import Analysis
from gammond.formats.mat import format_mat
from gammond.rules.terms import Terms
from gammond.store.careers import career
from tests.support.engine import needs_engine
from tests.support.json_play import awaited, play_until, seated_pair
from tests.support.random_matches import random_match
from tests.support.short_matches import BLUNDERS, finished_match
from tests.support.staff import bearer

pytestmark = needs_engine

UNRELATED = format_mat(random_match(1, Terms(1), players=("carol", "dave")))


async def two_players(server):
    return await server.register("alice"), await server.register("bob")


async def test_a_finished_match_is_analysed_once_for_the_api_and_the_socket(server):
    alice, bob = await two_players(server)
    match_id = await finished_match(alice, bob)
    url = f"/api/v1/matches/{match_id}/analysis"
    assert (await server.http.get(url)).json()["state"] is None
    assert (await server.http.post(url)).status_code == 401

    assert (await server.http.post(url, headers=bearer(alice))).status_code == 202
    await alice.expect("notice", topic="analysis", match=match_id)
    assert (await server.http.post(url, headers=bearer(bob))).status_code == 200
    served = (await server.http.get(url)).json()
    assert (served["state"], served["progress"]) == ("done", 1)
    analysis = Analysis.model_validate(served["analysis"])
    assert [player.name for player in analysis.players] == ["alice", "bob"]
    moves = [e["seq"] for m in bob.heard for e in m.get("events", []) if e["kind"] == "move"]
    assert [decision.number for decision in analysis.decisions] == moves

    reply = await bob.ask("analyse", after=moves[0])
    assert reply["players"] == served["analysis"]["players"]
    assert reply["decisions"] == served["analysis"]["decisions"][1:]


async def test_nothing_evaluates_an_unfinished_match_between_people(server):
    alice, bob = await seated_pair(server, rated=False)
    match_id = alice.state["match"]
    url = f"/api/v1/matches/{match_id}/analysis"
    for player in alice, bob:
        await player.ask("account", bot=True)
    mover, _ = await awaited(alice, bob)
    assert await mover.refusal("hint") == "no_hints"
    assert await mover.refusal("analyse") == "match_unfinished"
    await mover.ask("leave")
    refused = await server.http.post(url, headers=bearer(alice))
    assert (refused.status_code, refused.json()["code"]) == (409, "match_unfinished")
    assert (await server.http.get(url)).json()["analysis"] is None


async def imported(server, owner, text):
    account = server.session_of(owner.name).account
    return (await server.parts.library.add(account, text.encode())).match.id


async def test_an_import_is_analysed_for_its_owner_alone_and_adds_to_no_career(server):
    alice, bob = await two_players(server)
    match_id = await imported(server, alice, BLUNDERS.format(length=3))
    assert await bob.refusal("analyse", match=match_id) == "no_such_match"
    await alice.ask("analyse", match=match_id)
    await alice.expect("notice", topic="analysis")
    worst = (await alice.ask("analyse", match=match_id))["worst"]
    assert [error["chosen"] for error in worst[1]] == ["8/2 6/5", "drop"]
    assert (await server.http.get(f"/api/v1/matches/{match_id}/analysis")).status_code == 404
    alice_id = server.session_of("alice").id
    assert (await career(server.parts.database, alice_id)).matches == 0


async def test_a_match_in_play_cannot_be_analysed_by_way_of_an_import(server):
    alice, _ = await seated_pair(server, length=3)
    match_id = await imported(server, alice, BLUNDERS.format(length=3))
    assert await alice.refusal("analyse", match=match_id) == "match_unfinished"


async def test_a_copy_under_other_names_waits_until_the_match_is_over(server, monkeypatch):
    async def analyse_at_once(*_):
        return summarise(("x", "y"), [])

    monkeypatch.setattr("gammond.analysis.jobs.analyse_match", analyse_at_once)
    alice, bob = await seated_pair(server, length=1)
    await play_until(alice, bob, lambda state: state["seq"] > 24)
    await alice.ask("leave")
    original = alice.state["match"]
    text = (await server.http.get(f"/api/v1/matches/{original}.mat")).text
    disguised = text.replace("alice", "x").replace("bob", "y") + "      Wins 1 point\n"
    copy = await imported(server, alice, disguised)

    async def outcome(match_id):
        await alice.ask("analyse", match=match_id)
        return (await alice.expect("notice", topic="analysis", match=match_id))["text"]

    assert (await outcome(copy)).endswith(f"of match {original}, which is not over.")
    assert (await outcome(await imported(server, alice, UNRELATED))).endswith("is ready.")
    await alice.ask("concede", name="bob")
    assert (await outcome(copy)).endswith("is ready.")


async def test_deleting_imports_does_not_renew_the_quota_for_ever(start_server):
    server = await start_server(analysis_quota=1, analyse_here=False)
    alice, statuses = await server.register("alice"), []
    for _ in range(3):
        match_id = await imported(server, alice, BLUNDERS.format(length=3))
        asked = await server.http.post(
            f"/api/v1/matches/{match_id}/analysis", headers=bearer(alice)
        )
        statuses.append(asked.status_code)
        await server.http.delete(f"/api/v1/imports/{match_id}", headers=bearer(alice))
    assert statuses == [202, 202, 429]


@pytest.mark.parametrize("match_id", [7, 10**30])
async def test_an_unknown_match_is_refused(server, match_id):
    alice = await server.register("alice")
    assert await alice.refusal("analyse", match=match_id) == "no_such_match"
    assert (await server.http.get(f"/api/v1/matches/{match_id}/analysis")).status_code == 404


async def test_the_quota_holds_against_requests_sent_together(start_server):
    server = await start_server(analysis_quota=2, analyse_here=False)
    alice, bob = await two_players(server)
    urls = [f"/api/v1/matches/{await finished_match(alice, bob, 0)}/analysis" for _ in range(4)]

    async def statuses(client):
        sent = (server.http.post(url, headers=bearer(client)) for url in urls)
        return sorted(response.status_code for response in await asyncio.gather(*sent))

    assert await statuses(alice) == [202, 202, 429, 429]
    assert await statuses(alice) == [202, 202, 429, 429]
    assert await statuses(bob) == [202] * 4


async def test_a_match_longer_than_the_engine_knows_is_refused_at_once(server):
    alice, _ = await seated_pair(server, length=27)
    await alice.ask("leave")
    await alice.ask("concede", name="bob")
    assert await alice.refusal("analyse", match=alice.state["match"]) == "cannot_judge"


async def test_a_server_without_the_engine_says_why(start_server, monkeypatch):
    monkeypatch.setattr(requests, "unavailable_reason", lambda: "this processor lacks AVX2")
    server = await start_server()
    alice, bob = await two_players(server)
    url = f"/api/v1/matches/{await finished_match(alice, bob, 0)}/analysis"
    refused = await server.http.post(url, headers=bearer(alice))
    assert refused.status_code == 503
    assert "lacks AVX2" in refused.json()["message"]
