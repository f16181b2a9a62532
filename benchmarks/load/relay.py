"""The baseline: a relay on the stock event loop, with no rules and no storage.

Connections pair up as they arrive. Each line from either is answered by one write to both.
"""

import asyncio
from typing import cast

REPLY_BYTES = 230
_REPLY = b"x" * (REPLY_BYTES - 2) + b"\r\n"


class Seat(asyncio.Protocol):
    waiting: "Seat | None" = None
    transport: asyncio.Transport
    other: "Seat"
    early = b""
    """What was sent before the partner, who has connected, was accepted."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        if Seat.waiting is None:
            Seat.waiting = self
        else:
            self.other, Seat.waiting.other, Seat.waiting = Seat.waiting, self, None
            self.other.data_received(self.other.early)

    def data_received(self, data: bytes) -> None:
        if self is Seat.waiting:
            self.early += data
            return
        for _ in range(data.count(b"\n")):
            for seat in (self, self.other):
                if not seat.transport.is_closing():
                    seat.transport.write(_REPLY)


async def serve() -> None:
    loop = asyncio.get_running_loop()
    server = await loop.create_server(Seat, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve())
