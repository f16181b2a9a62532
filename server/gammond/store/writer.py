"""The one writer of live matches: it commits whatever has queued up since its last commit."""

import asyncio
import time
from collections.abc import Callable, Sequence

import structlog

from gammond.runtime.metrics import COMMIT_SECONDS
from gammond.store.errors import StoreError, WriteRefused, describe, is_conflict, is_outage
from gammond.store.ownership import Ownership
from gammond.store.recording import MatchWrite, Receipt, append, is_recorded, journal_only, record

log = structlog.get_logger()

_PULSE_SECONDS = 0.25
_RETRY_SECONDS = 0.2
_ANSWER_SECONDS = 10
_CONFLICTS_IN_A_ROW = 5  # more than these pause play, so that no clock runs meanwhile
_LARGEST_BATCH = 500  # a batch that always took too long would be retried for ever


class Commit:
    """A queued write. It goes on even if whoever waits for it is cancelled."""

    __slots__ = ("_done", "write")

    def __init__(self, write: MatchWrite, done: asyncio.Future[Receipt]) -> None:
        self.write = write
        self._done = done

    def outcome(self) -> asyncio.Future[Receipt]:
        """Resolves once the write is durable, through any outage; or raises `WriteRefused`."""
        if self._done.cancelled():
            self._done = self._done.get_loop().create_future()
        return self._done


class Writer:
    """Each table waits for its commit, so the queue never holds more than one write a table."""

    def __init__(self, ownership: Ownership) -> None:
        self.available = True
        self.on_availability: Callable[[bool], None] = lambda available: None
        self.on_answer: Callable[[], None] = lambda: None
        """Called whenever the database has answered, and so several times a second."""
        self._ownership = ownership
        self._queue: list[Commit] = []
        self._onlookers: list[asyncio.Event] = []
        self._wake = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    @property
    def queued(self) -> int:
        return len(self._queue)

    def commit(self, write: MatchWrite) -> Commit:
        commit = Commit(write, self._loop.create_future())
        self._queue.append(commit)
        self._wake.set()
        return commit

    async def catch_up(self) -> None:
        """Return once all that is queued now has its outcome."""
        self._onlookers.append(done := asyncio.Event())
        self._wake.set()
        await done.wait()

    async def run(self) -> None:
        """Write until cancelled; raises `DatabaseInUse` if another server takes over."""
        pulse = asyncio.create_task(self._pulse())
        try:
            while True:
                await self._wake.wait()
                batch, self._queue = self._queue[:_LARGEST_BATCH], self._queue[_LARGEST_BATCH:]
                onlookers = 0
                if not self._queue:
                    self._wake.clear()
                    onlookers = len(self._onlookers)
                await (self._write(batch) if batch else self._heartbeat())
                self.on_answer()
                for _ in range(onlookers):
                    self._onlookers.pop(0).set()
        finally:
            pulse.cancel()

    async def _pulse(self) -> None:
        """Wake the writer now and then, so that an idle one keeps the lock and sees an outage."""
        while True:
            await asyncio.sleep(_PULSE_SECONDS)
            self._wake.set()

    async def _heartbeat(self) -> None:
        try:
            async with asyncio.timeout(self._ownership.lock_timeout_seconds):
                await self._ownership.heartbeat()
        except Exception as error:
            await self._outlast(error)

    async def _write(self, batch: Sequence[Commit]) -> None:
        try:
            receipts = await self._commit_once([queued.write for queued in batch])
        except WriteRefused as refusal:
            if len(batch) > 1:
                for queued in batch:
                    await self._write([queued])
            else:
                batch[0].outcome().set_exception(refusal)
            return
        for queued, receipt in zip(batch, receipts, strict=True):
            queued.outcome().set_result(receipt)

    async def _commit_once(self, writes: Sequence[MatchWrite]) -> list[Receipt]:
        """Retry until the writes are stored exactly once."""
        unconfirmed: list[Receipt] | None = None
        conflicts = 0
        routine = journal_only(writes) if self._ownership.driver else None
        while True:
            connection = self._ownership.connection
            started = time.perf_counter()
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    if routine and not unconfirmed:
                        unconfirmed = routine
                        await append(self._ownership.driver, writes)
                    else:
                        async with connection.begin():
                            # A commit that got no answer may have happened all the same.
                            if not (
                                unconfirmed
                                and await is_recorded(connection, writes[0], unconfirmed[0])
                            ):
                                unconfirmed = await record(connection, writes)
            except Exception as error:
                if is_conflict(error):
                    conflicts += 1
                    if conflicts % _CONFLICTS_IN_A_ROW:
                        log.warning("commit repeated", cause=describe(error))
                        continue
                elif not is_outage(error) and not connection.invalidated:
                    raise WriteRefused(describe(error)) from None
                await self._outlast(error)
            else:
                COMMIT_SECONDS.observe(time.perf_counter() - started)
                return unconfirmed

    async def _outlast(self, error: Exception) -> None:
        """Return when the database is back and ours."""
        log.error("database lost", cause=describe(error))
        self._set_available(False)
        if isinstance(error, TimeoutError):
            self._ownership.database.hang_up()
        while not await self._regained():
            continue
        log.info("database back")
        self._set_available(True)

    async def _regained(self) -> bool:
        await asyncio.sleep(_RETRY_SECONDS)
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await self._ownership.regain()
        except StoreError:
            raise
        except Exception as error:
            if is_outage(error) or is_conflict(error):
                return False
            raise self._ownership.database.unavailable(error) from None

    def _set_available(self, available: bool) -> None:
        self.available = available
        self.on_availability(available)
