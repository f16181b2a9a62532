"""Bare sockets, for what no well-behaved client would send."""

import asyncio
from contextlib import suppress

from tests.support.json_client import PATIENCE_SECONDS

UPGRADE = (
    "GET {} HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


class Raw:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.write = writer.write

    async def through(self, marker):
        return await asyncio.wait_for(self.reader.readuntil(marker), PATIENCE_SECONDS)

    async def rest(self):
        """All that comes until the server hangs up."""
        data = b""
        async with asyncio.timeout(PATIENCE_SECONDS):
            with suppress(ConnectionError):
                while chunk := await self.reader.read(65536):
                    data += chunk
        return data


async def raw(server, port, host="127.0.0.1", **options):
    await server.delivered()
    client = Raw(*await asyncio.open_connection(host, port, **options))
    server.stack.callback(client.writer.transport.abort)
    return client


async def raw_websocket(server, path="/ws"):
    client = await raw(server, server.http_port)
    client.write(UPGRADE.format(path).encode())
    assert b" 101 " in await client.through(b"\r\n\r\n")
    return client


def frame(opcode, payload=b"", *, final=True):
    """A client's websocket frame, masked with zeros."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
    return bytes([0x80 * final | opcode]) + length + bytes(4) + payload


async def eventually(condition):
    """For a state of the server that sends no event."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
