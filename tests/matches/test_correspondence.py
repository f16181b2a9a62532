"""Matches that go on with nobody logged in."""

import asyncio
from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from gammond.engine.skills import ROSTER
from gammond.matches import correspondence
from gammond.rules.terms import DAY, HOUR
from gammond.store.checkpoints import load_recent_play
from gammond.store.tables.correspondence import checkpoints
from tests.support.correspondence import listed, mover_first, start, take_turn, wait
from tests.support.databases import execute, problems
from tests.support.interruptions import restarted
from tests.support.json_play import start_match
from tests.support.server import PASSWORD, run_command, spawned
from tests.support.staff import operator


async def pair(server):
    return await server.register("alice"), await server.register("bob")


async def seconds_left(client, match_id):
    deadline = datetime.fromisoformat((await listed(client, match_id))["deadline"])
    return pytest.approx((deadline - datetime.now(UTC)).total_seconds(), abs=60)


async def test_a_whole_match_asks_only_for_real_decisions(server_on_each_database):
    server = server_on_each_database
    alice, bob = await pair(server)
    match = await start(server, length=2)
    while await listed(alice, match):
        mover, _ = await mover_first(match, alice, bob)
        state = await take_turn(mover, match)
        seat = state["turn"]
        if state["phase"] == "move":
            assert len(state["plays"]) > 1
        else:
            assert "double" in state["allowed"][seat]
            assert state["score"][seat] == 0
        if state["seq"] % 10 == 0:
            await server.parts.in_each("tables", "drop_idle", 0)

    last = await bob.until(lambda: next((m for m in bob.heard if m.get("ratings")), None))
    assert sorted(each["after"] > 1500 for each in last["ratings"]) == [False, True]
    assert (await bob.ask("whois", name="alice"))["rating"] == 1500
    assert await problems(server) == []


async def test_it_takes_no_seat_and_outlasts_logouts_and_restarts(start_server):
    server = await start_server(hold_seconds=0.01)
    alice, bob = await pair(server)
    first, second = await start(server), await start(server)
    live = await start_match(alice, bob)
    await alice.ask("leave", match=first)
    await take_turn((await mover_first(first, alice, bob))[0], first)
    before = (await alice.ask("inbox"))["matches"]
    await bob.drop()

    server = await restarted(server, start_server)
    alice = await server.login("alice")
    after = (await alice.ask("inbox"))["matches"]
    assert {each["match"] for each in after} == {first, second}
    assert [m | {"deadline": 0} for m in after] == [m | {"deadline": 0} for m in before]
    assert len(alice.welcome["saved"]) == 1
    assert alice.welcome["saved"][0]["match"] not in (first, second), live
    assert (await alice.ask("state", match=first))["state"]["saved"] is None
    assert await problems(server) == []


async def test_the_flag_falls_with_the_match_in_nobodys_memory(server_on_each_database):
    server = server_on_each_database
    alice, bob = await pair(server)
    match = await start(server)
    await wait(server, DAY + HOUR / 2)
    slow, other = await mover_first(match, alice, bob)
    assert await seconds_left(slow, match) == HOUR / 2
    await take_turn(slow, match)
    await take_turn(other, match)
    assert await seconds_left(slow, match) == DAY + HOUR / 2

    await server.parts.in_each("tables", "drop_idle", 0)
    await wait(server, DAY + HOUR / 4)
    assert await listed(slow, match)
    await wait(server, HOUR / 4)

    await other.until(lambda: other.state["outcome"])
    assert other.state["outcome"] == {"winner": other.seat, "ending": "timeout"}
    assert (await other.ask("whois", name=slow.name))["completion_rate"] == 1
    assert await listed(slow, match) is None
    assert await problems(server) == []


async def test_a_holiday_stops_the_clock_and_is_counted(server_on_each_database):
    server = server_on_each_database
    alice, bob = await pair(server)
    match = await start(server)
    away, other = await mover_first(match, alice, bob)
    await wait(server, HOUR)
    until = (await away.ask("holiday", days=10))["until"]
    assert (await other.expect("holiday", name=away.name))["until"] == until
    shown = (await listed(other, match))["holidays"][away.seat]  # perhaps by another host's clock
    assert abs(datetime.fromisoformat(shown) - datetime.fromisoformat(until)).total_seconds() < 60
    assert await seconds_left(other, match) == 11 * DAY

    await wait(server, 4 * DAY)
    clock = (await other.ask("state", match=match))["state"]["clocks"][away.seat]
    assert clock["delay_ms"] / 1000 == pytest.approx(DAY - HOUR, abs=60)
    assert (await away.ask("holiday", days=0))["seconds_left"] == pytest.approx(17 * DAY, abs=60)
    await other.expect("holiday", until=None)
    assert await seconds_left(other, match) == DAY

    assert await away.refusal("holiday", days=22) == "bad_holiday"
    await away.ask("holiday", days=21)
    await wait(server, 17 * DAY + HOUR)
    await other.expect("holiday", until=None)
    assert await seconds_left(other, match) == DAY - HOUR
    assert await away.refusal("holiday", days=1) == "no_holiday_left"
    assert await problems(server) == []
    await wait(server, DAY)
    assert await listed(other, match) is None


async def test_the_limit_holds_when_matches_start_together(server, monkeypatch):
    monkeypatch.setattr(correspondence, "MOST_MATCHES", 3)
    alice = await server.register("alice")
    others = [await server.register(name) for name in ("bob", "carol", "dave", "erin", "frank")]
    for other in others:
        await alice.ask("invite", name=other.name, length=1, correspondence=True)
    joins = (other.ask("join", name="alice", correspondence=True) for other in others)
    begun = await asyncio.gather(*joins, return_exceptions=True)
    refused = [str(each) for each in begun if isinstance(each, Exception)]
    assert refused == ["too_many_matches: alice already has 3 correspondence matches."] * 2

    await alice.ask("concede", match=(await alice.ask("inbox"))["matches"][0]["match"])
    await start(server)


@pytest.mark.both_arrangements
async def test_opening_shows_what_was_missed_and_others_only_watch(server):
    alice, bob = await pair(server)
    carol = await server.register("carol")
    match = await start(server)
    first, second = await mover_first(match, alice, bob)
    await take_turn(first, match)
    await take_turn(second, match)
    await server.parts.in_each("tables", "drop_idle", 0)

    await first.ask("open", match=match)
    events = (await first.expect("table", how="opened"))["events"]
    assert [(each["kind"], each["seat"]) for each in events[:3]] == [
        ("roll", second.seat),
        ("move", second.seat),
        ("roll", first.seat),
    ]

    assert await carol.refusal("state", match=match) == "not_playing"
    assert [each["match"] for each in (await carol.ask("correspondence"))["matches"]] == [match]
    await carol.ask("watch", match=match)
    assert not (await carol.expect("table", how="watching"))["playing"]
    assert await carol.refusal("resign", match=match) == "not_playing"
    state = await take_turn((await mover_first(match, alice, bob))[0], match)
    assert "plays" not in (await carol.expect("update"))["state"]
    assert await first.refusal("roll", match=match, seq=state["seq"]) == "stale"
    await carol.ask("unwatch")
    assert await carol.refusal("open", match=2**70) == "no_such_match"


async def test_a_result_moves_its_own_rating_and_can_be_voided(server_on_each_database):
    server = server_on_each_database
    alice, bob = await pair(server)
    matches = [await start(server) for _ in range(3)]
    for match, loser in zip(matches, (bob, alice, bob), strict=True):
        await loser.ask("concede", match=match)
    await operator(server, "void", match=matches[1])

    async def get(path):
        return (await server.http.get(path)).raise_for_status()

    user = (await get("/api/v1/users/alice")).json()
    (rated,) = user["other_ratings"]
    assert (user["rating"], rated["wins"], rated["losses"], rated["experience"]) == (1500, 2, 0, 2)
    top = (await get("/api/v1/leaderboard?pool=correspondence&limit=1")).json()
    assert top["players"][0]["rating"] == rated["rating"] > 1515
    rest = await get(f"/api/v1/leaderboard?pool=correspondence&cursor={top['next']}")
    assert [each["name"] for each in rest.json()["players"]] == ["bob"]
    assert (await get("/api/v1/leaderboard")).json()["players"] == []
    for pool, changes in (("live", 0), ("correspondence", 4)):
        history = await get(f"/api/v1/users/alice/ratings?pool={pool}")
        assert len(history.json()["changes"]) == changes
    for page in ("/players?pool=correspondence", "/players/alice"):
        assert f"{rated['rating']:.0f}" in (await get(page)).text
    assert (await get(f"/api/v1/matches/{matches[0]}")).json()["terms"]["correspondence"]
    assert "correspondence" in (await get(f"/matches/{matches[0]}")).text
    assert (await alice.ask("export_account"))["data"]["ratings"] == [rated]
    assert await problems(server) == []


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("DELETE FROM turns", "it has no deadline"),
        ("UPDATE turns SET due_ms = due_ms + 1", "the time left"),
        ("UPDATE turns SET awaited_id = 3 - awaited_id", "the player awaited"),
        ("UPDATE turns SET glance = '[]'", "the board that lists show"),
        ("UPDATE ratings SET rating = 1600", "the correspondence rating is stored as"),
        ("UPDATE ratings SET wins = 5", "other wins and losses"),
        ("DELETE FROM ratings", "the correspondence rating is missing"),
    ],
)
async def test_the_check_finds_damage(server, sqlite_url, damage, complaint):
    alice, _ = await pair(server)
    await alice.ask("concede", match=await start(server))
    await start(server)
    await execute(sqlite_url, damage)
    assert complaint in (await problems(server))[0]


async def test_deleting_an_account_concedes_even_on_holiday(server):
    alice, bob = await pair(server)
    await start(server)
    await alice.ask("holiday", days=3)
    await alice.ask("delete_account", password=PASSWORD)
    assert (await bob.expect("update"))["state"]["outcome"] == {"winner": 1, "ending": "conceded"}
    assert await problems(server) == []


async def test_the_server_plays_out_the_bear_off_for_who_asks(server):
    alice, bob = await pair(server)
    await alice.ask("preferences", set={"autobearoff": True})
    match = await start(server)
    while await listed(alice, match):
        state = await take_turn((await mover_first(match, alice, bob))[0], match)
        own, other = state["board"]
        is_race = max(p for p in range(26) if own[p]) + max(p for p in range(26) if other[p]) < 25
        assert not (state["turn"] == 0 and is_race and not any(own[7:]))


async def test_downtime_after_kill_9_is_charged_to_nobody(start_server, sqlite_url):
    first = await start_server()
    await pair(first)
    match = await start(first)
    await wait(first, HOUR)
    await first.stop()
    async with spawned(database_url=sqlite_url) as second:
        alice = await second.login("alice")
        assert await seconds_left(alice, match) == DAY
        told = (await listed(alice, match))["deadline"]
        await second.kill()
    died = datetime.now(UTC)
    async with spawned(database_url=sqlite_url) as third:
        down = datetime.now(UTC) - died
        moved = (await listed(await third.login("alice"), match))["deadline"]
    credit = datetime.fromisoformat(moved) - datetime.fromisoformat(told)
    assert credit > down / 2


async def test_a_house_bot_answers_also_what_waited_for_a_restart(start_server, database_url):
    first = await start_server(database_url=database_url)
    alice = await first.register("alice")
    bot = await first.parts.login.house_bot(ROSTER[0].name)
    match = await start(first, second=bot.name)
    while (await listed(alice, match))["your_turn"]:
        await take_turn(alice, match)
    await first.stop()

    second = await start_server(database_url=database_url, no_bots=False, engine_workers=1)
    alice = await second.login("alice")
    for _ in range(2):
        while not (await listed(alice, match))["your_turn"]:
            await alice.expect("update")
        await take_turn(alice, match)


async def test_a_match_loaded_from_a_checkpoint_is_the_same(server_on_each_database):
    server = server_on_each_database
    parts, (alice, bob) = server.parts, await pair(server)
    match = await start(server, length=3)
    for loser, winner in ((alice, bob), (alice, bob), (bob, alice)):  # the last is Crawford's
        await wait(server, DAY + 60)
        await loser.ask("resign", match=match)
        await winner.ask("accept", match=match)
    tables = next(each for each in parts.every("tables") if match in each.share)
    for _ in range(12):
        await take_turn((await mover_first(match, alice, bob))[0], match)
        async with tables.borrow(match) as held:
            pass
        await parts.in_each("tables", "drop_idle", 0)
        async with tables.borrow(match) as loaded:
            assert loaded is not held
            assert (loaded.seq, loaded.info, loaded.match) == (held.seq, held.info, held.match)
    assert (await load_recent_play(parts.database, match, 16)).match.crawford_played
    assert await problems(server) == []
    await parts.database.execute(update(checkpoints).values(state={}))
    assert "checkpoint" in (await problems(server))[0]


async def test_it_is_exported_verified_and_analysed_as_any_match(start_server, tmp_path):
    server = await start_server(engine_workers=1)
    alice, bob = await pair(server)
    match = await start(server, length=2)
    await bob.ask("nonce", match=match, nonce="mine")
    for _ in range(2):
        for _ in range(3):
            await take_turn((await mover_first(match, alice, bob))[0], match)
        await alice.ask("resign", match=match)
        await bob.ask("accept", match=match)

    assert "Game 2" in (await server.http.get(f"/api/v1/matches/{match}.mat")).text
    record = tmp_path / "match.json"
    record.write_bytes((await server.http.get(f"/api/v1/matches/{match}")).content)
    assert (await run_command("verify", record))[0] == 0
    await alice.ask("analyse", match=match)
    await alice.expect("notice", topic="analysis")
    assert len((await alice.ask("analyse", match=match))["players"]) == 2


async def test_blinding_ends_and_bars_watching_but_not_playing(server):
    alice, bob, carol = [await server.register(name) for name in ("alice", "bob", "carol")]
    match_id = await start(server)
    for reader in (bob, carol):
        await reader.ask("open", match=match_id)
        await alice.ask("blind", name=reader.name)
    await carol.expect("watch_ended")
    for request in ("open", "watch"):
        assert await carol.refusal(request, match=match_id) == "blinded"
    await bob.ask("open", match=match_id)
    await alice.ask("concede", match=match_id)
    assert await carol.unread("update") == []
    assert await bob.unread("watch_ended") == []


@pytest.mark.both_arrangements
async def test_a_result_is_missed_only_by_whoever_did_not_have_the_match_open(server):
    alice, _bob = await server.register("alice"), await server.register("bob")
    match_id = await start(server)
    await alice.ask("open", match=match_id)
    await alice.ask("concede", match=match_id)
    history = server.parts.services.history
    first, second = (await server.parts.matches.view(match_id)).info.player_ids
    async with asyncio.timeout(30):
        while not await history.unseen_results(second):
            pass
    assert await history.unseen_results(first) == []
