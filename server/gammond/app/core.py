"""The parts that every process has, whatever its role."""

import asyncio

from gammond.accounts.accounts import Accounts
from gammond.accounts.bans import Bans
from gammond.accounts.house_rules import HouseRules
from gammond.accounts.limits import Limits
from gammond.accounts.login import Login
from gammond.accounts.mailbox import Mailbox
from gammond.app.notifying import Notifying
from gammond.matches.absence import LivePolicy
from gammond.matches.policies import Policies
from gammond.model.events import Notice, Topic
from gammond.model.facts import Broadcast, StopOrdered
from gammond.model.phrases import Phrase
from gammond.runtime import metrics
from gammond.runtime.bus import Bus
from gammond.runtime.lifecycle import Lifecycle
from gammond.runtime.settings import Settings
from gammond.runtime.stopwatch import Stopwatch
from gammond.runtime.tasks import Tasks
from gammond.runtime.vitals import Vitals
from gammond.store.database import Database
from gammond.store.writer import Writer


class Core:
    def __init__(self, settings: Settings, database: Database, writer: Writer) -> None:
        self.settings, self.database, self.writer = settings, database, writer
        self.lifecycle, self.tasks, self.stopwatch = Lifecycle(), Tasks(), Stopwatch()
        self.bus = bus = Bus()
        writer.on_answer, writer.on_availability = self.stopwatch.wind, self._on_availability
        bus.subscribe(StopOrdered, lambda _: self.lifecycle.stop_requested.set())

        self.limits, self.bans = Limits(settings), Bans(bus)
        self.house_rules = HouseRules(settings, database, bus)
        self.login = Login(settings, database, bus, self.limits, self.bans, self.house_rules)
        self.accounts = Accounts(database, bus)
        self.mailbox = Mailbox(database, settings.max_stored_messages)
        self.notifying = Notifying(settings, database, self.limits, self.tasks, self.house_rules)
        self.policies = Policies(LivePolicy(settings.stall_seconds, settings.saved_match_days))
        self.vitals = Vitals(self.lifecycle, settings.metrics_token, [self._measure])

    def start(self) -> None:
        self.tasks.supervise(metrics.measure_loop_lag)
        self.tasks.repeat(60, self.limits.prune)

    async def close(self) -> None:
        await self.tasks.cancel()
        self.login.passwords.close()

    def _measure(self) -> None:
        metrics.READY.set(self.lifecycle.is_ready)
        metrics.TASKS.set(len(asyncio.all_tasks()))
        metrics.QUEUED.labels("commits").set(self.writer.queued)

    def _on_availability(self, available: bool) -> None:
        self.lifecycle.has_database = available
        paused = Notice(Topic.PAUSED, Phrase.PAUSED())
        unpaused = Notice(Topic.UNPAUSED, Phrase.UNPAUSED())
        self.bus.publish(Broadcast(unpaused if available else paused), only_here=True)


def often(limit_seconds: float, at_most: float = 5) -> float:
    """How often to look, so that a time limit is kept to within a few percent."""
    return max(0.05, min(at_most, limit_seconds / 20))
