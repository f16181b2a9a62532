"""Messages to and from one other process, each once and in order, over a broker that may lose any.

No I/O: packets go in and out as values, and the time comes as an argument.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gammond.cluster import codec

LARGEST_PAYLOAD = 256 * 1024
"""A quarter of what a broker takes by default."""
PATIENCE_SECONDS = 0.5


class Packet(NamedTuple):
    number: int
    ends_batch: bool
    payload: bytes


class Link:
    def __init__(self) -> None:
        self.received = 0
        """The number of the last packet taken, which the other side needs to hear."""
        self._pieces: list[bytes] = []
        self._batch: codec.Batch | None = None
        self._closed_batches: list[bytes] = []
        self._numbered = 0
        self._unconfirmed: deque[Packet] = deque()
        self._waiting_since = 0.0

    def put(self, message: object) -> None:
        """Raises, and spoils nothing else, if the message cannot be written."""
        batch = self._batch = self._batch or codec.Batch()
        length = batch.length()
        try:
            batch.add(message)
        except Exception:
            self._closed_batches.append(batch.written()[:length])
            self._batch = None
            raise

    def new_packets(self, now: float) -> list[Packet]:
        batches, self._closed_batches = self._closed_batches, []
        if self._batch:
            batches.append(self._batch.written())
            self._batch = None
        packets = []
        for batch in batches:
            for start in range(0, len(batch), LARGEST_PAYLOAD):
                end, self._numbered = start + LARGEST_PAYLOAD, self._numbered + 1
                packets.append(Packet(self._numbered, end >= len(batch), batch[start:end]))
        if not self._unconfirmed:
            self._waiting_since = now
        self._unconfirmed += packets
        return packets

    def confirm(self, number: int, now: float, *, at_once: bool = False) -> Sequence[Packet]:
        """The other side has everything up to `number`. Returns the packets to send again."""
        while self._unconfirmed and self._unconfirmed[0].number <= number:
            self._unconfirmed.popleft()
            self._waiting_since = now
        if not at_once and now - self._waiting_since < PATIENCE_SECONDS:
            return ()
        self._waiting_since = now
        return list(self._unconfirmed)

    def take(self, packet: Packet) -> Iterator[Any]:
        """The messages that the packet completes. One out of turn is dropped, and comes again."""
        if packet.number != self.received + 1:
            return iter(())
        self.received = packet.number
        self._pieces.append(packet.payload)
        if not packet.ends_batch:
            return iter(())
        batch, self._pieces = b"".join(self._pieces), []
        return codec.read(batch)
