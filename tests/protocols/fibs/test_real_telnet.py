"""Debian's telnet program, on a terminal, against a server process."""

import asyncio
import fcntl
import os
import random
import termios
from contextlib import suppress

from tests.support import text_client
from tests.support.json_play import STEPS, act
from tests.support.programs import require_program
from tests.support.server import PASSWORD, spawned
from tests.support.text_client import TextClient

CUE = r"^(Please move|It's your turn|Type 'join' if)|Type 'accept'|point match \d+-\d+ \.$"


async def telnet(server):
    """What it hears is what the screen shows, the terminal's own echo included."""
    keyboard, terminal = os.openpty()
    process = await asyncio.create_subprocess_exec(
        *(require_program("telnet"), "127.0.0.1", str(server.telnet_port)),
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),  # so that Ctrl-C is a signal
    )
    os.close(terminal)
    screen = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(screen), os.fdopen(keyboard, "rb", buffering=0)
    )

    async def chunks():
        with suppress(OSError):  # how a terminal tells that its program has ended
            while chunk := await screen.read(65536):
                yield chunk.replace(b"\r", b"").replace(b"\n", b"\r\n")

    async def press(keys):
        os.write(keyboard, keys.replace(b"\r\n", b"\r"))

    def hang_up():
        if process.returncode is None:
            process.kill()

    client = TextClient(chunks(), press, hang_up)
    server.stack.push_async_callback(process.wait)
    server.stack.push_async_callback(client.drop)
    return client


async def type_at_prompts(client, *exchanges):
    for prompt, line in exchanges:
        await client.prompted(prompt)
        await client.send(line)


async def register(server):
    alice = await telnet(server)
    await type_at_prompts(
        alice,
        ("login: ", "guest"),
        ("> ", "name alice"),
        ("give your password: ", PASSWORD),
        ("retype your password: ", PASSWORD),
    )
    await alice.expect("You are registered")
    return alice


async def play_by_telnet(client):
    """Doubles whenever asked, takes every double, and makes the first play that `moves` lists."""
    while not (cue := await client.expect(CUE)).endswith(" ."):
        if "roll or double" in cue:
            await client.send("double")
        elif "move" in cue:
            await client.send("moves")
            await client.send((await client.expect("^  m "))[34:])
        else:
            await client.send("accept" if "accept" in cue else "join")
    return cue


async def play_by_json(client):
    chance = random.Random(1)
    while True:
        await client.until(lambda: client.state["outcome"] or set(STEPS) & set(client.allowed))
        if client.state["outcome"]:
            return
        await act(client, chance)


async def test_keys_behave_as_at_a_shell(server):
    alice = await register(server)
    await alice.prompted("> ")
    await alice.write(b"half a line\x03")
    await alice.until(lambda: b"^C" in alice.raw and alice.raw.endswith(b"> "))
    await alice.write(b"bacj\x7fk\r")
    assert await alice.expect(r"^\*\*") == "** You're not away."
    await alice.write(b"\x04")
    await alice.closed()
    assert b"Goodbye." in alice.raw
    assert b"name alice" in alice.raw
    assert PASSWORD.encode() not in alice.raw


async def test_a_match_with_the_cube_against_a_websocket_outlasts_a_restart(database_url):
    async with spawned(database_url=database_url) as server:
        alice, bob = await register(server), await server.register("bob")
        await alice.send("invite bob 5")
        await bob.expect("invited")
        await bob.ask("join", name="alice")
        result, _ = await asyncio.gather(play_by_telnet(alice), play_by_json(bob))
        assert any("The cube shows 2." in line for line in alice.heard)
        score = bob.state["score"]
        await server.kill()

    winner, loser = ("alice", "bob") if score[0] > score[1] else ("bob", "alice")
    assert result.endswith(f" the 5 point match {max(score)}-{min(score)} .")
    assert result.startswith("You win" if winner == "alice" else "bob wins")
    async with spawned(database_url=database_url) as server:
        alice = await telnet(server)
        await type_at_prompts(alice, ("login: ", "alice"), ("password: ", PASSWORD))
        await alice.expect("authenticated")
        assert "  Rating: 1522.14 Experience: 5" in await alice.ask(f"whois {winner}")
        bob = await text_client.login(server, "bob", websocket=True)
        assert "  Rating: 1477.86 Experience: 5" in await bob.ask(f"whois {loser}")
        record = (await server.http.get("/api/v1/matches/1")).json()
        assert (record["winner"], record["score"]) == (winner, score)
