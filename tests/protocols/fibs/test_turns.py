"""Rolls and plays, as both seats and a watcher hear them."""

import pytest

from gammond.rules.game import Cube, Phase

START = "0:-2:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:0:2:0"
CLOSED_BOARD = dict.fromkeys(range(1, 7), 2)


async def test_a_match_opens_and_both_take_a_turn(stage):
    await stage.enter("alice", "bob", "carol")
    await stage.play(f"""
        carol > watch alice
        carol < You're now watching alice.
        carol < alice is not doing anything interesting.
        alice < carol is watching you.
        alice > invite bob 5
        alice < ** You invited bob to a 5 point match.
        bob   < alice wants to play a 5 point match with you.
        bob   < Type 'join alice' to accept.
        dice 2-2 3-1 6-4
        bob   > join alice
        bob   < ** You are now playing a 5 point match with alice
        bob   < Starting a new game with alice.
        bob   < You rolled 2, alice rolled 2
        bob   < You rolled 1, alice rolled 3
        bob   < alice makes the first move.
        bob   < board:You:alice:5:0:0:{START}:1:0:0:3:1:1:1:1:0:-1:1:25:0:0:0:0:0:0:0:0:0
        alice < ** Player bob has joined you for a 5 point match.
        alice < Starting a new game with bob.
        alice < You rolled 2, bob rolled 2
        alice < You rolled 3, bob rolled 1
        alice < It's your turn to move.
        alice < board:You:bob:5:0:0:{START}:1:3:1:0:0:1:1:1:0:1:-1:0:25:0:0:0:0:2:0:0:0
        carol < Starting a new game with bob.
        carol < alice rolled 2, bob rolled 2
        carol < alice rolled 3, bob rolled 1
        carol < alice makes the first move.
        carol < board:alice:bob:5:0:0:{START}:1:3:1:0:0:1:1:1:0:1:-1:0:25:0:0:0:0:2:0:0:0
        alice > m 8-5 6-5
        bob carol < alice moves 8-5 6-5 .
        alice bob carol < BOARD
        bob   < It's your turn. Please roll or double
        bob   > roll
        bob   < You roll 6 and 4.
        bob   < BOARD
        bob   < Please move 2 pieces.
        alice carol < bob rolls 6 and 4.
        bob   > 1 7 7 11
        alice carol < bob moves 1-7 7-11 .
        alice bob carol < BOARD
        alice < It's your turn. Please roll or double
        carol > pip
        carol < Pipcounts: alice 163   bob 157
        bob   > pip
        bob   < Pipcounts: bob 157   alice 163
    """)


async def test_autoboard_and_moreboards_choose_the_boards(stage):
    await stage.start()
    await stage.play("""
        alice > toggle autoboard
        alice < ** The board won't be refreshed after every move.
        carol > toggle moreboards
        carol < ** Will send rawboards after rolling.
        dice 6-4 2-1
        alice > 8/5 6/5
        alice < Done.
        bob carol < alice moves 8-5 6-5 .
        bob carol < BOARD
        bob   < It's your turn. Please roll or double
        bob   > r
        bob   < You roll 6 and 4.
        alice carol < bob rolls 6 and 4.
        bob carol < BOARD
        bob   < Please move 2 pieces.
        bob   > 24/14
        alice carol < bob moves 1-7 7-11 .
        bob carol < BOARD
        alice < It's your turn to roll or double.
        alice > r
        alice < You roll 2 and 1.
        alice < Please move 2 pieces.
        bob carol < alice rolls 2 and 1.
        carol < BOARD
    """)


async def test_a_blocked_roll_is_passed_without_a_board(stage):
    await stage.start()
    stage.arrange({25: 1, 6: 5}, CLOSED_BOARD)
    await stage.play("""
        dice 6-2
        alice > roll
        alice < You roll 6 and 2.
        alice < You can't move.
        bob carol < alice rolls 6 and 2.
        bob carol < alice can't move.
        bob   < It's your turn to roll or double.
    """)


async def test_the_server_rolls_for_a_player_who_will_not_double(stage):
    await stage.start()
    await stage.play("""
        bob   > toggle autoroll
        bob   < ** You won't be asked if you want to double.
        dice 5-5
        alice > 8/5 6/5
        bob carol < alice moves 8-5 6-5 .
        alice bob carol < BOARD
        alice carol < bob rolls 5 and 5.
        bob   < You roll 5 and 5.
        bob   < BOARD
        bob   < Please move 4 pieces.
    """)


@pytest.mark.parametrize(
    ("toggle", "checkers", "line"),
    [
        ("automove", {6: 1, 2: 5}, "The only possible move is 6-off 2-off ."),
        ("greedy", {6: 4, 2: 5}, "Bearing off: 6 o 2 o"),
    ],
)
async def test_the_server_plays_when_asked_to(stage, toggle, checkers, line):
    await stage.start()
    await stage.clients["alice"].ask(f"toggle {toggle}")
    # With bob's point on her 4, alice's 6 cannot be played as 6/4/off.
    stage.arrange(checkers, {21: 2} if toggle == "automove" else {3: 5})
    await stage.play(f"""
        dice 6-2
        alice > roll
        alice < You roll 6 and 2.
        alice < {line}
        bob carol < alice rolls 6 and 2.
        bob carol < alice moves 6-off 2-off .
        alice bob carol < BOARD
        bob   < It's your turn. Please roll or double
    """)


async def test_off_bears_off_with_every_die_or_says_why_not(stage):
    await stage.start()
    await stage.play("""
        alice > off
        alice < ** 'off' needs a race in which every die bears a checker off. Type your move.
    """)
    stage.arrange({5: 2, 2: 1}, {3: 5}, phase=Phase.MOVE, dice=(6, 2), steps_due=2)
    await stage.play("""
        alice > off
        bob carol < alice moves 5-off 2-off .
        alice bob carol < BOARD
        bob   < It's your turn. Please roll or double
    """)


async def test_commands_out_of_turn_get_their_reasons(stage):
    await stage.start()
    await stage.play("""
        alice > roll
        alice < ** You did already roll the dice.
        alice > double
        alice < ** You can only double before you roll the dice.
        alice > accept
        alice < ** bob didn't double or resign.
        bob   > roll
        bob   < ** It's not your turn to roll the dice.
        bob   > m 1-2 1-4
        bob   < ** It's not your turn to move.
        bob   > double
        bob   < ** Please wait until alice has moved.
        carol > roll
        carol < ** You're not playing.
        carol > reject
        carol < ** You're not playing, so you can't give up.
        carol > leave
        carol < ** Error: No one to leave.
    """)
    stage.arrange(cube=Cube(2, owner=1))
    await stage.play("""
        alice > 8/5 6/5
        alice < ** You have to roll the dice before moving.
        alice > double
        alice < ** It's not your turn to double.
    """)
    stage.arrange(crawford=True)
    await stage.play("""
        bob   > double
        bob   < ** The Crawford rule doesn't allow you to double.
    """)


async def test_a_bad_play_is_refused_in_the_numbers_that_were_typed(stage):
    await stage.start(opening=(1, 5))
    await stage.play("""
        bob > m 12-17 foo-3
        bob < ** second move: legal words are 'bar', 'home', 'off', 'b', 'h' and 'o'.
        bob > m 12-17 99
        bob < ** Cannot read '99' as a move; write moves like 8/5 6/5 or bar/22.
        bob > m
        bob < ** You must give 2 moves.
        bob > m 12-17
        bob < ** You must give 2 moves.
        bob > m 12-17 1-2 1-2
        bob < ** Please don't give more than 2 moves.
        bob > m 12-17 3-4
        bob < ** You can't move from 3 in your second move.
        bob > 13/8 22/21
        bob < ** You can't move from 22 in your second move.
        bob > m 1-6 1-2
        bob < ** You can't move to 6 in your ... move.
        bob > m 1-4 1-2
        bob < ** You can't move 3 points in your first move.
        bob > m 19-20 20-off
        bob < ** You can't move home in your second move.
    """)
    stage.arrange({25: 1, 6: 5}, {6: 5}, phase=Phase.MOVE, dice=(2, 1), steps_due=2)
    await stage.play("""
        alice > 6-4 6-5
        alice < ** You have to remove pieces from the bar in your first move.
    """)
    stage.arrange({6: 2, 3: 2}, {6: 5}, phase=Phase.MOVE, dice=(5, 1), steps_due=2)
    await stage.play("""
        alice > 3-off 6-5
        alice < ** You can't remove this piece in your first move.
    """)


@pytest.mark.parametrize(
    "typed",
    [
        "move bar-22 22-18",
        "M B 22 22 18",
        "bar 22 22 - 18",
        "25-22 22 -18",
        "b/22/18",
        "22/18, bar/22",
        "bar/21*/18",
    ],
)
async def test_a_play_may_be_typed_in_many_ways(stage, typed):
    await stage.start()
    stage.arrange({25: 1, 6: 5}, {6: 5, 4: 1}, phase=Phase.MOVE, dice=(4, 3), steps_due=2)
    await stage.clients["alice"].ask(typed)
    steps = "bar-21 21-18" if "*" in typed else "bar-22 22-18"
    assert (await stage.clients["bob"].lines())[0] == f"alice moves {steps} ."


async def test_joined_steps_that_could_hit_list_both_ways(stage):
    await stage.start()
    stage.arrange({13: 1}, {6: 5, 15: 1}, phase=Phase.MOVE, dice=(4, 3), steps_due=2)
    await stage.play("""
        alice > 13/6
        alice < ** That can be played in two ways: 13/9/6 or 13/10*/6.
        alice > moves
        alice < Your plays with 4 and 3:
        alice <   m 13-10 10-6                    13/10*/6
        alice <   m 13-9 9-6                      13/9/6
    """)


async def test_pip_counts_need_both_players_consent(stage):
    await stage.start()
    await stage.play("""
        bob   > toggle allowpip
        bob   < ** You don't allow the use of the server's 'pip' command.
        bob   > pip
        bob   < ** Type 'toggle allowpip' first.
        alice > pip
        alice < ** bob doesn't allow this. Ask bob to 'toggle allowpip'
        carol > pip
        carol < ** The players don't allow pipcounts.
    """)


async def test_a_bot_that_asks_for_the_board_and_acts_twice_changes_nothing(stage):
    await stage.start()
    stage.arrange()
    await stage.play("""
        dice 3-1
        alice > roll
        alice < You roll 3 and 1.
        alice < BOARD
        alice < Please move 2 pieces.
        bob carol < alice rolls 3 and 1.
        alice > board
        alice < board:You:bob:...:1:3:1:0:0:1:1:1:0:1:-1:0:25:0:0:0:0:2:0:0:0
        alice > move 8-5 6-5
        bob carol < alice moves 8-5 6-5 .
        alice bob carol < BOARD
        bob   < It's your turn. Please roll or double
        alice > move 8-5 6-5
        alice < ** It's not your turn to move.
    """)
