"""A person at a terminal, and input that no person would type."""

import random

import pytest

from tests.protocols.fibs.stage import news_is_out
from tests.support import text_client


async def shown_after(client, data, ending=b"> "):
    await client.prompted("> ")
    start = len(client.raw)
    await client.write(data)
    await client.until(lambda: client.raw[start:].endswith(ending))
    return client.raw[start:]


async def test_prompts_follow_replies_empty_lines_and_ctrl_c(server):
    alice = await text_client.register(server, "alice")
    assert await shown_after(alice, b"back\r\n") == b"** You're not away.\r\n> "
    assert await shown_after(alice, b"\r\n") == b"> "
    assert await shown_after(alice, b"half a li\x03") == b"\r\n> "
    interrupt = b"\xff\xf4\xff\xfd\x06"  # as telnet sends it, asking for a timing mark
    assert await shown_after(alice, interrupt) == b"\xff\xfb\x06\r\n> "
    assert await shown_after(alice, b"!!\r\n") == b"** You're not away.\r\n> "
    await alice.write(b"\x04")
    await alice.closed()
    assert alice.raw.endswith(b"> \r\n" + b" " * 29 + b"Goodbye.\r\n")


async def test_what_was_being_typed_is_shown_again_after_an_interruption(server):
    bob = await text_client.register(server, "bob")
    alice = await text_client.register(server, "alice")
    await alice.ask("toggle bell")
    await alice.write(b"wh")
    await bob.ask("tell alice hi")
    await alice.prompted("> wh")
    assert alice.raw.endswith(b"> \r\n\abob says: hi\r\n> wh")


async def test_a_client_program_can_ask_for_a_line_end_after_the_prompt(server):
    alice = await text_client.register(server, "alice")
    shown = await shown_after(alice, b"toggle telnet\r\n", b"> \r\n")
    assert shown == b"** You use a client program and will receive extra 'newlines'.\r\n> \r\n"


async def test_long_lines_are_wrapped_so_that_no_part_passes_for_a_line(stage):
    await stage.enter("alice", mode="telnet")
    await stage.start()
    alice, bob, _ = stage.clients.values()
    for client in (alice, bob):
        await client.send("set linelength 40", "set boardstyle 3", "toggle wrap")
    await stage.skip()
    await stage.play("""
        bob   > say these words fill up a line board:You:bob:5
        bob   < 16 alice these words fill up a line board:You:bob:5
        alice < bob says: these words fill up a line
        alice <   board:You:bob:5
        alice > board
        alice < BOARD
    """)


async def test_a_long_reply_comes_a_page_at_a_time(server):
    alice = await text_client.register(server, "alice")
    await alice.ask("set pagelength 8")
    more = b"-- Return for more, q to stop -- "
    assert (await shown_after(alice, b"toggle\r\n", more)).count(b"\r\n") == 7
    await alice.send("")
    await alice.expect("double  ")
    await alice.prompted(more.decode())
    await alice.send("q")
    await alice.prompted("> ")
    assert not any("wrap" in line for line in await alice.lines())


async def test_an_over_long_line_is_refused_and_the_next_is_read(server):
    alice = await text_client.player(server, "alice")
    await alice.write(b"shout " + b"x" * 60_000 + b"\r\n")
    assert await alice.ask("back") == [
        "** A command is at most 4096 bytes long.",
        "** You're not away.",
    ]


@pytest.mark.parametrize("websocket", [False, True])
@pytest.mark.parametrize("logged_in", [False, True])
async def test_a_line_that_never_ends_closes_the_connection(server, websocket, logged_in):
    if logged_in:
        client = await text_client.register(server, "alice", websocket=websocket)
    else:
        client = await text_client.connect(server, websocket=websocket)
    for piece in (b"x" * 32768, b"x" * 32768, b"x"):
        await client.write(piece)
    await client.closed()
    assert client.heard[-1] == "** No line end in 65536 bytes."


async def test_a_flood_is_answered_in_order_and_line_for_line(start_server):
    server = await start_server(trusted_networks="", commands_per_minute=100)
    alice = await text_client.register(server, "alice")
    await alice.send(*(f"x{number}" for number in range(500)))
    await alice.until(lambda: sum(line.startswith("** ") for line in alice.heard) == 500)
    assert "** Unknown command: 'x90'" in alice.heard
    assert alice.heard[-1].startswith("** Too many commands.")


async def test_junk_harms_nobody(stage):
    await stage.start()
    chance = random.Random(1)
    for client in [await text_client.connect(stage.server), stage.clients.pop("carol")]:
        await client.write(chance.randbytes(20_000) + b"\r\n" * 300 + b"bye\r\n")
        await client.closed()
        assert b"went wrong" not in client.raw
    await news_is_out(stage.server)
    await stage.clients["alice"].ask("8/5 6/5")
    assert await stage.clients["bob"].expect("^alice moves") == "alice moves 8-5 6-5 ."
