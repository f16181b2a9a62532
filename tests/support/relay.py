"""A way to a server on loopback that can be cut as a network is: silently, with nothing closed."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from urllib.parse import urlsplit

from tests.support.ports import free_port


class Relay:
    def __init__(self, url: str) -> None:
        self._target, self._port = urlsplit(url), free_port()
        self.url = url.replace(f":{self._target.port}", f":{self._port}")
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._connections: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._connections.add(task := asyncio.create_task(self._serve(reader, writer)))
            task.add_done_callback(self._connections.remove)
            task.add_done_callback(lambda _: writer.close())

        async with await asyncio.start_server(accept, "127.0.0.1", self._port):
            try:
                yield
            finally:
                for task in self._connections:
                    task.cancel()
                await asyncio.gather(*self._connections, return_exceptions=True)

    @contextmanager
    def cut(self) -> Iterator[None]:
        """What is sent meanwhile arrives afterwards, as TCP would send it again."""
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await self._flowing.wait()
        with suppress(OSError):  # the server is down
            answers, onward = await asyncio.open_connection("127.0.0.1", self._target.port)
            await asyncio.gather(self._carry(reader, onward), self._carry(answers, writer))

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(OSError):
                while data := await reader.read(65536):
                    await self._flowing.wait()
                    if writer.is_closing():
                        break
                    writer.write(data)
            await self._flowing.wait()
        finally:
            writer.close()
