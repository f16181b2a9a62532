"""The engine's worker processes, shared by bots, hints and analysis."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

from gammond.engine.errors import CannotJudge, EngineFailure
from gammond.engine.loading import load_engine
from gammond.runtime.workers import Call, WorkerFailure, Workers

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

P = ParamSpec("P")
T = TypeVar("T")


class Priority(IntEnum):
    BOT = 0
    HINT = 1
    ANALYSIS = 2


class EnginePool:
    """Up to `size` workers. Analysis leaves `reserved` of them to bots, but always gets one.

    With `niceness`, the workers give way to those of other pools when processors are short.
    """

    def __init__(
        self, size: int, *, reserved: int = 0, patience: float = 8.0, niceness: int = 0
    ) -> None:
        self.analysis_lanes = max(1, size - reserved)
        self._workers = Workers(
            "engine",
            size,
            patience=patience,
            attempts=3,
            setup=partial(load_engine, niceness),
            expected=(CannotJudge,),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def pids(self) -> list[int]:
        return self._workers.pids

    async def run(
        self,
        priority: Priority,
        task: Callable[Concatenate[Sage, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Call a module-level function in a worker, with the engine as its first argument.

        If the worker crashes or hangs, the call is made again in a new one. Raises `EngineError`.
        """
        try:
            result: T = await self._workers.run(Call(task, args, kwargs), priority)
        except WorkerFailure as failure:
            raise EngineFailure(f"The engine {failure}.") from failure
        return result

    async def close(self) -> None:
        await self._workers.close()
