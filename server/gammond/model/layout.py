"""Which processes serve a site, and which host has which matches."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, TypeAlias

SHARDS = 256

NodeId: TypeAlias = int
"""Names one run of one process."""


class NodeRole(StrEnum):
    LOBBY = "lobby"
    HOST = "host"
    GATEWAY = "gateway"


class Member(NamedTuple):
    id: NodeId
    role: NodeRole
    leaving: bool = False
    """A host that is handing its matches over, and takes no more."""


class Shard(NamedTuple):
    host: NodeId | None = None
    since: int = 0
    """The epoch of its last move, which tells of one that has gone away and come back."""


def shard_of(key: int) -> int:
    """`key` is the id of a match, or of a user for what concerns all their matches."""
    return key % SHARDS


class Layout(NamedTuple):
    """Each change gives the next epoch."""

    epoch: int = 0
    members: tuple[Member, ...] = ()
    """Oldest first."""
    shards: tuple[Shard, ...] = (Shard(),) * SHARDS

    def has(self, node: NodeId) -> bool:
        return any(member.id == node for member in self.members)

    def ids_of(self, role: NodeRole) -> list[NodeId]:
        return [member.id for member in self.members if member.role is role]

    def shards_of(self, host: NodeId | None) -> set[int]:
        return {number for number, shard in enumerate(self.shards) if shard.host == host}

    def moved_since(self, earlier: Layout) -> set[int]:
        return {number for number, shard in enumerate(self.shards) if shard.since > earlier.epoch}

    def surplus_of(self, host: NodeId) -> int:
        """How many shards the host should hand over."""
        takers = self._takers()
        fair = math.ceil(SHARDS / len(takers)) if host in takers else 0
        return max(0, len(self.shards_of(host)) - fair)

    def joined(self, member: Member) -> Layout:
        """A lobby joins only with the database's lock, so it replaces any other."""
        replaced = self.ids_of(NodeRole.LOBBY) if member.role is NodeRole.LOBBY else []
        kept = [each for each in self.members if each.id not in (member.id, *replaced)]
        return self._replace(members=(*kept, member)).dealt(self.shards_of(None))

    def leaving(self, host: NodeId) -> Layout:
        members = (each._replace(leaving=each.leaving or each.id == host) for each in self.members)
        return self._replace(members=tuple(members)).dealt(())

    def without(self, node: NodeId) -> Layout:
        members = tuple(each for each in self.members if each.id != node)
        return self._replace(members=members).dealt(self.shards_of(node))

    def dealt(self, numbers: Iterable[int]) -> Layout:
        """With each of these shards at the host that has the fewest, if there is a host."""
        epoch, shards, takers = self.epoch + 1, list(self.shards), self._takers()
        numbers = set(numbers)
        counts = Counter(shard.host for at, shard in enumerate(shards) if at not in numbers)
        for number in sorted(numbers):
            host = min(takers, key=counts.__getitem__, default=None)
            shards[number] = Shard(host, epoch)
            counts[host] += 1
        return Layout(epoch, self.members, tuple(shards))

    def _takers(self) -> list[NodeId]:
        return [each.id for each in self.members if each.role is NodeRole.HOST and not each.leaving]
