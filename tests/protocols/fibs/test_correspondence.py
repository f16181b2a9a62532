"""Correspondence matches over the text protocol."""

import pytest

from gammond.rules import dice
from tests.support import text_client as text
from tests.support.correspondence import start, take_turn


@pytest.fixture(autouse=True)
def first_seat_begins(monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda seed, index, nonces: (3, 1))


def boards(lines):
    return [line for line in lines if line.startswith("board:")]


async def test_a_client_gets_boards_only_of_the_match_that_it_has_opened(server):
    bob, alice = await server.register("bob"), await text.player(server, "alice")
    first, second = await start(server, "bob", "alice"), await start(server, "bob", "alice")
    await take_turn(bob, first)
    assert await alice.lines() == [
        f"** Correspondence match {first} against bob has begun. To see it, type 'open {first}'.",
        f"** Correspondence match {second} against bob has begun. To see it, type 'open {second}'.",
        f"** Correspondence match {first} against bob waits for you. To see it, type 'open 1'.",
    ]
    assert await alice.ask("board") == ["** You're not playing."]
    _, mine, theirs = await alice.ask("turns")
    assert mine.split() == [str(first), "bob", "0-0/1", "move", "25", "hours"]
    assert theirs.split()[:4] == [str(second), "bob", "0-0/1", "wait"]

    opened = await alice.ask("open")
    assert len(boards(opened)) == 1
    assert any(line.startswith("bob moves ") for line in opened)
    assert opened[-1] == "Please move 2 pieces."
    await take_turn(bob, second)
    assert boards(await alice.lines()) == []
    assert boards(await alice.ask("8/5 6/5"))
    await take_turn(bob, first)
    assert (await alice.lines())[-1] == "Please move 2 pieces."

    assert await alice.ask("leave") == [f"** You close correspondence match {first}."]
    await bob.ask("concede", match=first)
    assert await alice.lines() == [f"** Correspondence match {first} against bob is won, 1-0."]
    assert await alice.ask(f"concede {second}") == [
        f"** Correspondence match {second} against bob is lost, 0-1."
    ]


async def test_a_live_match_takes_over_and_is_not_disturbed(server):
    alice, carol = await text.player(server, "alice"), await text.player(server, "carol")
    bob = await server.register("bob")
    match = await start(server, "bob", "alice")
    await alice.ask(f"open {match}")
    await text.start_match(alice, carol)
    await take_turn(bob, match)
    assert boards(await alice.lines()) == []
    assert await alice.ask("open") == ["** Leave your live match first."]
    assert (await alice.ask("board"))[0].startswith("board:You:carol:")


async def test_holidays_the_bear_off_and_bad_input(server):
    alice = await text.player(server, "alice")
    left, stands = await alice.ask("holiday 7", presence=False)
    assert {left[:14], stands[:14]} == {"** Holiday lef", "** Your corres"}
    assert (await alice.ask("holiday"))[-1].startswith("** You are on holiday until 20")
    assert "** Your holiday is over, and your correspondence clocks run again." in (
        await alice.ask("holiday off")
    )
    assert await alice.ask("holiday 22") == ["** A holiday is 1 to 21 days long."]
    assert await alice.ask("holiday soon") == ["** usage: holiday [DAYS|off]"]
    assert await alice.ask("autobearoff on") == [
        "** The server plays out your correspondence bear-offs."
    ]
    assert await alice.ask("open") == ["** No correspondence match waits for you."]
    assert await alice.ask("open 7") == ["** There is no such match."]
    assert await alice.ask("open ²") == ["** usage: open [MATCH]"]
