"""What particular FIBS clients and bots need."""

import pytest

from gammond.model.accounts import Role
from gammond.protocols.fibs import repeats
from gammond.rules.game import Cube
from tests.support import text_client
from tests.support.server import PASSWORD

CLOSED_BOARD = dict.fromkeys(range(1, 7), 2)


@pytest.mark.parametrize(
    ("program", "answer"), [("ParlorBot", "** The board has not changed."), ("MatchDog", "BOARD")]
)
async def test_only_gammonbot_is_spared_a_second_board(stage, monkeypatch, program, answer):
    monkeypatch.setattr(repeats, "_REPEAT_SECONDS", 600)
    await stage.enter("bob", program=program)
    await stage.start()
    stage.arrange({25: 1, 6: 5}, CLOSED_BOARD, cube=Cube(2, owner=0))
    await stage.play(f"""
        dice 6-2 2-1
        alice > roll
        alice < You roll 6 and 2.
        alice < You can't move.
        bob carol < alice rolls 6 and 2.
        bob carol < alice can't move.
        alice carol < bob rolls 2 and 1.
        bob   < You roll 2 and 1.
        bob   < BOARD
        bob   < Please move 2 pieces.
        bob   > board
        bob   < {answer}
    """)


async def test_gammonbot_gets_the_same_board_after_a_rejection_or_a_wait(stage, monkeypatch):
    monkeypatch.setattr(repeats, "_REPEAT_SECONDS", 600)
    await stage.enter("alice", program="ParlorBot")
    await stage.start()
    await stage.clients["alice"].ask("resign n")
    await stage.clients["bob"].ask("reject")
    await stage.skip()
    await stage.play("""
        alice > board
        alice < BOARD
        alice > board
        alice < ** The board has not changed.
    """)
    monkeypatch.setattr(repeats, "_REPEAT_SECONDS", 0)
    await stage.play("""
        alice > board
        alice < BOARD
    """)


async def test_moreboards_shows_a_blocked_roll_with_no_steps_to_play(stage):
    await stage.start()
    for name in ("alice", "carol"):
        await stage.clients[name].ask("toggle moreboards")
    stage.arrange({25: 1, 6: 5}, CLOSED_BOARD)
    await stage.play("""
        dice 6-2
        alice > roll
        alice < You roll 6 and 2.
        alice < board:You:bob:...:1:6:2:0:0:1:1:1:0:1:-1:0:25:9:3:1:0:0:0:0:0
        alice < You can't move.
        bob carol < alice rolls 6 and 2.
        carol < BOARD
        bob carol < alice can't move.
        bob   < It's your turn to roll or double.
    """)


@pytest.mark.parametrize(("terms", "order"), [("5", "void 1"), ("unlimited", "adjudicate 1 bob")])
async def test_bots_are_told_of_an_ending_that_fibs_lacks(stage, terms, order):
    await stage.enter("dave")
    await stage.start(terms)
    await stage.server.change_account("dave", role=Role.ADMINISTRATOR)
    await stage.clients["dave"].ask(order)
    for name, told in [("alice", True), ("bob", True), ("carol", False)]:
        assert ("** You're not playing." in await stage.clients[name].lines()) is told


async def test_kbackgammon_finds_a_taken_name_at_the_start_of_a_line(server):
    await server.parts.login.register("alice", PASSWORD, "127.0.0.1")
    client = await text_client.connect(server)
    await client.send("guest")
    await client.prompted("> ")
    await client.send("name alice")
    await client.expect("already used")
    assert b"> \r\n** Please use another name. " in client.raw


async def test_a_client_that_repeats_a_short_password_is_sent_away(server):
    client = await text_client.connect(server)
    await client.send("guest", "name alice", "short", "short", "short")
    await client.closed()
    assert client.heard[-1] == "** A password has at least 8 characters."
