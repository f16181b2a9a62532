"""Messages to and from one other process, each once and in order, over a broker that may lose any.

No I/O: packets go in and out as values, and the time comes as an argument.
"""

import struct
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

LARGEST_PAYLOAD = 256 * 1024
"""A quarter of what a broker takes by default."""
PATIENCE_SECONDS = 0.5
_PACKET_BYTES = 150
"""What a kept packet takes in memory besides its payload."""
_LABEL = struct.Struct("!QBI")  # a message's number, its kind, and the length of its body

Message = tuple[int, int, bytes]
"""A number, a kind and a body. The first two can be read even if the body cannot."""


class Packet(NamedTuple):
    number: int
    ends_batch: bool
    payload: bytes


class Link:
    def __init__(self) -> None:
        self.received = 0
        """The number of the last packet taken, which the other side needs to hear."""
        self.backlog = 0
        """The bytes that are kept until the other side confirms them."""
        self._pieces: list[bytes] = []
        self._batch = bytearray()
        self._numbered = 0
        self._unconfirmed: deque[Packet] = deque()
        self._waiting_since = 0.0

    def put(self, number: int, kind: int, body: bytes) -> None:
        self._batch += _LABEL.pack(number, kind, len(body)) + body
        self.backlog += _LABEL.size + len(body)

    def new_packets(self, now: float) -> list[Packet]:
        batch, packets = bytes(self._batch), []
        self._batch.clear()
        for start in range(0, len(batch), LARGEST_PAYLOAD):
            end, self._numbered = start + LARGEST_PAYLOAD, self._numbered + 1
            packets.append(Packet(self._numbered, end >= len(batch), batch[start:end]))
        if not self._unconfirmed:
            self._waiting_since = now
        self._unconfirmed += packets
        self.backlog += _PACKET_BYTES * len(packets)
        return packets

    def confirm(self, number: int, now: float, *, at_once: bool = False) -> Sequence[Packet]:
        """The other side has everything up to `number`. Returns the packets to send again."""
        while self._unconfirmed and self._unconfirmed[0].number <= number:
            self.backlog -= _PACKET_BYTES + len(self._unconfirmed.popleft().payload)
            self._waiting_since = now
        if not at_once and now - self._waiting_since < PATIENCE_SECONDS:
            return ()
        self._waiting_since = now
        return list(self._unconfirmed)

    def take(self, packet: Packet) -> Iterator[Message]:
        """The messages that the packet completes. One out of turn is dropped, and comes again."""
        if packet.number != self.received + 1:
            return iter(())
        self.received = packet.number
        self._pieces.append(packet.payload)
        if not packet.ends_batch:
            return iter(())
        batch, self._pieces = b"".join(self._pieces), []
        return _messages_in(batch)


def _messages_in(batch: bytes) -> Iterator[Message]:
    end = 0
    while end < len(batch):
        number, kind, length = _LABEL.unpack_from(batch, end)
        start = end + _LABEL.size
        end = start + length
        yield number, kind, batch[start:end]
