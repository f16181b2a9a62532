"""Stopping a match between JSON clients, and taking it up again."""

from tests.support.json_play import in_step
from tests.support.raw import eventually


async def leave(leaver, other):
    """Returns the seat that is blamed."""
    await leaver.ask("leave")
    await in_step(leaver, other)
    return other.state["saved"]["blamed"]


async def resume(inviter, invitee):
    await inviter.ask("resume", name=invitee.name)
    await invitee.ask("join", name=inviter.name)
    await resumed(inviter, invitee)


async def resumed(*players):
    for player in players:
        await player.expect("table", how="resumed")


async def log_out(*players):
    for player in players:
        await player.ask("logout")
        await player.closed()


async def come_back(server, player, **options):
    """A new connection, logged in with the player's token."""
    client = await server.connect()
    await client.enter("login", token=player.token, **options)
    await client.ask("ping")
    return client


async def restarted(server, start_server, **settings):
    """With its live matches saved. A site of several processes first holds their seats."""
    await server.stop()
    server = await start_server(hold_seconds=0.01, **settings)
    await eventually(lambda: all(user.devices for user in server.parts.lobby_parts.roster))
    return server


async def only_saved(player):
    (saved,) = (await player.ask("saved"))["saved"]
    return saved


async def standing(server, name):
    user = (await server.http.get(f"/api/v1/users/{name}")).json()
    return user["rating"], user["experience"]
