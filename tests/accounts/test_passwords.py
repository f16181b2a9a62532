import asyncio
import os
import sys
import threading
from contextlib import AsyncExitStack

import pytest

from gammond.accounts.passwords import MOST_SOURCES_WAITING, Passwords
from gammond.model.refusals import Refusal
from tests.support.raw import eventually
from tests.support.server import PASSWORD
from tests.support.staff import coming_from


async def test_a_hash_is_argon2id_and_fits_the_password_however_it_is_typed():
    passwords = Passwords()
    stored = await passwords.hash("caf\N{LATIN SMALL LETTER E WITH ACUTE} au lait")
    assert stored.startswith("$argon2id$v=19$m=19456,t=2,p=1$")
    assert await passwords.verify(stored, " cafe\N{COMBINING ACUTE ACCENT} au lait ")
    assert not await passwords.verify(stored, "cafe au lait")
    passwords.close()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a priority for each thread")
async def test_hashing_gives_way_to_the_thread_that_runs_the_matches():
    niceness, threads = os.nice(0), set(threading.enumerate())
    passwords = Passwords(cheap=True)
    await passwords.hash(PASSWORD)
    [hashing] = set(threading.enumerate()) - threads
    assert os.getpriority(os.PRIO_PROCESS, hashing.native_id) == min(19, niceness + 10)
    assert os.nice(0) == niceness
    passwords.close()


async def test_a_flood_of_logins_from_one_address_does_not_hold_up_another(start_server):
    server = await start_server(trusted_networks="", trusted_proxies="127.0.0.1/32")
    await server.register("alice")
    await server.register("mallory")
    passwords = server.parts.login.passwords
    flood = [await server.connect(additional_headers=coming_from("192.0.2.1")) for _ in range(10)]
    async with passwords.turn("192.0.2.1"):  # a hash of the flood's that takes for ever
        logins = asyncio.gather(*(c.refusal("login", name="mallory", password="x") for c in flood))
        await eventually(lambda: passwords.waiting > 1)
        honest = await server.connect(additional_headers=coming_from("192.0.2.2"))
        await honest.enter("login", name="alice", password=PASSWORD)
        assert not logins.done()
    assert set(await logins) == {"bad_login"}
    assert passwords.waiting == 0


async def test_too_many_addresses_at_once_are_told_to_come_back():
    passwords = Passwords()
    async with AsyncExitStack() as waiting:
        for number in range(MOST_SOURCES_WAITING):
            await waiting.enter_async_context(passwords.turn(f"192.0.2.{number}"))
        await waiting.enter_async_context(passwords.turn(None))
        with pytest.raises(Refusal, match="busy"):
            await waiting.enter_async_context(passwords.turn("198.51.100.1"))
    assert passwords.waiting == 0
