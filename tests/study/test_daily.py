from gammond.formats.notation import format_play
from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.plays import distinct_plays
from gammond.rules.terms import Terms
from gammond.study import daily
from gammond.study.problems import Problem
from tests.support.engine import needs_engine
from tests.support.practice import blunders, import_blunders, store_analysis
from tests.support.random_matches import random_match
from tests.support.staff import bearer
from tests.support.stored_matches import add_match, add_player

pytestmark = needs_engine

URL = "/api/v1/daily"


async def test_a_new_server_takes_a_bot_game_and_never_a_private_import(start_server):
    server = await start_server(analyse_here=False)
    alice, bob = await server.register("alice"), await server.register("bob")
    await import_blunders(server, "bob")
    await server.http.get("/api/v1/practice/next", headers=bearer(bob))
    asked = (await server.http.get(URL)).json()
    assert (asked["verdict"], asked["answers"], asked["answered"]) == (None, [], 0)
    assert asked["xgid"] not in [decision.xgid for decision in blunders()[1].decisions]

    problem = Problem.of(asked["xgid"])
    position = problem.game.position(problem.seat)
    play = format_play(position, next(iter(distinct_plays(position, problem.game.dice))))
    first = (await server.http.post(URL, json={"notation": play}, headers=bearer(alice))).json()
    assert (first["xgid"], first["match"]) == (asked["xgid"], None)
    assert (await server.http.get(URL, headers=bearer(bob))).json() == asked | {"answered": 1}


async def test_an_error_of_a_public_match_is_asked_once(database_url, start_server, monkeypatch):
    server = await start_server(database_url=database_url, analyse_here=False)
    database = server.parts.database
    clients = [await server.register(name) for name in ("alice", "bob", "eve")]
    alice, bob = server.session_of("alice"), server.session_of("bob")
    log = blunders()[0]
    entries = [*log.entries, Entry(actions.Forfeit(1, Ending.CONCEDED))]
    match_id = await add_match(database, alice, bob, MatchLog(log.players, log.terms, entries))
    await store_analysis(database, match_id, alice.id)
    await server.http.get("/api/v1/users/bob/insights")
    error = next(each for each in blunders()[1].decisions if each.chosen == "8/2 6/5")
    monkeypatch.setattr(daily, "_LEAST_COST", error.loss - 0.001)
    monkeypatch.setattr(daily, "_MOST_COST", error.loss + 0.001)

    async def answer(client, notation, **more):
        body = {"notation": notation, **more}
        return (await server.http.post(URL, json=body, headers=bearer(client))).json()

    assert (await server.http.get(URL)).json()["match"] is None
    wrong = await answer(clients[0], "8/2 6/5")
    assert (wrong["verdict"]["loss"], wrong["match"]) == (error.loss, match_id)
    assert await answer(clients[0], "13/7 8/7") == wrong
    await answer(clients[1], "13/7 8/7")
    last = await answer(clients[2], "8/7 13/7")
    counts = [(each["answer"], each["players"]) for each in last["answers"]]
    assert counts == [("13/7 8/7", 2), ("8/2 6/5", 1)]

    monkeypatch.setattr(daily, "today", lambda: "2999-01-01")
    assert (await answer(clients[0], "13/7 8/7", day=last["day"]))["code"] == "day_over"
    assert (await server.http.get(URL)).json()["xgid"] != error.xgid


async def test_a_finished_match_serves_before_anyone_has_analysed_it(server):
    database = server.parts.database
    players = await add_player(database, "alice"), await add_player(database, "bob")
    match_id = await add_match(database, *players, random_match(1, Terms(5)))
    assert (await server.parts.services.coaching.daily.standing(None)).problem.match_id == match_id
