"""Whatever several users do at once, every command is answered and the lobby stays consistent."""

import asyncio
import random

import pytest

from tests.protocols.fibs.stage import news_is_out
from tests.support import text_client
from tests.support.server import PASSWORD

NAMES = ("alice", "bob", "carol", "dave", "erin")
ROUNDS = 50
COMMANDS = {
    "invite {} 1": 5,
    "invite {} unlimited": 1,
    "invite {}": 5,
    "join {}": 10,
    "join": 1,
    "leave": 2,
    "watch {}": 4,
    "unwatch": 1,
    "blind {}": 1,
    "toggle ready": 1,
    "seek 1": 2,
    "concede {}": 2,
    "resign n": 3,
    "accept": 4,
    "kibitz hello": 1,
    "board": 1,
    "DROP": 1,
    "LOG IN AGAIN": 1,
}


async def act(server, clients, name, command):
    if command == "DROP":
        await clients[name].drop()
    if command.isupper():
        clients[name] = await text_client.login(server, name)
    else:
        assert await clients[name].ask(command, presence=True), f"{command} got no answer"


def lobby_as_told(client):
    """Each player's opponent, whom they watch, readiness and rating, from the `5` and `8` lines."""
    lobby = {}
    for number, *fields in filter(None, map(str.split, client.heard)):
        if number == "5":
            lobby[fields[0]] = fields[1:7]
        elif number == "8":
            lobby.pop(fields[0], None)
    return lobby


@pytest.mark.parametrize("seed", range(3))
async def test_random_commands(server, seed):
    chance = random.Random(seed)
    for name in NAMES:
        await server.parts.login.register(name, PASSWORD, "127.0.0.1", ready=True)
    clients = {name: await text_client.login(server, name) for name in NAMES}
    everyone = set(clients.values())
    most_playing = 0

    for _ in range(ROUNDS):
        turns = []
        for name in chance.sample(NAMES, chance.randint(1, len(NAMES))):
            [command] = chance.choices(list(COMMANDS), COMMANDS.values())
            turns.append(act(server, clients, name, command.format(chance.choice(NAMES))))
        await asyncio.gather(*turns)
        everyone |= set(clients.values())
        await news_is_out(server)
        for client in clients.values():
            await client.lines()

        told = [lobby_as_told(client) for client in clients.values()]
        await clients["alice"].ask("rawwho")
        lobby = lobby_as_told(clients["alice"])
        assert told == [lobby] * len(NAMES)
        assert set(lobby) == set(NAMES)
        playing = {name: opponent for name, (opponent, *_) in lobby.items() if opponent != "-"}
        assert all(playing[opponent] == name for name, opponent in playing.items())
        assert all(lobby[name][1] == "-" for name in playing)
        assert len(await clients["bob"].ask("show games")) == 1 + len(playing) // 2
        most_playing = max(most_playing, len(playing))

    assert most_playing
    assert not any(b"went wrong" in client.raw for client in everyone)
