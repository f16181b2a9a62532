"""What every connection does, whatever its protocol.

It takes one command at a time, writes once for each burst, never waits to send, and holds a
bounded amount in either direction.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

import structlog

from gammond.gateway.services import Services
from gammond.gateway.session import Session
from gammond.model.accounts import Account
from gammond.model.events import Event
from gammond.model.phrases import Words
from gammond.model.refusals import Reason, Refusal, reason_for
from gammond.model.views import Arrival, Welcome
from gammond.rules.actions import Departure
from gammond.rules.errors import IllegalAction, InvalidTerms
from gammond.runtime.errors import Outage
from gammond.runtime.metrics import COMMAND_SECONDS, REFUSALS

log = structlog.get_logger()

Command = TypeVar("Command")
Refused = Refusal | IllegalAction | InvalidTerms

MAX_LINE_BYTES = 4096
_MOST_QUEUED = 64
_GOODBYE_SECONDS = 2
_DRAIN_POLL_SECONDS = 0.05


class Wire(Protocol):
    """A TCP socket or a websocket, as a connection needs it."""

    def write(self, messages: list[bytes]) -> None:
        """Send them all in one write."""

    def backlog(self) -> int:
        """How many bytes are written but not yet sent."""

    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...

    def close(self) -> None:
        """Close once the backlog is sent."""

    def abort(self) -> None: ...


class Connection(ABC, Generic[Command]):
    """The wire calls `open`, `received` and `lost`; a protocol fills in the abstract methods."""

    # With its subclass's, these would be over 30, and then each connection gets a slow, large dict.
    __slots__ = (
        *("address", "closed", "me", "services", "session"),
        *("_admitted", "_idle", "_inbox", "_input_ended", "_loop", "_outbox", "_paused"),
        *("_rate_key", "_timer", "_wire"),
    )

    me: Session
    """`session`, for the commands and events that come only after a login."""

    def __init__(self, services: Services, wire: Wire, address: str) -> None:
        self.services = services
        self.address = address
        self.session: Session | None = None
        self.closed: Departure | None = None
        self._wire = wire
        self._loop = asyncio.get_running_loop()
        self._inbox: list[Command] = []
        self._outbox: list[bytes] = []
        self._idle: asyncio.Future[None] | None = None
        self._paused = False
        self._admitted = False
        self._input_ended = False
        self._timer: asyncio.TimerHandle | None = None
        self._rate_key = services.limits.unless_trusted(address, object())
        services.tasks.spawn(self._work())

    @abstractmethod
    def greet(self) -> None: ...

    @abstractmethod
    def received(self, data: bytes) -> None:
        """Cut what arrived into commands, and `enqueue` each."""

    @abstractmethod
    async def handle(self, command: Command) -> None:
        """Carry a command out and answer it. What it raises is passed to `refuse`."""

    @abstractmethod
    def refuse(self, error: Refused, command: Command | None) -> None:
        """Say why a command or, with None, the connection itself was refused."""

    @abstractmethod
    def send(self, event: Event) -> None: ...

    @abstractmethod
    def say_goodbye(self, why: Departure, text: str | Words) -> None:
        """The last words before the server closes the connection."""

    def open(self) -> None:
        try:
            self.services.limits.admit(self.address)
        except Refusal as refusal:
            self._refuse(refusal, None)
            self.close(Departure.REMOVED)
            return
        self._admitted = True
        self._set_timer(
            self.services.settings.login_seconds, lambda: self.dismiss(Departure.TIMED_OUT)
        )
        self.greet()

    def end_of_input(self) -> None:
        """The peer will send no more, but may still read the answers to what it sent."""
        self._input_ended = True
        self._wake()

    def lost(self, why: Departure = Departure.DROPPED) -> None:
        self._stop(why)
        self._cancel_timer()
        if self._admitted:
            self._admitted = False
            self.services.limits.release(self.address)

    async def log_in(self, account: Account, arrival: Arrival, token: str | None = None) -> Welcome:
        """The caller greets the user before it next waits, and then calls `Sessions.settle_in`."""
        self.me, welcome = await self.services.sessions.open(account, self, arrival, token)
        self.session = self.me
        if not self.closed:
            self._cancel_timer()
        return welcome

    def pay(self, requests: float) -> None:
        """Replaying a long match is charged to the address, whichever port it asks on."""
        limits = self.services.limits
        limits.http_requests.spend(limits.source(self.address), requests)

    def enqueue(self, command: Command) -> None:
        if self.closed:
            return
        self._inbox.append(command)
        if len(self._inbox) >= _MOST_QUEUED and not self._paused:
            self._paused = True
            self._wire.pause_reading()
        self._wake()

    def write(self, message: bytes) -> None:
        if self.closed:
            return
        if not self._outbox:
            self._loop.call_soon(self.flush)
        self._outbox.append(message)

    def flush(self) -> None:
        if not self._outbox:
            return
        messages, self._outbox = self._outbox, []
        if self._wire.backlog() > self.services.settings.outbox_bytes:
            REFUSALS.labels("slow_reader").inc()
            self._stop(Departure.NETWORK_ERROR)
            self._wire.abort()
        else:
            self._wire.write(messages)

    async def drain(self) -> None:
        """Between slices of a long reply: let others run, and let the reader catch up."""
        self.flush()
        await asyncio.sleep(0)
        deadline = self._loop.time() + self.services.settings.login_seconds
        while not self.closed and self._wire.backlog() > self.services.settings.outbox_bytes // 4:
            if self._loop.time() > deadline:
                self.close(Departure.NETWORK_ERROR)
            await asyncio.sleep(_DRAIN_POLL_SECONDS)

    def dismiss(self, why: Departure, text: str | Words = "") -> None:
        if not self.closed:
            self.say_goodbye(why, text)
            self.close(why)

    def close(self, why: Departure) -> None:
        self.flush()
        if not self.closed:
            self._stop(why)
            self._set_timer(_GOODBYE_SECONDS, self._wire.abort)
            self._wire.close()

    def _stop(self, why: Departure) -> None:
        if not self.closed:
            self.closed = why
            self._inbox.clear()
            self._outbox.clear()
            self._wake()

    def _wake(self) -> None:
        idle, self._idle = self._idle, None
        if idle is not None and not idle.done():
            idle.set_result(None)

    async def _work(self) -> None:
        """A command under way always finishes, so the user leaves only after it."""
        while not self.closed:
            if self._inbox:
                await self._run(self._inbox.pop(0))
                if self._inbox:
                    await asyncio.sleep(0)  # a client that sends many at once waits its turn
            elif self._input_ended:
                self.close(Departure.DROPPED)
            elif self._paused:
                self._paused = False
                self._wire.resume_reading()
            else:
                self._idle = self._loop.create_future()
                await self._idle
        if self.session:
            await self.services.sessions.close(self.session, self.closed)

    async def _run(self, command: Command) -> None:
        started, limits = time.perf_counter(), self.services.limits
        if self.session:
            self.session.active_at = self.session.listing.active_at = time.time()
        else:
            await limits.logging_in.wait()
        try:
            limits.commands.spend(self._rate_key)
            await self.handle(command)
        except (Refusal, IllegalAction, InvalidTerms) as error:
            self._refuse(error, command)
            if isinstance(error, Refusal) and error.reason is Reason.RATE_LIMITED:
                # Or a client that ignores the answer could keep the server busy refusing.
                await limits.refusals.pace(limits.source(self.address))
        except Outage as outage:
            self._refuse(Refusal(reason_for(outage)), command)
        except Exception:
            log.exception("command failed", user=self.session and self.session.name)
            self._refuse(Refusal(Reason.SERVER_ERROR), command)
        COMMAND_SECONDS.observe(time.perf_counter() - started)

    def _refuse(self, error: Refused, command: Command | None) -> None:
        REFUSALS.labels(error_code(error)).inc()
        try:
            self.refuse(error, command)
        except Exception:
            log.exception("cannot word a refusal", code=error_code(error))
            self.close(Departure.SERVER_ERROR)

    def _set_timer(self, seconds: float, action: Callable[[], None]) -> None:
        self._cancel_timer()
        self._timer = self._loop.call_later(seconds, action)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


def error_code(error: Refused) -> str:
    if isinstance(error, Refusal):
        return error.reason.value
    return error.fault.value if isinstance(error, IllegalAction) else "bad_terms"
