"""The interfaces that are served in the lobby's process, and what stands for them in a gateway."""

import inspect
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar, cast

from gammond.cluster.messages import Call
from gammond.lobby.interface import Lobby
from gammond.moderation.staff import Staff
from gammond.privacy.erasure import Erasure
from gammond.runtime.languages import current_language
from gammond.tournaments.interface import Tournaments

T = TypeVar("T")

AT_THE_LOBBY = (Lobby, Tournaments, Staff, Erasure)


def methods_of(interface: type) -> dict[str, Callable[..., Any]]:
    """Those that are called from other processes."""
    return {
        name: method
        for name, method in vars(interface).items()
        if inspect.iscoroutinefunction(method) and not name.startswith("_")
    }


def stand_in(interface: type[T], send: Callable[[Call], Awaitable[Any]]) -> T:
    """Its async methods are carried out by `send`, and its static ones on the spot."""

    def call(method: str, /, *args: object, **kwargs: object) -> Awaitable[Any]:
        return send(Call(interface.__name__, method, args, kwargs, current_language().code))

    methods = {name: staticmethod(partial(call, name)) for name in methods_of(interface)}
    return cast(T, object.__new__(type(f"Remote{interface.__name__}", (interface,), methods)))
