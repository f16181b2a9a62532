import asyncio
import os
import sys
from pathlib import Path

from tests.support.json_play import STEPS, act
from tests.support.server import PASSWORD

EXAMPLE = Path(__file__).parents[2] / "examples" / "json_bot.py"


def test_the_example_is_short():
    assert len(EXAMPLE.read_text().splitlines()) < 80


async def test_the_example_registers_as_a_bot_and_plays_a_match(server):
    bot = await asyncio.create_subprocess_exec(
        *(sys.executable, EXAMPLE, f"ws://127.0.0.1:{server.http_port}/ws", "MyBot"),
        env=os.environ | {"BOT_PASSWORD": PASSWORD, "no_proxy": "127.0.0.1"},
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        assert b"ready" in await bot.stdout.readline()
        alice = await server.register("alice")
        await alice.ask("invite", name="MyBot", length=2)
        table = await alice.expect("table", how="started")
        assert [player["bot"] for player in table["players"]] == [False, True]
        while not alice.state["outcome"]:
            if set(STEPS) & set(alice.allowed):
                await act(alice)
            else:
                await alice.expect("update")
        assert alice.state["outcome"]["ending"] == "borne_off"
    finally:
        bot.terminate()
        await bot.wait()
