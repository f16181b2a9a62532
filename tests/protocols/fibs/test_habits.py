"""What one client gets, and no other."""

import pytest

from gammond.protocols.fibs import repeats
from gammond.rules.game import Cube
from tests.protocols.fibs.stage import news_is_out
from tests.support import text_client

CLOSED_BOARD = dict.fromkeys(range(1, 7), 2)


def fields(lines, name):
    """Of the last `5` line about a user."""
    return [line.split() for line in lines if line.startswith(f"5 {name} ")][-1]


@pytest.mark.parametrize(
    ("program", "board"),
    [("BaldLies_v0.1", "bob < board:You:alice:...:-1:0:0:0:0:1:1:1:0:-1:..."), ("test", "")],
)
async def test_baldlies_gets_a_board_to_act_on_after_a_blocked_roll(stage, program, board):
    await stage.enter("bob", program=program)
    await stage.start()
    stage.arrange({25: 1, 6: 5}, CLOSED_BOARD)
    await stage.play(f"""
        dice 6-2
        alice > roll
        alice < You roll 6 and 2.
        alice < You can't move.
        bob carol < alice rolls 6 and 2.
        bob carol < alice can't move.
        bob   < It's your turn to roll or double.
        {board}
    """)


async def test_baldlies_gets_one_board_when_the_server_rolls_for_it(stage, monkeypatch):
    monkeypatch.setattr(repeats, "_REPEAT_SECONDS", 600)
    await stage.enter("bob", program="BaldLies_v0.1")
    await stage.start()
    stage.arrange(cube=Cube(2, owner=0))
    await stage.clients["alice"].ask("roll")
    await stage.clients["alice"].ask("8/5")
    lines = await stage.clients["bob"].ask("board")
    assert [line.partition(":")[0] for line in lines[2:]] == [
        "You roll 2 and 1.",
        "board",
        "Please move 2 pieces.",
        "** The board has not changed.",
    ]


async def test_baldlies_gets_a_board_after_a_resume_and_a_rejected_resignation(stage):
    await stage.enter("bob", program="BaldLies_v0.1")
    await stage.start()
    alice, bob = stage.clients["alice"], stage.clients["bob"]
    for command in ("8/5 6/5", "leave", "invite bob"):
        await alice.ask(command)
    *_, prompt, board = await bob.ask("join alice")
    assert prompt == "It's your turn to roll or double."
    assert board.startswith("board:You:alice:")
    await alice.ask("resign n")
    assert (await bob.ask("reject"))[-2:] == ["You reject. The game continues.", board]


async def test_matchdog_resumes_between_games_with_the_opening_roll(stage):
    await stage.enter("alice", program="MatchDogServer0.84")
    await stage.start()
    alice, bob = stage.clients["alice"], stage.clients["bob"]
    assert "Starting a new game with bob." in alice.heard
    await alice.ask("resign n")
    await bob.send("accept", "leave")
    await bob.ask("invite alice")
    await alice.lines()
    stage.rolls.append((1, 2))
    assert (await alice.ask("join bob"))[4:-1] == [
        "points for bob: 1",
        "You rolled 1, bob rolled 2",
        "bob makes the first move.",
    ]
    assert "Starting a new game with alice." in await bob.lines()
    assert await alice.ask("board") == ["** The board has been sent."]
    assert (await alice.ask("board"))[0].startswith("board:")

    await bob.send("leave")
    await bob.ask("invite alice")
    await alice.ask("join bob")
    assert (await alice.ask("board"))[0].startswith("board:")  # this time play has sent none


async def test_matchdog_resumes_before_the_roll_that_it_must_play(stage):
    await stage.enter("alice", program="MatchDogServer")
    await stage.start()
    alice, bob = stage.clients["alice"], stage.clients["bob"]
    await bob.send("leave")
    await bob.ask("invite alice")
    before, roll, after, prompt = (await alice.ask("join bob"))[-4:]
    assert [board.split(":")[33:35] for board in (before, after)] == [["0", "0"], ["3", "1"]]
    assert (roll, prompt) == ("You roll 3 and 1.", "Please move 2 pieces.")
    assert await alice.ask("board") == ["** The board has been sent."]


async def test_each_opponent_of_a_bot_sees_their_own_name(start_server):
    server = await start_server(no_bots=False)
    alice, bob, carol = [await text_client.player(server, n) for n in ("alice", "bob", "carol")]
    for client in (alice, bob):
        await carol.ask("who")  # the line that everyone else gets is now cached
        await client.send("invite CasualBot 1")
        await client.expect(f"^5 CasualBot {client.name} ")
    await news_is_out(server)
    for client, opponent in [(alice, "alice"), (bob, "bob"), (carol, "-")]:
        assert fields(await client.lines(presence=True) + client.heard, "CasualBot")[2] == opponent
        assert fields(await client.ask("who CasualBot", presence=True), "CasualBot")[2] == opponent
    await alice.ask("leave")
    assert fields(await alice.ask("who", presence=True), "CasualBot")[2] == "-"


async def test_gibbon_gets_a_host_that_it_does_not_look_up(stage):
    await stage.enter("alice", "bob")
    await stage.enter("carol", program="Gibbon_0.1.0")
    await stage.enter("dave")
    await stage.clients["alice"].ask("toggle ready")
    await stage.skip()
    for name, host in [("bob", "hidden"), ("carol", "localhost"), ("dave", "hidden")]:
        client = stage.clients[name]
        await client.ask("who")
        assert {line.split()[10] for line in client.heard if line.startswith("5 alice ")} == {host}


@pytest.mark.parametrize(("program", "stars"), [("Gibbon_0.1.0", ""), ("test", "** ")])
async def test_gibbon_is_reminded_without_an_error_box(stage, program, stars):
    await stage.start()
    await stage.clients["alice"].ask("leave")
    await stage.clients["bob"].send("bye")
    await stage.clients["bob"].closed()
    alice = await text_client.login(stage.server, "alice", program=program)
    lines = await alice.lines()
    assert f"{stars}Warning: You are already logged in." in lines
    assert f"{stars}Your 5 point match with bob is waiting for you." in lines
    assert all(line.startswith("** ") is bool(stars) for line in lines)


@pytest.mark.parametrize(
    ("name", "delivered", "saved", "stars"),
    [("RepBotNG", ": bob", ": carol", ""), ("alice", ".", ".", "** ")],
)
async def test_repbot_gets_the_receipts_that_it_waits_for(stage, name, delivered, saved, stars):
    await stage.enter(name, "bob", mode="autologin")
    await stage.server.parts.login.register("carol", text_client.PASSWORD, "127.0.0.1")
    await stage.play(f"""
        {name} > version
        {name} < ** Version gammond ...
        {name} > message bob hello
        {name} < Message delivered{delivered}
        bob    < Message from {name}: hello
        {name} > message carol hello
        {name} < Message saved{saved}
        {name} > shout hello
        {name} < {stars}You shout: hello
        bob    < {name} shouts: hello
    """)


@pytest.mark.parametrize("ending", [None, "unwatch", "blind"])
async def test_a_watcher_who_starts_a_match_is_told_that_the_watching_ends(stage, ending):
    await stage.start()
    await stage.enter("dave")
    alice, _, carol, dave = stage.clients.values()
    if ending:
        await (carol.ask("unwatch") if ending == "unwatch" else alice.ask("blind carol"))
    await carol.ask("invite dave 1")
    await dave.ask("join carol")
    told = [] if ending else ["** You stop watching alice."]
    expected = [*told, "** Player dave has joined you for a 1 point match."]
    assert (await carol.lines())[: len(expected)] == expected
