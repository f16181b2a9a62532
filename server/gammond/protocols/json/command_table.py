"""The table of JSON requests."""

from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias, TypeVar

from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Reply, Request


class Access(Enum):
    ANYONE = auto()
    STRANGER = auto()
    """Only before login."""
    MEMBER = auto()
    """After login. Where more is needed, such as a role, the handler checks it."""


R = TypeVar("R", bound=Request)
Handler: TypeAlias = Callable[[JsonConnection, R], Awaitable[Reply]]


class Command(NamedTuple):
    model: type[Request]
    access: Access
    handler: Handler[Any]
    """Its docstring is the command's help. What it returns goes into the `ok` reply."""
    reply: type | None
    """The shape of the reply, where the handler sends it itself rather than returning it."""


COMMANDS: dict[str, Command] = {}


def command(
    name: str, model: type[R], access: Access = Access.MEMBER, reply: type | None = None
) -> Callable[[Handler[R]], Handler[R]]:
    def declare(handler: Handler[R]) -> Handler[R]:
        COMMANDS[name] = Command(model, access, handler, reply)
        return handler

    return declare
