"""Reading from a socket in small helpings, so that one flooding client cannot hold up the rest."""

import asyncio
import time
from collections.abc import Callable

_SLICE_BYTES = 1024
_TURN_SECONDS = 0.0005


class Intake:
    """One read can bring 256 KiB, which may be as many commands; `consume` gets it in slices."""

    def __init__(self, transport: asyncio.Transport, consume: Callable[[bytes], None]) -> None:
        self._transport = transport
        self._consume = consume
        self._unread = bytearray()
        self._paused = False
        self._next_turn: asyncio.Handle | None = None

    def feed(self, data: bytes) -> None:
        if len(data) <= _SLICE_BYTES and not self._unread:
            self._consume(data)
        else:
            self._unread += data
            self._transport.pause_reading()
            self._await_turn()

    def pause(self) -> None:
        self._paused = True
        self._transport.pause_reading()

    def resume(self) -> None:
        self._paused = False
        self._await_turn()

    def _await_turn(self) -> None:
        if self._next_turn is None:
            self._next_turn = asyncio.get_running_loop().call_soon(self._take_turn)

    def _take_turn(self) -> None:
        self._next_turn = None
        deadline = time.perf_counter() + _TURN_SECONDS
        while not self._paused and not self._transport.is_closing():
            if not self._unread:
                self._transport.resume_reading()
                return
            if time.perf_counter() > deadline:
                self._await_turn()
                return
            data = bytes(self._unread[:_SLICE_BYTES])
            del self._unread[:_SLICE_BYTES]
            self._consume(data)
