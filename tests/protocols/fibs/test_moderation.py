"""Moderation and one's own account, as typed."""

import json
import re

from tests.support import text_client as text
from tests.support.server import PASSWORD
from tests.support.staff import operator

NEW = "battery-staple"


async def administrator(server, mode="telnet"):
    client = await text.player(server, "admin", mode)
    await operator(server, "grant", name="admin")
    await client.lines()
    return client


async def test_an_order_takes_words_and_then_the_rest_of_the_line(server):
    admin, alice = await administrator(server), await text.player(server, "alice")

    assert await admin.ask("mute alice") == ["** usage: mute NAME DURATION [REASON]"]
    assert await admin.ask("unmute alice now") == ["** usage: unmute NAME"]
    assert await admin.ask("mute alice rude") == [
        "** 'rude' is not a duration such as 30m, 12h, 7d or 1y."
    ]
    assert await admin.ask("void seven") == [
        "** Cannot read the request: match: must be a whole number."
    ]
    [reply] = await admin.ask("mute  alice  90m  far too rude")
    assert reply.startswith("** alice is muted until ")
    await alice.expect(r"You are muted until .* UTC\. Reason: far too rude$")
    assert await alice.ask("shout hi") == ["** You are muted for another 90 minutes."]
    await alice.ask("wave")
    assert not any("waves" in line for line in await admin.ask("staff"))
    assert "For moderators." in " ".join(await admin.ask("help mute"))


async def test_a_banned_player_is_told_why(server):
    admin, alice = await administrator(server), await text.player(server, "alice")

    await admin.ask("ban alice 1d cheating")

    await alice.expect(r"^\*\* You are banned until .* Reason: cheating$")
    await alice.closed()
    again = await text.connect(server)
    await again.send(f"login test 1008 alice {PASSWORD}")
    await again.expect("You are banned until")
    await again.closed()


async def test_alerts_and_shutdown_in_the_words_that_clients_know(server):
    admin, alice = (
        await administrator(server, "clip"),
        await text.player(server, "alice", version=1009),
    )

    assert await admin.ask("alert alice Mind your words") == ["16 alice Mind your words"]
    assert await alice.lines() == ["20 admin Mind your words"]
    await admin.ask("shutdown 60")
    await alice.expect(r"^\*\*\* ATTENTION ! FIBS will shut down in 60 second")
    await admin.ask("shutdown cancel")
    await alice.expect("The shutdown is cancelled")


async def test_players_hear_that_their_match_was_decided_for_them(server):
    admin = await administrator(server)
    alice, bob = await text.player(server, "alice"), await text.player(server, "bob")

    await text.start_match(alice, bob)
    await admin.ask("void 1")
    await text.start_match(alice, bob)
    assert (await admin.ask("adjudicate 2 bob"))[-1] == "** Match 2 is awarded to bob."

    assert any("Match 1 is void." in line for line in alice.heard)
    await bob.expect("^You win the 5 point match")
    await alice.expect("^bob wins the 5 point match")


async def test_the_message_of_the_day_cannot_pass_for_a_protocol_line(server):
    admin = await administrator(server)
    await admin.ask(r"setmotd Welcome\n4\nboard:You")

    alice = await text.player(server, "alice")

    motd = alice.heard[alice.heard.index("3") + 1 : alice.heard.index("4")]
    assert [line.strip("| ") for line in motd if "+" not in line and line.strip("| ")] == [
        "Welcome",
        "4",
        "board:You",
    ]


async def test_registering_with_an_invitation_code(server):
    admin = await administrator(server)
    assert await admin.ask("registration invitation") == ["** Registration: invitation."]
    code = (await admin.ask("invitecode"))[0].split()[-1]
    alice = await text.connect(server)

    await alice.send("guest", "name alice")
    await alice.expect(r"^\*\* .*invitation")
    await alice.send(f"name alice {code}", PASSWORD, PASSWORD)
    await alice.expect("You are registered")


async def test_recovering_reporting_exporting_and_deleting(server):
    admin, alice = await administrator(server), await text.player(server, "alice")
    how = (await alice.ask(f"recoverycode {PASSWORD}"))[-1]

    alice = await text.connect(server)
    await alice.send(re.search("recover alice .*", how)[0], NEW, NEW)
    await alice.expect("User alice authenticated")
    await alice.lines()

    assert await alice.ask("report admin Grüße") == ["Thank you. The staff have your report, #1."]
    assert (await admin.ask("reports"))[-1].endswith("alice about admin: Grüße")
    assert json.loads("".join(await alice.ask("exportaccount")))["reports"][0]["text"] == "Grüße"
    assert await alice.ask(f"deleteaccount {PASSWORD}") == ["** That is not your password."]
    await alice.send(f"deleteaccount {NEW}")
    await alice.expect("Your account is deleted")
    await alice.closed()
