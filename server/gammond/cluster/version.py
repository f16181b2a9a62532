"""The message version: a digest of the shape of all that crosses the broker, so none is missed."""

import dataclasses
import hashlib
import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from enum import Enum
from functools import cache
from types import ModuleType

from pydantic import BaseModel

from gammond import model, rules
from gammond.cluster import messages
from gammond.cluster.codec import is_value
from gammond.cluster.interfaces import AT_THE_LOBBY, methods_of
from gammond.matches.interface import Matches

_MEANING = 2
"""Raise it when a message keeps its shape and changes its meaning."""


@cache
def message_version() -> str:
    shapes = [_MEANING, *sorted(_values()), *sorted(_methods())]
    return hashlib.sha256(repr(shapes).encode()).hexdigest()[:8]


def _modules() -> Iterator[ModuleType]:
    yield messages
    for package in (model, rules):
        for each in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield importlib.import_module(each.name)


def _values() -> Iterator[tuple[str, str, list[str]]]:
    for module in _modules():
        for name, kind in vars(module).items():
            if is_value(kind) and kind.__module__ == module.__name__:
                yield module.__name__, name, _fields(kind)


def _fields(kind: type) -> list[str]:
    if issubclass(kind, Enum):
        return [f"{member.name}={member.value}" for member in kind]
    if issubclass(kind, BaseModel):
        return list(kind.model_fields)
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return list(getattr(kind, "_fields", ()))


def _methods() -> Iterator[tuple[str, str, list[str]]]:
    for interface in (Matches, *AT_THE_LOBBY):
        for name, method in methods_of(interface).items():
            yield interface.__name__, name, list(inspect.signature(method).parameters)
