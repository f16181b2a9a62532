"""A host's share of the matches: taking up the shards that come to it, and handing some on."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from itertools import accumulate

import structlog

from gammond.cluster import metrics
from gammond.cluster.census import Census
from gammond.cluster.messages import Adopt
from gammond.cluster.node import Node
from gammond.cluster.peer import Peer
from gammond.matches.interface import Matches
from gammond.matches.share import Elsewhere
from gammond.matches.tables import Tables
from gammond.matches.uptime import Uptime
from gammond.model.layout import Layout, shard_of
from gammond.runtime.errors import Outage
from gammond.runtime.tasks import at_most
from gammond.store.database import Database
from gammond.store.errors import DatabaseInUse
from gammond.store.journals import MATCHES_AT_ONCE
from gammond.store.rereading import needing_tables

log = structlog.get_logger()

_LOADING_SECONDS = 1
_TABLES_AT_ONCE = 20
"""They all pause until the other host has loaded them."""


class Handover:
    def __init__(
        self,
        node: Node,
        census: Census,
        tables: Tables,
        matches: Matches,
        uptime: Uptime,
        database: Database,
    ) -> None:
        self._node = node
        self._census = census
        self._tables = tables
        self._matches = matches
        self._uptime = uptime
        self._database = database
        self._giving: set[int] = set()
        self._unloaded: set[int] = set()
        self._has_unloaded, self._has_surplus = asyncio.Event(), asyncio.Event()
        self._loading, self._handing_over = asyncio.Lock(), asyncio.Lock()
        node.on_layout(self._layout_changed)
        node.answer(Adopt, self._adopt)

    async def keep_loading(self) -> None:
        while True:
            await self._has_unloaded.wait()
            await self.load()

    async def keep_balance(self) -> None:
        """Gives a new host its share."""
        with suppress(DatabaseInUse):  # it has been given up, and the census ends the process
            while True:
                await self._has_surplus.wait()
                await self._hand_over_surplus()

    async def leave(self) -> None:
        """With no other host, the matches stay in play and wait for one."""
        await self._census.change(lambda layout: layout.leaving(self._node.me.id))
        await self._hand_over_surplus()

    async def load(self) -> None:
        """Whoever needs a table sooner loads it. This is for its clock."""
        async with self._loading:
            while shards := set(self._unloaded):
                await self._uptime.agree()
                needing = await needing_tables(self._database, shards)
                for start in range(0, len(needing), MATCHES_AT_ONCE):  # which are read together
                    await asyncio.gather(
                        *map(self._load_table, needing[start : start + MATCHES_AT_ONCE])
                    )
                self._unloaded -= shards
            self._has_unloaded.clear()

    def _layout_changed(self, before: Layout) -> None:
        self._update_share()
        self._has_surplus.set()

    def _update_share(self) -> None:
        share = self._tables.share
        own = self._node.layout.shards_of(self._node.me.id) - self._giving
        self._unloaded |= own - (share.shards or set())
        share.shards = own
        self._has_unloaded.set()

    async def _adopt(self, peer: Peer, adopt: Adopt) -> None:
        with suppress(DatabaseInUse):
            await self._census.refresh()
            await self.load()

    async def _load_table(self, match_id: int) -> None:
        try:
            with suppress(Elsewhere):
                await self._matches.view(match_id)
        except Outage:
            raise
        except Exception:  # one unreadable match must not keep the rest waiting for ever
            log.exception("cannot take over a match", match=match_id)

    async def _hand_over_surplus(self) -> None:
        async with self._handing_over:
            while shards := self._giving or self._next_to_give():
                await self._give(shards)
            self._has_surplus.clear()

    def _next_to_give(self) -> set[int]:
        layout, me = self._node.layout, self._node.me.id
        counts = Counter(shard_of(table.info.id) for table in self._tables)
        # By their lowest bits first, so that matches which start in a row get different hosts.
        own = sorted(layout.shards_of(me), key=lambda number: f"{number:08b}"[::-1])
        emptiest = sorted(own, key=counts.__getitem__)[: layout.surplus_of(me)]
        totals = accumulate(map(counts.__getitem__, emptiest))
        return set(emptiest[: max(1, sum(total <= _TABLES_AT_ONCE for total in totals))])

    async def _give(self, shards: set[int]) -> None:
        """After an outage it is repeated, since the layout may or may not have changed."""
        node, started = self._node, time.perf_counter()
        self._giving = shards
        self._update_share()
        await self._tables.let_go()
        await self._census.change(lambda seen: seen.dealt(shards & seen.shards_of(node.me.id)))
        self._giving = set()
        self._update_share()
        hosts = {node.layout.shards[number].host for number in shards}
        takers = [peer for peer in node.peers.values() if peer.id in hosts and not peer.is_silent]
        async with at_most(_LOADING_SECONDS):
            await asyncio.gather(*(peer.ask(Adopt()) for peer in takers), return_exceptions=True)
        metrics.HANDOVER_SECONDS.observe(time.perf_counter() - started)
