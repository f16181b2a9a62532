"""Inviting, leaving and resuming."""

import pytest

from tests.support import text_client

LOADED = "Your running match was loaded."


async def test_invitations_that_cannot_be_made_or_joined(stage):
    await stage.enter("dave", "erin")
    await stage.start()
    await stage.play("""
        dave > invite
        dave < ** invite who?
        dave > invite nobody 1
        dave < ** There is no one called nobody
        dave > invite dave 1
        dave < ** You can't invite yourself.
        dave > i al 1
        dave < ** alice is already playing with someone else.
        dave > invite erin
        dave < ** There's no saved match with erin. Please give a match length.
        dave > invite erin five
        dave < ** The second argument to 'invite' has to be a number or the word 'unlimited'
        dave > invite erin 100
        dave < ** You can't play a 100 point match.
        dave > invite erin 5 quickly
        dave < ** 'quickly' is not a term of a match. Type 'help terms'.
        dave > invite erin 5 jacoby
        dave < ** Jacoby, redoubles and automatic doubles need an unlimited session with the cube.
        erin > toggle ready
        erin < ** You're now refusing to play with someone.
        dave > invite erin 1
        dave < ** erin is refusing games.
        bob  > invite dave 1
        bob  < ** You are already playing.
        dave > join
        dave < ** Error: Join who?
        dave > join erin
        dave < ** erin didn't invite you.
        dave > join nobody
        dave < ** Error: can't find player nobody
        dave > join bob
        dave < ** Error: bob is already playing with someone else.
        bob  > join alice
        bob  < ** You can't play two games at once
    """)


async def test_terms_that_fibs_lacks_need_a_yes(stage):
    await stage.enter("alice", "bob")
    await stage.play("""
        alice > invite bob unlimited jacoby beavers autodoubles=2
        alice < ** You invited bob to an unlimited match.
        bob   < alice wants to play an unlimited match with you.
        alice bob < ** The terms are: unrated jacoby redoubles=1 autodoubles=2.
        bob   < ** To accept them, type 'join alice yes'.
        bob   > join alice
        bob   < ** The terms are: unrated jacoby redoubles=1 autodoubles=2.
        bob   < ** To accept them, type 'join alice yes'.
        bob   > decline alice too wild
        bob   < ** You decline the invitation from alice.
        alice < ** bob declines your invitation.
        alice < 12 bob too wild
    """)


async def test_offers_are_listed_withdrawn_and_taken(stage):
    await stage.enter("alice", "bob")
    await stage.play("""
        bob   > seek
        bob   < There are no open offers. Type 'seek 5' to make one.
        alice > seek 3 fast 1600-1700
        alice < ** You offer a 3 point match, rated clock=60+10, for ratings 1600-1700. Type ...
        bob   > seek
        bob   < Open offers. Type 'seek' and a name to take one.
        bob   <   alice                1500.00  a 3 point match, rated clock=60+10, for ratings ...
        bob   > seek alice
        bob   < ** Your rating is outside the range of that offer.
        alice > unseek
        alice < ** You are no longer asking for a match.
        alice > unseek
        alice < ** You have no open invitation or offer.
    """)


@pytest.mark.parametrize("taking", ["seek alice", "join alice yes", "seek 3 cubeless"])
async def test_an_offer_starts_a_match(stage, taking):
    await stage.enter("alice", "bob")
    alice, bob = stage.clients.values()
    stage.rolls.append((3, 1))
    await alice.ask("seek 3 cubeless")
    assert (await bob.ask(taking))[0] == "** You are now playing a 3 point match with alice"


async def test_a_match_is_left_listed_and_resumed(stage):
    await stage.enter("dave")
    await stage.start()
    await stage.clients["dave"].ask("toggle report")
    await stage.play(f"""
        alice > leave
        alice < ** You terminated the game. The game was saved.
        bob   < ** Player alice has left the game. The game was saved.
        carol dave < alice has left the game with bob.
        bob   > show saved
        bob   <   opponent          matchlength   score (your points first)
        bob   < **alice                   5                0 -  0
        dave  > show savedcount bob
        dave  < bob has 1 saved game.
        bob   > oldboard alice
        bob   < BOARD
        bob   > oldmoves alice
        bob   < Score is 0-0 in a 5 point match.
        bob   < bob is X - alice is O
        alice > invite bob 3
        alice < ** You have a saved match with bob. Type 'invite bob' or 'concede bob'.
        bob   > invite alice 3
        bob   < ** You invited alice to a 3 point match.
        alice < bob wants to play a 3 point match with you.
        alice < WARNING: Don't accept if you want to continue the saved 5 point match!
        alice < Type 'join bob' to accept.
        alice > invite bob
        alice < ** You invited bob to resume a saved match.
        bob   < alice wants to resume a saved match with you.
        bob   < Type 'join alice' to accept.
        bob   > join alice
        bob   < You are now playing with alice. {LOADED}
        alice < bob has joined you. {LOADED}
        alice bob < turn: alice.
        alice bob < match length: 5
        alice bob < points for alice: 0
        alice bob < points for bob: 0
        alice < Please move 2 pieces.
        dave  < alice and bob are resuming their 5-point match.
    """)


async def test_a_pending_double_survives_a_dropped_connection(stage):
    await stage.start("unlimited")
    await stage.clients["alice"].ask("8/5 6/5")
    await stage.clients["bob"].ask("double")
    await stage.skip()
    await stage.play("""
        alice drops
        bob   < alice drops connection. The game was saved.
        carol < alice has left the game with bob.
        carol < alice logs out. You're not watching anymore.
    """)
    alice = stage.clients["alice"] = await text_client.login(stage.server, "alice")
    assert await alice.lines() == [
        "** Your unlimited match with bob is waiting for you.",
        "** Type 'invite bob' to resume it. You lose it when 30 days have passed.",
    ]
    await stage.play(f"""
        bob   > invite alice
        bob   < ** You invited alice to resume a saved match.
        alice < bob wants to resume a saved match with you.
        alice < Type 'join bob' to accept.
        alice > invite bob
        alice < You are now playing with bob. {LOADED}
        bob   < alice has joined you. {LOADED}
        alice bob < turn: bob.
        alice bob < unlimited match
        alice bob < points for alice: 0
        alice bob < points for bob: 0
        alice < bob doubles. Type 'accept' or 'reject'.
        bob   < You double. Please wait for alice to accept or reject.
    """)


async def test_who_asks_to_resume_a_clocked_match_is_not_said_to_hold_it_up(stage):
    await stage.enter("alice", "bob")
    alice, bob = stage.clients.values()
    await text_client.start_match(alice, bob, "5 fast")
    await alice.ask("leave")
    await bob.lines()
    await stage.play("""
        alice > invite bob
        alice < ** You invited bob to resume a saved match.
        bob   < alice wants to resume a saved match with you.
        bob   < Type 'join alice' to accept.
        bob   < ** Your clock runs if you decline to resume with alice, or do not answer in 5 ...
    """)


async def test_a_match_saved_between_games_resumes_with_the_next(stage):
    await stage.start()
    alice, bob, _ = stage.clients.values()
    await alice.ask("resign n")
    await bob.send("accept", "leave")
    await bob.ask("invite alice")
    await alice.lines()
    stage.rolls.append((1, 2))
    assert (await alice.ask("join bob"))[1:-1] == [
        "turn: bob.",
        "match length: 5",
        "points for alice: 0",
        "points for bob: 1",
        "Starting a new game with bob.",
        "You rolled 1, bob rolled 2",
        "bob makes the first move.",
    ]


async def test_each_way_of_going_has_its_line(stage):
    await stage.start()
    alice, bob, _ = stage.clients.values()
    await alice.send("bye")
    assert await bob.expect("saved") == "alice logs out. The game was saved."

    async def back_at_the_table():
        alice = await text_client.login(stage.server, "alice")
        await alice.ask("invite bob")
        await bob.ask("join alice")
        return alice

    alice = await back_at_the_table()
    await text_client.login(stage.server, "alice")
    assert await bob.expect("saved") == "Closed old connection with user alice. The game was saved."
    await alice.closed()

    alice = await back_at_the_table()
    stage.server.session_of("alice").active_at = 0
    await stage.server.parts.in_each("sessions", "dismiss_the_idle", 60)
    assert await bob.expect("saved") == "Connection with alice timed out. The game was saved."
    await alice.closed()
    assert alice.heard[-1] == "Connection timed out."


async def test_a_saved_match_is_conceded(stage):
    await stage.start()
    await stage.clients["alice"].ask("leave")
    await stage.skip()
    await stage.play("""
        carol > whois alice
        carol < Information about alice:
        carol <   Last login:  ... UTC from hidden
        carol <   Still logged in. 0:0... minutes idle.
        carol <   alice is ready to play, not watching, not playing.
        carol <   Rating: 1500.00 Experience: 0
        carol <   The rating is provisional.
        carol <   Completion rate: 0%  Saved matches: 1 (1 to blame)
        carol <   No email address.
        alice > concede bob
        alice bob < ** alice concedes the match.
        alice < ** Your saved 5 point match with bob is lost.
        alice < ** Your rating is now 1477.86 (-22.14).
        bob   < ** Your saved 5 point match with alice is won.
        bob   < ** Your rating is now 1522.14 (+22.14).
        alice > show saved
        alice < no saved games.
    """)
