"""The command table, settings, listings and help."""

import hashlib
import re

import pytest

from gammond.model.accounts import Role
from gammond.protocols.fibs.command_table import COMMANDS, find_command
from gammond.protocols.fibs.commands.help import TOPICS
from gammond.protocols.fibs.connection import TextConnection
from gammond.store.accounts import update_account
from tests.protocols.fibs.stage import Stage
from tests.support import text_client
from tests.support.server import PASSWORD

FIBS_COMMANDS = """about accept address alert average away back beaver blind board bye cls dicetest
    double erase gag help invite join kibitz last leave look message motd move off oldboard oldmoves
    otter panic password pip raccoon ratings rawwho redouble reject resign roll save say set shout
    show shutdown stat tell tellx time toggle unwatch version waitfor watch wave where whisper who
    whois"""
FIBS_TOPICS = """autologin boardstyle client complaints countries crawford hostnames names rawboard
    sortwho timezones tinyfugue !!"""
MISREADABLE = re.compile(r"\d|board:|login:|> ")


def test_exactly_the_commands_of_fibs_may_be_shortened():
    assert {name for name, each in COMMANDS.items() if each.in_fibs} == set(FIBS_COMMANDS.split())


@pytest.mark.parametrize(
    ("word", "name"),
    [("WH", "whisper"), ("mov", "move"), ("tell", "tell"), ("cl", "cls"), ("q", "bye")],
)
def test_a_word_finds_its_command(word, name):
    assert find_command(word).name == name


@pytest.mark.parametrize("word", ["re", "fairdic", "login", "zz"])
def test_an_ambiguous_or_unknown_word_finds_none(word):
    assert find_command(word) is None


async def test_every_command_answers_whatever_its_arguments(stage):
    await stage.start()
    watcher, player = stage.clients["carol"], stage.clients["alice"]
    for client, arguments in ((watcher, ""), (player, "9" * 30 + " ²{x}%s"), (player, "bob")):
        for name in sorted(COMMANDS.keys() - {"bye", "wave", "leave", "hint", "analyse"}):
            lines = await client.ask(f"{name} {arguments}", presence=True)
            assert lines, (name, arguments)
            assert not any("went wrong" in line for line in lines), (name, arguments)


async def test_every_command_and_topic_has_a_page_that_fits_and_fools_no_client(stage):
    await stage.enter("alice")
    alice = stage.clients["alice"]
    assert "shutdown" not in " ".join(await alice.ask("help"))
    await stage.server.change_account("alice", role=Role.ADMINISTRATOR)
    assert {*COMMANDS, *TOPICS} <= set(" ".join(await alice.ask("help")).split())
    for word in {*COMMANDS, *TOPICS, *FIBS_TOPICS.split()}:
        page = await alice.ask(f"help {word}")
        assert len(page) > 1, word
        assert not [line for line in page if len(line) > 80 or MISREADABLE.match(line)], word
    assert await alice.ask("man xyz") == ["** No help available on xyz"]


async def test_toggles_and_variables_are_listed_and_stored(stage):
    await stage.enter("alice", mode="telnet")
    await stage.play("""
        alice > toggle notify autom xyz
        alice < ** You won't be notified when new users log in.
        alice < ** Forced moves will be done automatically.
        alice < ** Don't know how to toggle xyz
        alice > set boardstyle
        alice < Value of 'boardstyle' is 2
        alice > set b 1
        alice < Value of 'boardstyle' set to 1.
        alice > set boardstyle 4
        alice < ** Valid arguments are the numbers 1 to 3.
        alice > set linelength x
        alice < ** Valid arguments are the numbers 0 to 999. Use 0 for no linelength.
        alice > set redoubles 9999
        alice < ** Valid arguments are 'none', 'unlimited' and the numbers 1 to 99.
        alice > set redoubles unlimited
        alice < Value of 'redoubles' set to 'unlimited'.
        alice > set sortwho x
        alice < ** Unknown value 'x'. Try 'login', 'name', 'rating' or 'rrating'.
        alice > set timezone tokyo
        alice < ** Can't find timezone 'tokyo'. Try one of:
        alice <   Asia/Tokyo
        alice > set timezone asia/tokyo
        alice < Value of 'timezone' set to Asia/Tokyo.
        alice > time
        alice < ...day, ... JST   ( ... UTC )
        alice > set colour red
        alice < ** Invalid argument. Type 'help set'.
        alice > save
        alice < Settings saved.
    """)
    await stage.clients["alice"].send("bye")
    await stage.clients["alice"].closed()
    alice = await text_client.login(stage.server, "alice", "autologin")
    assert await alice.ask("set") == [
        "Settings of variables:",
        "boardstyle: 1",
        "linelength: 0",
        "pagelength: 0",
        "redoubles:  unlimited",
        "sortwho:    login",
        "timezone:   Asia/Tokyo",
    ]
    heading, *rows = await alice.ask("toggle")
    assert (heading, len(rows)) == ("The current settings are:", 17)
    assert {"allowpip        YES", "automove        YES", "notify          NO"} <= set(rows)


async def test_who_in_telnet_mode(stage):
    await stage.enter("dave", mode="telnet")
    await stage.start()
    await stage.clients["dave"].ask("set sortwho name")
    await stage.play("""
        dave > who
        dave < No  S  username        rating   exp login  idle from
        dave <  1 P   alice          1500.00     0 ...:...  0:... hidden
        dave <  2 P   bob            1500.00     0 ... hidden
        dave <  3 RW  carol          1500.00     0 ... hidden
        dave <  4 R   dave           1500.00     0 ...  0:00 127.0.0.1
        dave > rawwho ready
        dave < who:  1 RW- carol 1500.00 0 ... hidden
        dave < who:  2 R-- dave 1500.00 0 ... 127.0.0.1
        dave < who:end
        dave > rawwho from 127.
        dave < who:  1 R-- dave ...
        dave < who:end
        dave > who count
        dave < There are 4 users logged on.
        dave > where bob
        dave < The address of bob is hidden.
    """)


async def test_who_in_clip_mode_follows_every_change(stage):
    await stage.enter("alice", "bob")
    alice, bob = stage.clients.values()
    assert await alice.ask("who nobody", presence=True) == ["6"]
    assert await bob.ask("address bob@example.org") == ["Your email address is 'bob@example.org'."]
    changed = r"5 bob - - 1 0 1500\.00 0 \d+ \d+ hidden test bob@example\.org"
    assert (await alice.through("^6$"))[-2].endswith("hidden test bob@example.org")
    status, end = await alice.ask("who bob", presence=True)
    assert re.fullmatch(changed, status)
    assert end == "6"
    await stage.server.change_account("alice", role=Role.ADMINISTRATOR)
    assert " 127.0.0.1 " in (await alice.ask("rawwho bob", presence=True))[0]


async def test_a_long_login_list_is_not_broken_by_events(server, monkeypatch):
    monkeypatch.setattr("gammond.protocols.fibs.greeting._STATUSES_AT_ONCE", 1)
    monkeypatch.setattr("gammond.protocols.fibs.greeting._BYTES_AT_ONCE", 1)
    others = [await text_client.register(server, f"user_{letter}") for letter in "abcde"]
    await server.parts.login.register("alice", PASSWORD, "127.0.0.1")
    parts, drain = server.parts, TextConnection.drain

    async def interrupted(connection):
        await parts.lobby.tell(server.session_of("user_a").key, "alice", "hi")
        await drain(connection)

    monkeypatch.setattr(TextConnection, "drain", interrupted)
    alice = await text_client.login(server, "alice")
    assert [line[0] for line in alice.heard[alice.heard.index("4") + 1 :][:7]] == list("5555556")
    assert await alice.lines() == ["12 user_a hi"] * len([*others, alice])


async def test_ratings_rank_the_experienced_and_star_the_reader(stage):
    parts = stage.server.parts
    for name, rating in (("bob", 1954.43), ("carol", 1693.11)):
        account = await parts.login.register(name, PASSWORD, "127.0.0.1")
        await update_account(parts.database, account.id, rating=rating, experience=7615)
    await stage.enter("alice")
    stage.clients["carol"] = await text_client.login(stage.server, "carol")
    await stage.play("""
        alice > ratings
        alice <  rank name            rating    Experience
        alice <     1 bob             1954.43     7615
        alice <     2 carol           1693.11     7615
        alice < *   - alice           1500.00        0
        carol > ratings bob
        carol <  rank name            rating    Experience
        carol <     1 bob             1954.43     7615
        carol < *   2 carol           1693.11     7615
        carol > ratings from 2 to 9
        carol <  rank name            rating    Experience
        carol < *   2 carol           1693.11     7615
        carol > ratings from 1 to 500
        carol < ** range currently limited to 100.
        carol > whois bob
        carol < Information about bob:
        carol <   Last login:  never
        carol <   Not logged in right now.
        carol <   Rating: 1954.43 Experience: 7615
        carol <   Completion rate: -  Saved matches: 0 (0 to blame)
        carol <   No email address.
        carol > whois nobody
        carol < No information found on user nobody.
    """)


async def test_fairdice_reveals_a_seed_only_when_its_game_is_over(server):
    alice, bob = [await text_client.player(server, name) for name in ("alice", "bob")]
    await text_client.start_match(alice, bob, "1")
    before = "\n".join(await alice.ask("fairdice"))
    assert await alice.ask("fairdice nonce 123") == ["** You add the nonce '123' to the dice."]
    assert (await bob.ask("fairdice luck"))[-1] == "** You add the nonce 'luck' to the dice."
    during = "\n".join(await alice.ask("fairdice"))
    assert "123 from alice" in during
    assert "secret until the game ends" in during

    await alice.ask("resign n")
    await bob.ask("accept")
    seed = re.search(r"seed +(\w{64})", "\n".join(await alice.ask("fairdice 1")))[1]
    assert hashlib.sha256(bytes.fromhex(seed)).hexdigest() in before


async def test_dicetest_counts_the_rolls_made_here(server_on_each_database, monkeypatch):
    stage = Stage(server_on_each_database, monkeypatch)
    stage.rolls.append((3, 3))
    await stage.start(opening=(3, 1))
    assert (await stage.clients["carol"].ask("dicetest"))[:8] == [
        "Dice test over 2 rolls in the last 1000 matches:",
        "  face 1           1  25.00%",
        "  face 2           0   0.00%",
        "  face 3           3  75.00%",
        *(f"  face {face}           0   0.00%" for face in (4, 5, 6)),
        "  doublets         1  50.00%",
    ]
