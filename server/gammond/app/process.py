"""What each process of a site with several has: its lock, the broker, and a view of the others."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from typing import Any

import structlog

from gammond.app.core import Core
from gammond.app.server import cancel, keep, unless_one_ends
from gammond.cluster import metrics
from gammond.cluster.agreement import Agreement
from gammond.cluster.broker import Broker
from gammond.cluster.census import Census
from gammond.cluster.courier import Courier
from gammond.cluster.node import Node
from gammond.cluster.peer import SILENT_SECONDS
from gammond.cluster.version import message_version
from gammond.model.events import Notice, Topic
from gammond.model.facts import Broadcast
from gammond.model.layout import NodeRole
from gammond.model.phrases import Phrase
from gammond.runtime.errors import OperatorError
from gammond.runtime.settings import Settings
from gammond.runtime.stopwatch import GRACE_SECONDS
from gammond.runtime.tasks import at_most
from gammond.store.database import Database
from gammond.store.membership import Membership
from gammond.store.writer import Writer

log = structlog.get_logger()

LOBBY_SECONDS = 30
"""How long a host or a gateway that starts waits for a lobby."""
_BROKER_SECONDS = 2
_LEAVING_SECONDS = 2
_UNNOTICED_SECONDS = SILENT_SECONDS + GRACE_SECONDS
"""How long clocks may run on after a fault."""
_PARTING_SILENCE_SECONDS = 2


class Process:
    def __init__(self, stack: AsyncExitStack, settings: Settings, role: NodeRole) -> None:
        self._stack = stack
        database = Database(settings.database_url, pool_size=2 if role is NodeRole.HOST else 5)
        stack.push_async_callback(database.close)
        patience = settings.lock_timeout_seconds
        self._membership = Membership(database, patience, role, message_version())
        stack.push_async_callback(self._membership.release)
        self._broker = Broker(settings)
        self.core = core = Core(settings, database, Writer(self._membership))
        self.node = Node(self._membership.me, self._broker, core.lifecycle, core.tasks)
        self.census = Census(self.node, database, patience)
        self.courier = Courier(self.node, core.bus)
        self._agreement = Agreement(self.node, settings)
        self.vital: list[asyncio.Task[None]] = []
        self._was_whole = False
        core.writer.on_answer = self._database_answered
        core.vitals.measurements.append(self._measure)

    async def join(self, before: Callable[[], Awaitable[None]] | None = None) -> None:
        """A lobby stands by until it has the database. The others wait for a lobby."""
        stack, membership, node, broker = self._stack, self._membership, self.node, self._broker
        await broker.connect()
        stack.push_async_callback(broker.close)
        if node.me.role is not NodeRole.LOBBY:
            await membership.wait_for_lobby(LOBBY_SECONDS, _say_that_no_lobby_runs)
        await membership.acquire(wait=True, on_waiting=_say_that_it_stands_by)
        self.vital.append(writing := keep(stack, self.core.writer.run()))
        stack.push_async_callback(self.core.close)
        if before:
            await before()
        await broker.listen(membership.charter.secret, node.me.id, node.hear)
        await self.census.join()
        stack.push_async_callback(self._leave, writing)
        watches = self.census.run, self.census.until_given_up, broker.until_closed
        for work in (node.keep_sending, node.keep_beating, *watches):
            self.vital.append(keep(stack, work()))
        self.core.start()

    def serve(self) -> None:
        self.core.lifecycle.serving = True
        self.core.tasks.repeat(_BROKER_SECONDS / 10, self._watch_the_broker)

    async def if_possible(
        self, work: Callable[[], Coroutine[Any, Any, None]], seconds: float
    ) -> None:
        """For a process that stops, which neither an outage nor its own failure may hold up."""
        if self.core.lifecycle.has_database and not any(task.done() for task in self.vital):
            with suppress(OperatorError, TimeoutError):
                async with AsyncExitStack() as stack, asyncio.timeout(seconds):
                    silence = keep(stack, self._until_the_database_is_silent())
                    await unless_one_ends([*self.vital, silence], work())

    def on_stop(self, close: Callable[[], Awaitable[None]]) -> None:
        """It comes before all that has been started so far is stopped."""
        self._stack.push_async_callback(close)

    async def _until_the_database_is_silent(self) -> None:
        node, patience = self.node, _PARTING_SILENCE_SECONDS
        while (left := node.database_heard_at + patience - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(left)

    async def _leave(self, writing: asyncio.Task[None]) -> None:
        """It is last, so that the others need not wait to find that this one has gone."""
        await cancel(writing)  # a host whose handover failed still has tables
        if self.core.lifecycle.has_database:
            async with at_most(_LEAVING_SECONDS, OperatorError):
                await self._membership.release()
                await self.census.leave()

    def _database_answered(self) -> None:
        now, stopwatch, is_whole = time.monotonic(), self.core.stopwatch, self.node.is_whole
        was_prompt = now - self.node.database_heard_at < _UNNOTICED_SECONDS
        if self._was_whole and not (is_whole and was_prompt):
            stopwatch.refund(_UNNOTICED_SECONDS)
        if is_whole:
            stopwatch.wind()
        self.node.database_heard_at, self._was_whole = now, is_whole

    async def _watch_the_broker(self) -> None:
        lifecycle, has_broker = self.core.lifecycle, self.node.silent_seconds < _BROKER_SECONDS
        if has_broker != lifecycle.has_broker:
            lifecycle.has_broker = has_broker
            (log.info if has_broker else log.error)("broker back" if has_broker else "broker lost")
            paused = Notice(Topic.PAUSED, Phrase.CUT_OFF())
            unpaused = Notice(Topic.UNPAUSED, Phrase.IN_TOUCH())
            self.core.bus.publish(Broadcast(unpaused if has_broker else paused), only_here=True)

    def _measure(self) -> None:
        node = self.node
        metrics.ROLE.labels(node.me.role).set(1)
        metrics.WHOLE.set(node.is_whole)
        metrics.DIFFERING.set(len(self._agreement.differing))
        metrics.SHARDS.set(len(node.layout.shards_of(node.me.id)))
        for role in NodeRole:
            metrics.MEMBERS.labels(role).set(len(node.layout.ids_of(role)))


def _say_that_no_lobby_runs() -> None:
    log.warning("no lobby is running; waiting for one", seconds=LOBBY_SECONDS)


def _say_that_it_stands_by() -> None:
    print("gammond is standing by.", flush=True)
