"""Traded rating is listed, and marking an account undoes it."""

import pytest

from gammond.rules.rating import CORRESPONDENCE_POOL
from gammond.store.accounts import find_account
from gammond.store.ratings import rating_in_pool
from tests.support import console, correspondence, text_client
from tests.support.databases import execute, problems_in
from tests.support.json_play import resign_game, start_match
from tests.support.pages import get, words
from tests.support.short_matches import finished_match
from tests.support.staff import appoint, audit_trail, operator
from tests.support.stored_matches import add_player, add_recent_win
from tests.support.tournaments import Cup


async def ratings(server, *names):
    accounts = [await find_account(server.parts.database, name) for name in names]
    return [(round(each.rating, 6), each.experience) for each in accounts]


async def test_29_throwaway_accounts_are_listed_at_once_and_undone_in_one_action(
    server_on_each_database,
):
    server = server_on_each_database
    database, url = server.parts.database, server.parts.settings.database_url
    mod, cheat = await appoint(server, "mod", "moderator"), await server.register("cheat")
    account, names = await find_account(database, "cheat"), [f"feeder{n}" for n in range(29)]
    for name in names:
        await add_recent_win(database, account, await add_player(database, name))
    lifted = await ratings(server, "cheat", *names)
    assert lifted[0][0] > 1800

    (ring,) = (await mod.ask("suspects"))["trades"]
    assert (ring["winner"], ring["losers"], ring["given_away"]) == ("cheat", sorted(names), 29)
    assert ring["points"] == pytest.approx(lifted[0][0] - 1500)
    assert "cheat gains from 29 accounts" in words(
        await console.page(server, mod, "/admin/fair-play")
    )

    for _ in range(2):
        assert await console.submit(server, mod, "mark", name="cheat", reason="a ring") == "ok"
        assert set(await ratings(server, "cheat", *names)) == {(1500, 0)}
        assert server.session_of("cheat").account.rating == pytest.approx(1500)
        assert await mod.refusal("mark", name="cheat") == "already_marked"
        listed = await mod.ask("suspects")
        assert (listed["trades"], listed["marked"][0]["name"]) == ([], "cheat")
        assert "Unmark cheat" in await console.page(server, mod, "/admin/fair-play?name=cheat")
        assert await problems_in(url) == []

        assert (await mod.ask("unmark", name="cheat"))["matches"] == 29
        assert await ratings(server, "cheat", *names) == lifted
    assert (await cheat.expect("notice", topic="moderation"))["text"].endswith("Reason: a ring")
    assert await mod.refusal("unmark", name="cheat") == "no_sanction"
    assert (await audit_trail(server))[1:3] == [
        ("mod", "mark", "cheat"),
        ("mod", "unmark", "cheat"),
    ]
    assert await problems_in(url) == []
    await execute(url, "UPDATE rating_changes SET reason = 'refunded' WHERE step = 4")
    assert await problems_in(url)


async def test_refunds_cover_every_pool_and_only_recent_wins_and_go_with_voiding(server):
    database = server.parts.database
    alice, _ = await server.register("alice"), await server.register("cheat")
    victim, cheat = [await find_account(database, name) for name in ("alice", "cheat")]
    await add_recent_win(database, cheat, victim, days_ago=91)
    await add_recent_win(database, victim, cheat)
    before = await ratings(server, "alice", "cheat")
    refunded = await add_recent_win(database, cheat, victim)
    await operator(server, "void", match=await add_recent_win(database, cheat, victim))
    await correspondence.start(server, "alice", "cheat")
    await alice.ask("concede", match=refunded + 2)
    by_post = await rating_in_pool(database, victim.id, CORRESPONDENCE_POOL)

    assert (await operator(server, "mark", name="cheat")).data == {"matches": 2}
    assert await ratings(server, "alice", "cheat") == before
    assert await rating_in_pool(database, victim.id, CORRESPONDENCE_POOL) == pytest.approx(1500)

    await operator(server, "void", match=refunded)
    assert (await operator(server, "unmark", name="cheat")).data == {"matches": 1}
    assert await ratings(server, "alice", "cheat") == before
    assert await rating_in_pool(database, victim.id, CORRESPONDENCE_POOL) == pytest.approx(by_post)
    assert by_post < 1500
    assert await problems_in(server.parts.settings.database_url) == []


async def test_a_match_under_way_is_refunded_when_the_marked_player_wins_it(server):
    alice, cheat = await server.register("alice"), await server.register("cheat")
    await start_match(alice, cheat, length=1)
    await operator(server, "mark", name="cheat")
    await resign_game(alice, cheat)

    for _ in range(2):
        await server.parts.staff.refund_late_wins()

    assert "You get back 9.98" in (await alice.expect("notice", topic="moderation"))["text"]
    assert await ratings(server, "alice", "cheat") == [(1500, 0)] * 2
    assert [action for _, action, _ in await audit_trail(server)] == ["mark", "refund"]


async def test_a_marked_account_starts_no_rated_match_by_any_road(server):
    alice, cheat = await server.register("alice"), await server.register("cheat")
    slow = {"length": 3, "correspondence": True}
    entered = await Cup.set_up(server, alice, alice, cheat, terms={"length": 1, "rated": True})
    await cheat.ask("invite", name="alice", **slow)
    await alice.ask("invite", name="cheat", **slow | {"length": 9})
    await cheat.ask("invite", name="alice", length=5)
    own, other = [await p.ask("seek", **slow | {"length": n}) for p, n in ((cheat, 5), (alice, 7))]

    await operator(server, "mark", name="cheat")

    assert await alice.refusal("join", name="cheat", correspondence=True) == "marked"
    assert await cheat.refusal("join", name="alice", correspondence=True) == "marked"
    assert await alice.refusal("join", name="cheat", correspondence=False) == "marked"
    assert await alice.refusal("accept_offer", offer=own["offer"]["id"]) == "no_such_offer"
    assert await cheat.refusal("accept_offer", offer=other["offer"]["id"]) == "marked"
    assert await cheat.refusal("seek", length=1, rated=True) == "marked"
    assert await cheat.refusal("invite", name="alice", length=1, rated=True) == "marked"
    assert await alice.refusal("invite", name="cheat", length=1, rated=True) == "marked"
    later = await Cup.set_up(server, alice, terms={"length": 1, "rated": True})
    assert await later.post("entries", cheat) == "marked"

    assert await entered.post("start") == "ok"
    await alice.ask("concede", match=(await alice.expect("table", how="started"))["match"])
    await entered.finished()
    await cheat.expect("table", how="started")
    await finished_match(alice, cheat, turns=0)
    assert await ratings(server, "alice", "cheat") == [(1500, 0)] * 2
    assert await problems_in(server.parts.settings.database_url) == []


async def test_a_moderator_judges_a_pair_over_telnet_but_sees_nothing_about_staff(server):
    database = server.parts.database
    mod = await text_client.register(server, "mod")
    await operator(server, "grant", name="mod", role="moderator")
    for winner, role in (("buyer", "player"), ("boss", "administrator")):
        names = {winner: role, f"{winner}_friend": "player"}
        pair = [
            await add_player(database, n, role=r, last_address="203.0.113.9")
            for n, r in names.items()
        ]
        for _ in range(3):
            await add_recent_win(database, *pair)

    listed = "\n".join(await mod.ask("suspects"))

    assert "from buyer_friend. Won 3, lost 0. Given away: 3. At the same address: 1." in listed
    assert "boss" not in listed
    assert "203.0" not in listed
    assert "boss gained" in (await operator(server, "suspects")).text
    assert "takes an administrator" in "".join(await mod.ask("fairplay boss"))
    assert '/players/buyer"' in await get(server, "/players")
    assert "** buyer is marked. Wins taken back: 3." in await mod.ask("mark buyer bought wins")
    assert '/players/buyer"' not in await get(server, "/players")
