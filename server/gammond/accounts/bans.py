"""The bans in force. They are kept in memory, because every login and request asks."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from ipaddress import ip_network

from gammond.accounts.limits import parse_address
from gammond.model.accounts import Account
from gammond.model.bans import Ban, Network, Target
from gammond.model.facts import BansChanged
from gammond.model.phrases import with_reason
from gammond.model.refusals import Reason, Refusal
from gammond.runtime.bus import Bus
from gammond.store.bans import bans_in_force
from gammond.store.database import Database


class Bans:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._bans: dict[Target, Ban] = {}
        self._networks: list[Network] = []
        bus.subscribe(BansChanged, self._changed)

    async def load(self, database: Database) -> None:
        self.update(await bans_in_force(database))

    def update(self, changes: Mapping[Target, Ban | None]) -> None:
        """None lifts a ban."""
        merged = {**self.in_force(), **changes}
        self._bus.publish(BansChanged({target: ban for target, ban in merged.items() if ban}))

    def on(self, target: Target) -> Ban | None:
        ban = self._bans.get(target)
        return ban if ban and ban.ends_at > datetime.now(UTC) else None

    def in_force(self) -> dict[Target, Ban]:
        return {target: ban for target in self._bans if (ban := self.on(target))}

    def against(self, account: Account | None, address: str | None) -> Ban | None:
        """A network's ban spares staff, so that an administrator can always lift it."""
        targets: list[Target] = [account.id] if account else []
        if address and self._networks and not (account and account.is_staff):
            parsed = parse_address(address)
            targets += (network for network in self._networks if parsed in network)
        return next(filter(None, map(self.on, targets)), None)

    def check(self, account: Account | None, address: str | None) -> None:
        if ban := self.against(account, address):
            raise _refusal_for(ban)

    def _changed(self, fact: BansChanged) -> None:
        self._bans = dict(fact.in_force)
        self._networks = [target for target in self._bans if not isinstance(target, int)]


def _refusal_for(ban: Ban) -> Refusal:
    return Refusal(Reason.BANNED, with_reason(f"{ban.ends_at:%Y-%m-%d %H:%M} UTC.", ban.reason))


def parse_network(text: str) -> Network:
    """A lone IPv6 address stands for its /64, all of which its owner can use."""
    with suppress(ValueError):
        if "/" in text:
            return ip_network(text, strict=False)
        address = parse_address(text)
        return ip_network((address, 64 if address.version == 6 else 32), strict=False)
    raise Refusal(Reason.BAD_NETWORK, text[:50])
