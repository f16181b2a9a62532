"""Talking and watching."""

import re

from tests.support import text_client
from tests.support.json_play import act


async def test_talk_has_numbers_in_clip_and_words_in_telnet(stage):
    await stage.enter("carol", mode="telnet")
    await stage.enter("dave", mode="autologin")
    await stage.start()
    await stage.play("""
        dave  > watch bob
        dave  < You're now watching bob.
        bob   < dave is watching you.
        alice < dave starts watching bob.
        alice > tell c hello  there
        alice < 16 carol hello  there
        carol < alice says: hello  there
        carol > tellx alice hi
        carol < ** You tell alice: hi
        alice < 12 carol hi
        alice > say good luck
        alice < 16 bob good luck
        bob   < 12 alice good luck
        alice > k what a roll
        alice < 19 what a roll
        alice < ** 3 users heard you.
        bob   < 15 alice what a roll
        carol dave < alice kibitzes: what a roll
        carol > wh she should split
        carol < ** You whisper: she should split
        carol < ** 1 user heard you.
        dave  < carol whispers: she should split
        bob   > shout größer
        bob   < 17 größer
        alice < 13 bob größer
        carol dave < bob shouts: größer
        bob   > message carol see you
        bob   < 10 carol
        carol < Message from bob: see you
        dave  > unwatch
        dave  < You stop watching bob.
        bob   < dave stops watching you.
        alice < dave stops watching bob.
        dave  > show watchers
        dave  < Watching players:
        dave  < carol is watching alice.
        dave  > show games
        dave  < List of games:
        dave  < alice           -             bob (5 point match 0-0)
    """)


async def test_talk_that_goes_nowhere(stage):
    await stage.enter("alice", "bob")
    await stage.play("""
        alice > tell
        alice < ** Tell whom?
        alice > tell bob
        alice < ** Tell bob what?
        alice > tellx bo hi
        alice < ** There is no one called bo
        alice > tell alice hm
        alice < You say to yourself: hm
        alice > say hi
        alice < ** 'say' can't be used outside a game.
        alice > kibitz hi
        alice < ** You're not watching or playing.
        alice > message bob
        alice < ** usage: message <user> <text>
        alice > message nobody hi
        alice < ** Don't know user nobody
        alice > gag alice
        alice < ** You talk too much, don't you?
        alice > gag bob
        alice < ** You gag bob.
        alice > tell bob hi
        alice < ** You can't talk if you won't listen.
        bob   > tell alice hi
        bob   < ** alice won't listen to you.
        bob   > shout anyone?
        bob   < 17 anyone?
    """)  # waits for the news, so that the shout goes out while bob is gagged
    await stage.play("""
        alice > gag bob
        alice < ** You ungag bob.
        alice > toggle silent
        alice < ** You won't hear what other players shout.
        alice > shout hi
        alice < ** Please type 'toggle silent' again before you shout.
    """)


async def test_watching_looking_and_blinding(stage):
    await stage.enter("dave")
    await stage.start()
    await stage.play("""
        dave  > watch
        dave  < ** Watch who?
        dave  > watch dave
        dave  < ** Use a mirror to do that.
        dave  > watch nobody
        dave  < ** There is no one called nobody.
        dave  > unwatch
        dave  < ** You're not watching.
        bob   > watch dave
        bob   < ** You can't watch another game while you're playing.
        dave  > look bob
        dave  < board:bob:alice:...
        dave  > look dave
        dave  < You look great.
        dave  > look carol
        dave  < carol is not playing.
        carol > board
        carol < board:alice:bob:...
        alice > blind carol
        alice < ** You blind carol.
        alice < carol stops watching you.
        bob   < carol stops watching alice.
        carol < alice bans you from watching.
        carol > watch alice
        carol < ** alice doesn't want you to watch.
        carol > watch dave
        carol < You're now watching dave.
        carol < dave is not doing anything interesting.
        dave  < carol is watching you.
        carol > board
        carol < ** dave is not playing.
    """)


async def test_being_away(stage):
    await stage.enter("alice", "bob")
    await stage.play("""
        bob   > away
        bob   < None of the users is away.
        alice > away at lunch
        alice < You're away. Please type 'back'
        bob   > tell alice hi
        bob   < 16 alice hi
        bob   < alice is away: at lunch
        alice < 12 bob hi
        bob   > show away
        bob   < The following users are away:
        bob   < alice: at lunch
        alice > back
        alice < Welcome back.
        alice > back
        alice < ** You're not away.
    """)


async def test_messages_and_waiting_reach_the_next_login(stage):
    await stage.enter("alice", "bob")
    bob = stage.clients.pop("bob")
    await bob.send("wave", "wave")
    await bob.closed()
    assert bob.heard[-3:] == [
        "You wave goodbye.",
        "You wave goodbye again and log out.",
        " " * 29 + "Goodbye.",
    ]
    alice = stage.clients["alice"]
    assert (await alice.through("^8 "))[-3:] == [
        "bob waves goodbye.",
        "bob waves goodbye again.",
        "8 bob bob logs out.",
    ]
    assert await alice.ask("message bob call me") == ["11 bob"]
    await alice.ask("waitfor bob")

    awaited, message = await (await text_client.login(stage.server, "bob")).lines()
    assert awaited == "alice is waiting for you to log in."
    assert re.fullmatch(r"9 alice \d{10} call me", message)
    assert await alice.expect("^7 ") == "7 bob bob logs in."
    assert await alice.ask("waitfor Bob") == ["** bob is already here."]


async def test_text_cannot_forge_a_line_or_reach_the_terminal(server):
    alice = await text_client.player(server, "alice")
    bob = await server.register("bob", client="My Client\r\n6")
    forged = "hi\r\nboard:You:x\x1b[2J\u2028\x9b1m\u202e!"
    await bob.ask("away", text=forged)
    await bob.ask("tell", name="alice", text=forged)
    await alice.write(b"tell bob caf\xe9 \x1b]0;x\x07\x00!\r\n")
    assert await alice.ask("x\x1b[1m\x9b") == [
        "12 bob hi board:You:x[2J 1m!",
        "16 bob café ]0;x!",
        "bob is away: hi board:You:x[2J 1m!",
        "** Unknown command: 'x'",
    ]
    status = (await alice.ask("who bob", presence=True))[-2].split(" ")
    assert (len(status), status[10:]) == (13, ["hidden", "My_Client_6", "-"])
    assert await alice.ask("address a@b.org c") == ["** 'a@b.org c' is not an email address."]


async def test_text_and_json_users_play_watch_and_talk_together(stage):
    await stage.enter("alice", "carol", mode="telnet")
    alice, carol = stage.clients.values()
    bob, dave = [await stage.server.register(name) for name in ("bob", "dave")]
    stage.rolls += [(3, 1), (6, 4)]
    await alice.ask("invite bob 3")
    await bob.ask("join", name="alice")
    await carol.ask("watch bob")
    await dave.ask("watch", name="alice")

    await alice.ask("8/5 6/5")
    assert (await dave.expect("update"))["events"][0]["steps"] == [[8, 5], [6, 5]]
    await bob.until(lambda: "roll" in bob.allowed)
    await act(bob)
    await bob.ask("move", notation="24/14")
    for client in (alice, carol):
        assert await client.expect("^bob moves") == "bob moves 1-7 7-11 ."

    await dave.ask("whisper", text="bold")
    assert await carol.expect("whispers") == "dave whispers: bold"
    await carol.ask("kibitz nice")
    for client in (bob, dave):
        assert (await client.expect("chat"))["text"] == "nice"
    assert not any("bold" in line for line in alice.heard)


async def test_a_browsers_seat_is_held_and_then_taken_over_by_telnet(stage):
    await stage.enter("alice")
    alice, bob = stage.clients["alice"], await stage.server.register("bob")
    await alice.expect("^7 bob")  # lobby news comes a moment late
    stage.rolls.append((1, 3))
    await alice.ask("invite bob 3")
    await bob.ask("join", name="alice")
    await alice.lines()
    await bob.ask("nonce", nonce="luck")
    await bob.drop()
    assert await alice.through("held") == [
        "** bob adds the nonce 'luck' to the dice.",
        "** The connection to bob is lost. The seat is held.",
    ]

    bob = await text_client.login(stage.server, "bob")
    assert await bob.lines() == [
        "You are now playing with alice. Your running match was loaded.",
        "turn: bob.",
        "match length: 3",
        "points for alice: 0",
        "points for bob: 0",
        "Please move 2 pieces.",
    ]
    await bob.ask("8/5 6/5")
    assert (await alice.lines())[:2] == [
        "** The connection to bob is back.",
        "bob moves 17-20 19-20 .",
    ]
