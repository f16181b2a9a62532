"""What the telnet socket and the websocket share.

Input is read in small helpings, so that one flooding client cannot hold up the rest.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from typing import cast

_SLICE_BYTES = 1024
_TURN_SECONDS = 0.0005


class SocketWire(asyncio.Protocol, ABC):
    """One read can bring 256 KiB, which may be as many commands; `consume` gets it in slices."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self._unread = bytearray()
        self._paused = False
        self._next_turn: asyncio.Handle | None = None

    @abstractmethod
    def consume(self, data: bytes) -> None: ...

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if len(data) <= _SLICE_BYTES and not self._unread:
            self.consume(data)
        else:
            self._unread += data
            self.transport.pause_reading()
            self._await_turn()

    def backlog(self) -> int:
        return self.transport.get_write_buffer_size()

    def pause_reading(self) -> None:
        self._paused = True
        self.transport.pause_reading()

    def resume_reading(self) -> None:
        self._paused = False
        self._await_turn()

    def abort(self) -> None:
        self.transport.abort()

    def _await_turn(self) -> None:
        if self._next_turn is None:
            self._next_turn = asyncio.get_running_loop().call_soon(self._take_turn)

    def _take_turn(self) -> None:
        self._next_turn = None
        deadline = time.perf_counter() + _TURN_SECONDS
        while not self._paused and not self.transport.is_closing():
            if not self._unread:
                self.transport.resume_reading()
                return
            if time.perf_counter() > deadline:
                self._await_turn()
                return
            data = bytes(self._unread[:_SLICE_BYTES])
            del self._unread[:_SLICE_BYTES]
            self.consume(data)
