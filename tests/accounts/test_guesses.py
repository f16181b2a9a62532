"""The limits on wrong passwords and codes."""

import asyncio
from collections import Counter

import pytest

from tests.support.server import PASSWORD
from tests.support.staff import BEHIND_PROXY, register_from, session

HOME, HOLIDAY = "198.51.100.1", "198.51.100.2"


@pytest.fixture
async def server(start_server):
    limits = {"failed_logins_per_hour": 4, "failed_logins_per_account_per_hour": 3}
    server = await start_server(**BEHIND_PROXY, **limits)
    server.alice = await register_from(server, "alice", HOME)
    return server


async def at_once(server, addresses, **fields):
    fields = {"name": "alice", "password": "a wrong guess"} | fields
    return Counter(await asyncio.gather(*(session(server, each, **fields) for each in addresses)))


async def test_guesses_sent_together_stop_at_the_limit_of_their_address(server):
    assert await at_once(server, [HOME] * 12) == {"bad_login": 4, "rate_limited": 8}
    assert await session(server, HOME, name="alice", password=PASSWORD) == "rate_limited"


async def test_an_ipv6_network_counts_as_one_address(server):
    addresses = [f"2001:db8::{number}" for number in range(6)]
    assert await at_once(server, addresses, name="nobody") == {"bad_login": 4, "rate_limited": 2}


@pytest.mark.both_arrangements
async def test_strangers_share_the_accounts_limit_and_cannot_lock_its_owner_out(server):
    strangers = ["203.0.113.1", "203.0.113.2"]
    assert await at_once(server, strangers) == {"bad_login": 2}
    assert await at_once(server, strangers * 3) == {"bad_login": 1, "rate_limited": 5}
    assert await at_once(server, ["203.0.113.3"] * 3) == {"bad_login": 1, "rate_limited": 2}

    assert await at_once(server, [HOME] * 2) == {"bad_login": 2}
    for address in (HOME, HOLIDAY):
        assert await session(server, address, name="alice", password=PASSWORD) == "ok"
    await (await server.connect()).enter("login", token=server.alice.token)


async def test_right_passwords_sent_together_are_not_counted(server):
    assert await at_once(server, [HOLIDAY] * 10, password=PASSWORD) == {"ok": 10}


async def test_recovery_codes_and_confirmations_share_the_limit(server):
    wrong_codes = await at_once(server, [HOME] * 3, action="recover", code="wrong")
    assert wrong_codes == {"bad_recovery_code": 3}
    assert await server.alice.refusal("delete_account", password="wrong") == "wrong_password"
    assert await server.alice.refusal("delete_account", password="wrong") == "rate_limited"
    assert await at_once(server, [HOME], action="recover", code="wrong") == {"rate_limited": 1}
