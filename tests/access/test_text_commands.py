"""Who may type each command. A new command fails here until it is listed.

Guests have no password, so they cannot log in to this protocol.
"""

import pytest

from gammond.model.names import generated_name
from gammond.model.refusals import Reason
from gammond.protocols.fibs.command_table import COMMANDS
from tests.support import access
from tests.support import text_client as text
from tests.support.staff import operator

ACCESS = access.by_name(
    {access.REGISTERED: "position playout rollout"},
    access.STAFF_ORDERS,
    {
        access.ANYONE: "bye",
        access.REGISTERED: """about accept address analyse average away back beaver blind board
            variants choose turns open holiday autobearoff
            bot clock cls concede decline deleteaccount dicetest double endsession erase export
            exportaccount fairdice gag help hint
            practice daily answer tutor history invite join kibitz last leave look
            message motd move moves nonce off oldboard oldmoves otter panic password pip raccoon
            ratings rawwho recoverycode redouble reject rematch replay report resign roll save
            say seek set shout show stat tell tellx time toggle unseek unwatch version waitfor
            secondfactor
            follow unfollow friends ignore unignore messages chatlog
            tournament tournaments
            watch wave where whisper who whois notify challenge invitations""",
    },
)
FORBIDDEN = f"** {Reason.FORBIDDEN.template}"


def test_every_command_is_listed():
    assert set(ACCESS) == set(COMMANDS)


@pytest.mark.parametrize("visitor", access.REGISTERED)
async def test_each_command_as(server, visitor):
    client = await text.register(server, generated_name(""))
    if visitor in access.STAFF:
        await operator(server, "grant", name=client.name, role=visitor)
    allowed = {"bye"}
    for name in sorted(COMMANDS.keys() - allowed):
        await client.send(name)
        lines = await client.ask("")  # cancels any prompt for a password
        assert lines, name
        assert f"** {Reason.SERVER_ERROR.template}" not in lines, name
        if FORBIDDEN not in lines:
            allowed.add(name)
    await client.send("bye")
    await client.closed()

    assert allowed == {name for name, group in ACCESS.items() if visitor in group}


async def test_a_stranger_can_only_register_or_leave(server):
    client = await text.connect(server)
    await client.send("guest")
    await client.expect("ONE USERNAME")
    for name in [name for name in COMMANDS if "stranger" not in ACCESS[name]]:
        await client.send(f"{name} nobody")
        [reply] = await client.through(".")
        assert reply.startswith("** Type 'name'"), name
    await client.send("bye")
    await client.closed()


async def test_a_guest_has_no_way_in(server):
    guest = await access.arrive(server, "guest")
    client = await text.connect(server)
    await client.send(guest.name, guest.token)
    await client.expect("Wrong name or password")
