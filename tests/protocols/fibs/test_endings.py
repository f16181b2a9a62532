"""The cube, resignations, and the ends of games and matches."""

from gammond.rules.game import Phase

NEXT_GAME = "Type 'join' if you want to play the next game, type 'leave' if you don't."


async def test_a_double_is_taken(stage):
    await stage.start()
    stage.arrange()
    await stage.play("""
        alice > double
        alice < You double. Please wait for bob to accept or reject.
        bob   < alice doubles. Type 'accept' or 'reject'.
        carol < alice doubles.
        alice > roll
        alice < ** bob hasn't responded to your double yet.
        bob   > beaver
        bob   < ** The terms allow no further instant redouble.
        dice 6-5
        bob   > accept
        bob   < You accept the double. The cube shows 2.
        alice < bob accepts the double. The cube shows 2.
        carol < bob accepts the double.
        alice < You roll 6 and 5.
        alice < BOARD
        alice < Please move 2 pieces.
        bob carol < alice rolls 6 and 5.
    """)


async def test_a_double_is_dropped_and_the_next_game_needs_both(stage):
    await stage.start()
    stage.arrange()
    await stage.clients["alice"].ask("double")
    await stage.skip()
    await stage.play(f"""
        bob   > reject
        bob   < You give up. alice wins 1 point.
        alice < bob gives up. You win 1 point.
        carol < bob gives up. alice wins 1 point.
        alice carol < score in 5 point match: alice-1 bob-0
        bob   < score in 5 point match: bob-0 alice-1
        alice bob < {NEXT_GAME}
        bob   > Join
        bob   < ** Please wait for alice to join too.
        bob   > Join
        bob   < ** Please wait for alice to join too.
        dice 1-4
        alice > join
        alice carol < Starting a new game with bob.
        bob   < Starting a new game with alice.
        alice < You rolled 1, bob rolled 4
        bob   < You rolled 4, alice rolled 1
        carol < alice rolled 1, bob rolled 4
        alice carol < bob makes the first move.
        bob   < It's your turn to move.
        alice carol < board:...:1:25:0:0:0:0:0:0:0:0:0
        bob   < board:...:-1:0:25:0:0:0:0:2:0:0:0
        alice > Join
        alice < ** Error: Join who?
    """)


async def test_beavers_raccoons_and_otters(stage):
    await stage.start("unlimited otters")
    stage.arrange()
    await stage.clients["alice"].ask("double")
    await stage.skip()
    await stage.play("""
        bob   > raccoon
        bob   < ** That is the name of the second redouble only. Type 'redouble'.
        bob   > beaver
        bob   < You redouble to 4. Please wait for alice to accept or reject.
        alice < bob redoubles to 4. Type 'accept' or 'reject'.
        carol < bob redoubles to 4.
        alice > raccoon
        alice < You redouble to 8. Please wait for bob to accept or reject.
        bob   < alice redoubles to 8. Type 'accept' or 'reject'.
        carol < alice redoubles to 8.
        bob   > otter
        bob   < You redouble to 16. Please wait for alice to accept or reject.
        alice < bob redoubles to 16. Type 'accept' or 'reject'.
        carol < bob redoubles to 16.
        alice > redouble
        alice < ** The terms allow no further instant redouble.
        alice > reject
        alice < You give up. bob wins 8 points.
        bob   < alice gives up. You win 8 points.
        carol < alice gives up. bob wins 8 points.
        alice carol < score in unlimited match: alice-0 bob-8
        bob   < score in unlimited match: bob-8 alice-0
        alice bob < Type 'join' if...
    """)


async def test_a_resignation_is_rejected_and_another_accepted(stage):
    await stage.start()
    await stage.play(f"""
        alice > resign
        alice < ** Type 'n' (normal), 'g' (gammon) or 'b' (backgammon) after resign.
        alice > resign n
        alice < You want to resign. bob will win 1 point.
        bob   < alice wants to resign. You will win 1 point. Type 'accept' or 'reject'.
        carol < alice wants to resign. bob will win 1 point.
        alice > resign n
        alice < ** You already did that.
        alice > 8/5 6/5
        alice < ** Wait until bob accepted or rejected your resign.
        bob   > roll
        bob   < ** alice wanted to resign. Type 'accept' or 'reject'.
        bob   > reject
        bob   < You reject. The game continues.
        alice carol < bob rejects. The game continues.
        alice > resign gammon
        alice < You want to resign. bob will win 2 points.
        bob   < alice wants to resign. You will win 2 points. Type 'accept' or 'reject'.
        carol < alice wants to resign. bob will win 2 points.
        bob   > accept
        bob   < You accept and win 2 points.
        alice carol < bob accepts and wins 2 points.
        alice carol < score in 5 point match: alice-0 bob-2
        bob   < score in 5 point match: bob-2 alice-0
        alice bob < {NEXT_GAME}
    """)


async def test_the_last_checker_wins_the_match(stage):
    await stage.enter("dave")
    await stage.start()
    await stage.clients["dave"].ask("toggle report")
    await stage.clients["bob"].ask("toggle ratings")
    stage.arrange({4: 1}, {6: 15}, score=(4, 1), phase=Phase.MOVE, dice=(6, 5), steps_due=1)
    await stage.play("""
        alice > 4-home
        alice < You win the game and get 2 points. Congratulations!
        alice < You win the 5 point match 6-1 .
        bob carol < alice moves 4-off .
        bob   < alice wins the game and gets 2 points. Sorry.
        carol < alice wins the game and gets 2 points.
        bob   < rating calculation:
        bob   < rating difference D=0.000000
        bob   < match length      N=5
        bob   < Experience: alice 5 - bob 5
        bob   < Probability that underdog wins: Pu=1/(10^(D*sqrt(N)/2000)+1)=0.500000
        bob   < P=0.500000 is 1-Pu if underdog wins and Pu if favorite wins
        bob   < K=max(1 , -Experience/100+5) for alice: 4.950000
        bob   < change for alice: 4*K*sqrt(N)*P=22.137073
        bob   < K=max(1 , -Experience/100+5) for bob: 4.950000
        bob   < change for bob: -4*K*sqrt(N)*P=-22.137073
        bob carol < alice wins the 5 point match 6-1 .
        dave  < alice wins a 5 point match against bob  6-1 .
        bob   > rematch
        bob   < ** You invited alice to a 5 point match.
        alice < bob wants to play a 5 point match with you.
        alice < Type 'join bob' to accept.
    """)
    assert any(
        line.startswith("5 alice - - 1 0 1522.14 5 ") for line in stage.clients["dave"].heard
    )


async def test_the_moves_are_listed_between_the_result_and_the_score(stage):
    await stage.start()
    await stage.clients["alice"].send("toggle moves", "8/5 6/5", "resign n")
    await stage.clients["bob"].expect("wants to resign")
    await stage.skip()
    await stage.play(f"""
        bob   > accept
        bob   < You accept and win 1 point.
        alice carol < bob accepts and wins 1 point.
        alice < Score is 0-0 in a 5 point match.
        alice < bob is X - alice is O
        alice < O: (3 1) 8-5 6-5
        alice < O: wants to resign
        alice < X: wins
        alice carol < score in 5 point match: alice-0 bob-1
        bob   < score in 5 point match: bob-1 alice-0
        alice bob < {NEXT_GAME}
    """)


async def test_a_tied_opening_roll_doubles_the_cube_if_both_agree(stage):
    await stage.enter("alice", "bob")
    alice, bob = stage.clients.values()
    stage.rolls += [(4, 4), (5, 2)]
    await alice.ask("toggle autodouble")
    await bob.ask("toggle autodouble")
    await alice.ask("invite bob unlimited")
    assert (await bob.ask("join alice"))[2:7] == [
        "** You are now playing an unlimited match with alice",
        "Starting a new game with alice.",
        "You rolled 4, alice rolled 4",
        "The number on the doubling cube is now 2",
        "You rolled 2, alice rolled 5",
    ]
    assert (await alice.lines())[0] == "Player bob has joined you for an unlimited match."


async def test_running_out_of_time_loses_the_match(stage):
    await stage.start("1 clock=10+5")
    await stage.play("""
        bob   > clock
        bob   < Clock: bob 0:10   alice 0:... (+... s)
    """)
    stage.server.parts.add_to_stopwatches(20)
    await stage.play("""
        alice > 8/5 6/5
        alice bob carol < ** alice ran out of time.
        alice carol < bob wins the 1 point match 1-0 .
        bob   < You win the 1 point match 1-0 .
        alice < ** The match is over.
    """)
