"""The invitation that calls a player to a pairing stays listed only while it can be accepted."""

import pytest

from tests.support.json_play import start_match
from tests.support.tournaments import Cup, players


async def called(server, **entry):
    """A pairing of ann and bob, which waits for bob because he is away."""
    ann, bob = await server.register("ann"), await server.register("bob", **entry)
    await bob.ask("away", text="at lunch")
    cup = await Cup.started(server, ann, ann, bob)
    return cup, bob, (await bob.expect("invited"))["invitation"]


async def test_it_closes_when_the_player_sits_down_with_someone_else(server):
    _, bob, invitation = await called(server)
    [cat] = await players(server, "cat")
    await start_match(bob, cat)
    await bob.expect("invitation_closed", invitation=invitation, why="unavailable")


async def test_a_second_device_does_not_outdate_it(server):
    _, bob, invitation = await called(server, alongside=True)
    phone = await server.login("bob", alongside=True)
    assert (await phone.expect("invited"))["invitation"] == invitation
    await bob.ask("join", name="ann", invitation=invitation["id"])
    await bob.expect("table", how="started")


@pytest.mark.parametrize("seats", [1, 2])
async def test_once_accepted_it_ends_with_no_message_but_its_table(server, seats):
    cup, bob, _ = await called(server, seats=seats)
    await bob.ask("join", name="ann")
    await bob.ask("concede", match=(await bob.expect("table", how="started"))["match"])
    await cup.finished()
    assert await bob.unread("invitation_closed") == []
