"""Matches between JSON clients."""

from tests.support import luck

STEPS = ("accept", "roll", "move", "choose", "next_game")


async def start_match(inviter, invitee, length=5, **terms):
    """Returns the match's id once both are seated."""
    await inviter.ask("invite", name=invitee.name, length=length, **terms)
    await invitee.expect("invited")  # or a test would take it for a later one
    await invitee.ask("join", name=inviter.name)
    await inviter.expect("table", how="started")
    return (await invitee.expect("table", how="started"))["match"]


async def seated_pair(server, length=5, names=("alice", "bob"), **terms):
    """Two new players in a match."""
    first, second = [await server.register(name) for name in names]
    await start_match(first, second, length, **terms)
    return first, second


async def in_step(*players):
    """Wait until all have the newest state that any of them has."""
    seq = max(player.state["seq"] for player in players)
    for player in players:
        await player.until(lambda player=player: player.state["seq"] >= seq)


async def awaited(*players):
    """The players, with the one who must act first."""
    await in_step(*players)
    return sorted(players, key=lambda player: not set(STEPS) & set(player.allowed))


async def act(player, chance=luck.PLAYERS):
    """Do what is due: a random play, and otherwise whatever keeps the game going."""
    kind = next(kind for kind in STEPS if kind in player.allowed)
    fields = {"steps": chance.choice(player.state["plays"])} if kind == "move" else {}
    fields |= {"die": chance.randint(1, 6)} if kind == "choose" else {}
    await player.ask(kind, match=player.state["match"], seq=player.state["seq"], **fields)


async def play_until(first, second, done):
    """Play on until `done(state)`; returns the players, with the one who must act first."""
    while True:
        players = await awaited(first, second)
        if done(players[0].state):
            return players
        await act(players[0])


async def resign_game(loser, winner, level="single"):
    await loser.ask("resign", level=level)
    await winner.ask("accept")
    await in_step(loser, winner)
