"""A relay on loopback between a server and its Postgres, which fails on request."""

import asyncio
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

COMMIT = b"COMMIT"
END_OF_A_PREPARE = b"H\x00\x00\x00\x04"
MOVE_ROW = b"\x00\x00\x00\x04move"


class PostgresProxy:
    def __init__(self, target):
        self.url = None
        self.sent = []
        """Every burst so far on a connection that holds the lock."""
        self.cuts = 0
        self._target = target
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._away = False
        self._trap = None
        self._hang_after = None
        self._sockets = set()
        self._relays = set()

    def cut_at(self, marker, *, delivered, writer=True):
        """Break the writer's connection, or another, when it next sends `marker`.

        If `delivered`, Postgres acts on it first, and only the answer is lost.
        """
        self._trap = marker, delivered, writer

    def go_away(self):
        self._away = True
        for writer in self._sockets:
            writer.transport.abort()

    def hang(self):
        self._flowing.clear()

    async def hang_after(self, ending):
        """Hang once the writer has sent a burst with this ending."""
        self._hang_after = ending, (hung := asyncio.Event())
        await hung.wait()

    def come_back(self):
        self._away = False
        self._flowing.set()

    async def close(self):
        self.come_back()
        self.go_away()
        await asyncio.gather(*self._relays)

    async def serve(self, from_client, to_client):
        self._relays.add(asyncio.current_task())
        target = self._target
        from_postgres, to_postgres = await asyncio.open_connection(target.hostname, target.port)
        self._sockets |= {to_client, to_postgres}
        if self._away:
            self.go_away()
        doomed = is_writer = False

        def passes_request(data):
            nonlocal doomed, is_writer
            is_writer = is_writer or b"pg_try_advisory_lock" in data
            if is_writer:
                self.sent.append(data)
                if self._hang_after and data.endswith(self._hang_after[0]):
                    self.hang()
                    self._hang_after[1].set()
                    self._hang_after = None
            if self._trap and self._trap[0] in data and self._trap[2] == is_writer:
                (_, doomed, _), self._trap = self._trap, None
                self.cuts += 1
                return doomed
            return True

        async def relay(reader, writer, passes):
            with suppress(ConnectionError):
                while True:
                    data = await reader.read(65536)
                    await self._flowing.wait()
                    if not (data and passes(data)):
                        break
                    writer.write(data)
            writer.close()

        await asyncio.gather(
            relay(from_client, to_postgres, passes_request),
            relay(from_postgres, to_client, lambda answer: not doomed),
        )
        self._sockets -= {to_client, to_postgres}


@asynccontextmanager
async def proxied(url):
    target = urlsplit(url)
    proxy = PostgresProxy(target)
    async with await asyncio.start_server(proxy.serve, "127.0.0.1", 0) as listener:
        address = (
            f"{target.netloc.rpartition('@')[0]}@127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        )
        proxy.url = target._replace(netloc=address, query="sslmode=disable").geturl()
        try:
            yield proxy
        finally:
            await proxy.close()
