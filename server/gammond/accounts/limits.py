"""How much one address, account or connection may ask of the server."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from gammond.model.refusals import Reason, Refusal
from gammond.runtime.locks import SiteLocks
from gammond.runtime.settings import Settings
from gammond.runtime.turnstile import Turnstile

_MINUTE = 60
_HOUR = 3600
_LONGEST_DELAY_SECONDS = 5
WRONG_CODES_AN_HOUR = 10


def parse_address(address: str) -> IPv4Address | IPv6Address:
    """An IPv4 address that came through an IPv6 socket counts as IPv4."""
    parsed = ip_address(address.partition("%")[0])
    return (parsed.ipv4_mapped or parsed) if isinstance(parsed, IPv6Address) else parsed


class Rate:
    """At most `count` in a burst, and `count` for each `seconds` in the long run, for each key.

    The key None is exempt.
    """

    def __init__(self, what: str, count: int, seconds: float) -> None:
        self.what = what
        self._seconds = seconds
        self._cost = seconds / count
        self._paid_off_at: dict[Hashable, float] = {}
        self.on_charge: Callable[[Hashable, float], None] | None = None

    def check(self, key: Hashable, count: float = 1) -> None:
        """Refuse if `key` has less than `count` left to spend."""
        if (wait := self._wait(key, count)) > 1e-6:
            raise Refusal(Reason.RATE_LIMITED, self.what, math.ceil(wait))

    def spend(self, key: Hashable, count: float = 1) -> None:
        if key is not None:
            self.check(key, count)
            self._charge(key, count)

    async def pace(self, key: Hashable, count: float = 1) -> None:
        """Spend, but wait where `spend` would refuse."""
        if key is not None:
            wait = self._wait(key, count)
            if wait < _LONGEST_DELAY_SECONDS:
                self._charge(key, count)
            if wait > 0:
                await asyncio.sleep(min(wait, _LONGEST_DELAY_SECONDS))

    def note(self, key: Hashable, count: float) -> None:
        """Count what was spent, here or in another process."""
        paid_off_at = max(self._paid_off_at.get(key, 0), time.monotonic())
        self._paid_off_at[key] = paid_off_at + count * self._cost

    def debts(self) -> dict[Hashable, float]:
        """By key, the seconds until what was spent is paid off."""
        now = time.monotonic()
        return {key: at - now for key, at in self._paid_off_at.items() if at > now}

    def adopt(self, debts: Mapping[Hashable, float]) -> None:
        now = time.monotonic()
        for key, seconds in debts.items():
            self._paid_off_at[key] = max(self._paid_off_at.get(key, 0), now + seconds)

    def refund(self, key: Hashable, count: int = 1) -> None:
        if key in self._paid_off_at:
            self._paid_off_at[key] -= count * self._cost

    def prune(self) -> None:
        now = time.monotonic()
        self._paid_off_at = {key: at for key, at in self._paid_off_at.items() if at > now}

    def _wait(self, key: Hashable, count: float) -> float:
        debt = self._paid_off_at.get(key, 0) - time.monotonic()
        return debt + count * self._cost - self._seconds if debt > 0 else 0

    def _charge(self, key: Hashable, count: float) -> None:
        self.note(key, count)
        if self.on_charge:
            self.on_charge(key, count)


class Occupancy:
    """Open connections, in all and from each source. The source None is exempt from its share."""

    def __init__(self, settings: Settings) -> None:
        self.count = 0
        self._settings = settings
        self.count_from: Counter[str] = Counter()
        self.elsewhere: dict[int, dict[str, int]] = {}
        """The same counts at each other gateway."""
        self.on_change: Callable[[str], None] = lambda source: None

    def admit(self, source: str | None) -> None:
        """Count a new connection, or refuse it. The caller calls `release` when it closes."""
        if self.count >= self._settings.max_connections:
            raise Refusal(Reason.SERVER_FULL)
        if source:
            held = sum(each.get(source, 0) for each in (self.count_from, *self.elsewhere.values()))
            if held >= self._settings.max_connections_per_address:
                raise Refusal(Reason.TOO_MANY_CONNECTIONS)
            self.count_from[source] += 1
            self.on_change(source)
        self.count += 1

    def release(self, source: str | None) -> None:
        self.count -= 1
        if source:
            self.count_from[source] -= 1
            if not self.count_from[source]:
                del self.count_from[source]
            self.on_change(source)


class Limits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.locks = SiteLocks()
        self.players = Occupancy(settings)
        self.http_connections = Occupancy(settings)
        self.tls_handshakes = Occupancy(settings)
        self.source = lru_cache(maxsize=4096)(self._source)
        self.registrations = Rate("registrations", settings.registrations_per_hour, _HOUR)
        self.guests = Rate("guests", settings.guests_per_hour, _HOUR)
        self.logins = Rate("logins", settings.logins_per_minute, _MINUTE)
        self.failed_logins = Rate("failed logins", settings.failed_logins_per_hour, _HOUR)
        self.failed_logins_to_account = Rate(
            "failed logins", settings.failed_logins_per_account_per_hour, _HOUR
        )
        self.suspects = Rate("failed logins", 1, _HOUR)
        """By account and address, once the account's budget is spent."""
        # For the account, from all addresses: six digits would not stand up to many of those.
        # Only who knows the password can use it up, and backup codes work regardless.
        self.wrong_codes = Rate("wrong codes", WRONG_CODES_AN_HOUR, _HOUR)
        # Failed jobs and deleted imports leave the quota's count, but not without limit.
        self.analyses = Rate("analyses", 2 * settings.analysis_quota, 24 * _HOUR)
        self.commands = Rate("commands", settings.commands_per_minute, _MINUTE)
        self.chat = Rate("messages", settings.chat_per_minute, _MINUTE)
        self.invitations = Rate("invitations", settings.invitations_per_minute, _MINUTE)
        self.hints = Rate("hints", settings.hints_per_minute, _MINUTE)
        self.practice = Rate("answers", settings.answers_per_minute, _MINUTE)
        self.positions = Rate("positions", settings.positions_per_minute, _MINUTE)
        self.uploads = Rate("uploads", settings.uploads_per_hour, _HOUR)
        self.mailed_codes = Rate("mails", settings.mailed_codes_per_hour, _HOUR)
        self.notification_mails = Rate("mails", settings.notification_mails_per_day, 24 * _HOUR)
        self.http_requests = Rate("requests", settings.http_requests_per_minute, _MINUTE)
        # Refusing takes time too, so an address that ignores its refusals is answered slowly.
        self.refusals = Rate("refusals", 2000, 4)
        # Each lets a millisecond or two of work into a turn of the event loop.
        self.requesting, self.logging_in, self.hanging_up = (
            Turnstile(3),
            Turnstile(4),
            Turnstile(16),
        )

    @property
    def connections(self) -> int:
        """Telnet and websocket connections, logged in or not."""
        return self.players.count

    def unless_trusted(self, address: str | None, key: Hashable) -> Hashable:
        """`key`, or None where `address` is exempt from limits."""
        return key if self.source(address) else None

    async def spend_in_turn(self, rate: Rate, key: Hashable, count: float = 1) -> None:
        """For a limit that must hold even for requests made at several gateways at once."""
        async with self.locks.hold(rate.what, key):
            rate.spend(key, count)

    def admit(self, address: str) -> None:
        self.players.admit(self.source(address))

    def release(self, address: str) -> None:
        self.players.release(self.source(address))

    def rates(self) -> dict[str, Rate]:
        return {name: rate for name, rate in vars(self).items() if isinstance(rate, Rate)}

    async def prune(self) -> None:
        for rate in self.rates().values():
            rate.prune()

    def _source(self, address: str | None) -> str | None:
        """What an address is counted as; None for one that is exempt."""
        if address is None:
            return None
        parsed = parse_address(address)
        if any(parsed in network for network in self._settings.trusted_networks):
            return None
        return str(ip_network((parsed, 64), strict=False) if parsed.version == 6 else parsed)
