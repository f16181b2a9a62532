"""Replaying a match for one request: charged to its address, and dropped if it hangs up."""

import asyncio
from collections.abc import Callable
from typing import Annotated, TypeVar, TypeVarTuple

from fastapi import Depends, Request
from starlette.requests import ClientDisconnect

from gammond.archive.library import Library
from gammond.archive.replays import Pay
from gammond.rules.journal import MatchLog
from gammond.store.matches import MatchSummary
from gammond.web.archives import TheLibrary
from gammond.web.context import TheServices, TheVisitor

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Reader:
    """Only for a route that reads no body."""

    def __init__(self, request: Request, library: Library, pay: Pay) -> None:
        self._request = request
        self._library = library
        self.pay = pay

    async def read(
        self, match: MatchSummary, function: Callable[[MatchLog, *Arguments], T], *args: *Arguments
    ) -> T:
        work = asyncio.create_task(self._library.read(match, function, *args, pay=self.pay))
        gone = asyncio.create_task(self._until_gone())
        try:
            await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise gone.exception() or ClientDisconnect()
            return work.result()
        finally:
            work.cancel()
            gone.cancel()

    async def _until_gone(self) -> None:
        while (await self._request.receive())["type"] != "http.disconnect":
            pass


async def _reader(
    request: Request, services: TheServices, library: TheLibrary, visitor: TheVisitor
) -> Reader:
    def pay(requests: float) -> None:
        most = services.settings.http_requests_per_minute / 2  # or a low limit would never admit it
        services.limits.http_requests.spend(
            services.limits.source(visitor.address), min(requests, most)
        )

    return Reader(request, library, pay)


TheReader = Annotated[Reader, Depends(_reader)]
