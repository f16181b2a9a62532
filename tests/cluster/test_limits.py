"""Limits hold for the site, however requests are spread over its gateways."""

import asyncio
from collections import Counter

from gammond.accounts import limits
from gammond.cluster import claims
from tests.support.live_positions import LAST_ROLL
from tests.support.second_factor import add_factor
from tests.support.server import PASSWORD
from tests.support.staff import BEHIND_PROXY, session

STRANGER = "203.0.113.1"


async def tally(requests):
    """How many got each answer."""
    answers = await asyncio.gather(*requests, return_exceptions=True)
    return Counter(
        each if isinstance(each, str) else getattr(each, "code", "ok") for each in answers
    )


async def test_requests_made_at_three_gateways_at_once_stop_at_the_limit(site, monkeypatch):
    monkeypatch.setattr(limits, "WRONG_CODES_AN_HOUR", 2)
    names = "registrations_per_hour", "guests_per_hour", "rollout_quota", "max_open_reports"
    site.settings |= dict.fromkeys(names, 2) | {"analyse_here": False}
    site.settings |= {"trusted_proxies": "127.0.0.1", "trusted_networks": "127.0.0.1"}
    _, _, *gateways = await site.start_all("lobby", "host", "gateway", "gateway", "gateway")
    await add_factor(await gateways[0].register("bob"))
    await gateways[0].register("alice")
    devices = [await gateway.login("alice", alongside=True) for gateway in gateways]

    def sessions(**fields):
        return tally(session(gateway, STRANGER, **fields) for gateway in gateways * 2)

    def commands(kind, **fields):
        return tally(device.ask(kind, **fields) for device in devices * 2)

    wrong_codes = await sessions(name="bob", password=PASSWORD, otp="12345")
    assert wrong_codes == {"bad_otp": 2, "rate_limited": 4}
    assert await sessions(action="guest") == {"ok": 2, "rate_limited": 4}
    assert await tally(
        session(gateway, STRANGER, action="register", name=f"new_{letter}", password=PASSWORD)
        for gateway, letter in zip(gateways * 2, "abcdef", strict=True)
    ) == {"ok": 2, "rate_limited": 4}
    assert await commands("rollout", xgid=LAST_ROLL) == {"ok": 2, "rollouts_spent": 4}
    assert await commands("report", name="bob", text="rude") == {"ok": 2, "too_many_reports": 4}


async def test_guesses_stay_counted_while_gateways_come_and_go(site, monkeypatch):
    site.settings |= BEHIND_PROXY | {"failed_logins_per_hour": 2}
    _, old = await site.start_all("lobby", "gateway")
    guess = {"name": "nobody", "password": "a wrong guess"}
    assert await session(old, STRANGER, **guess) == "bad_login"
    new = await site.start("gateway")

    async with old.parts.limits.locks.hold("guesses from", STRANGER):
        with monkeypatch.context() as patch:
            patch.setattr(claims, "_PATIENCE_SECONDS", 0)
            assert await session(new, STRANGER, **guess) == "busy"
        assert await session(new, "203.0.113.2", **guess) == "bad_login"
        waiting = tally(session(new, STRANGER, **guess) for _ in range(2))
        answers, _ = await asyncio.gather(waiting, site.crash(old))
        assert answers == {"bad_login": 1, "rate_limited": 1}
