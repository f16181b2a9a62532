"""The main job: a person on real telnet and one on a websocket play a match, and it is stored."""

import asyncio
import re

import pytest

from gammond.rules.plays import legal_plays
from gammond.rules.position import Position
from gammond.rules.rating import Standing, rate
from tests.support import text_client
from tests.support.databases import problems_in
from tests.support.interruptions import standing
from tests.support.json_play import STEPS, act
from tests.support.programs import require_program
from tests.support.server import PASSWORD, spawned

WORDS = {"accept": "accept", "double": "double", "roll": "roll", "next_game": "join"}


async def real_telnet(server):
    require_program("telnet")
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        "telnet", "127.0.0.1", str(server.telnet_port), stdin=pipe, stdout=pipe, stderr=pipe
    )

    async def chunks():
        while chunk := await process.stdout.read(65536):
            yield chunk.replace(b"\r", b"").replace(b"\n", b"\r\n")

    async def write(data):
        process.stdin.write(data.replace(b"\r", b""))

    server.stack.push_async_callback(process.wait)
    server.stack.callback(process.stdin.close)
    return text_client.TextClient(chunks(), write, process.stdin.close)


async def a_play(alice, state):
    """The first legal play, in the numbering of the board that the text player sees."""
    board = [line for line in await alice.ask("board") if line.startswith("board:")][-1]
    counts_down = board.split(":")[42] == "-1"
    position = Position(*map(bytes, state["board"]))
    play = next(iter(legal_plays(position, tuple(state["dice"])).values()))
    names = {0: "off", 25: "bar"} | {n: n if counts_down else 25 - n for n in range(1, 25)}
    return "move " + " ".join(f"{names[start]}-{names[end]}" for start, end in play)


async def test_a_rated_match_with_the_cube_is_there_after_a_restart(start_server, database_url):
    async with spawned(database_url=database_url) as server:
        alice, bob = await real_telnet(server), await server.register("bob")
        await alice.prompted("login: ")
        await alice.send("guest", "name alice", PASSWORD, PASSWORD)
        await alice.expect("help beginner")
        await alice.send("set boardstyle 3", "invite bob 5")
        await bob.expect("invited")
        await bob.ask("join", name="alice")
        while not (state := bob.state)["outcome"]:
            if set(STEPS) & set(bob.allowed):
                await (bob.ask("double") if "double" in bob.allowed else act(bob))
                continue
            word = next((WORDS[kind] for kind in WORDS if kind in state["allowed"][0]), None)
            await alice.send(word or await a_play(alice, state))
            await bob.until(lambda state=state: bob.state["seq"] > state["seq"])
        await alice.expect(r"wins? the 5 point match")
        assert await server.terminate() == 0

    assert any(e["kind"] == "take" for m in bob.heard for e in m.get("events", ()))
    server = await start_server(database_url=database_url)
    winner = state["outcome"]["winner"]
    record, names = (await server.http.get("/api/v1/matches/1")).json(), state["players"]
    assert (record["winner"], record["score"]) == (names[winner], state["score"])
    rating = rate(Standing(1500, 0), Standing(1500, 0), 5)
    assert await standing(server, names[winner]) == pytest.approx(rating.winner.after)
    assert await standing(server, names[1 - winner]) == pytest.approx(rating.loser.after)
    listed = await (await text_client.login(server, "alice")).ask("ratings alice")
    assert re.search(r"alice +(1522\.14|1477\.86)", "\n".join(listed))
    assert await problems_in(database_url) == []
