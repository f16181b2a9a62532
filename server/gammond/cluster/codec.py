"""Plain values as bytes. Only signed packets are read, and they can name no class but a value's."""

import dataclasses
import io
import pickle
import sys
from enum import Enum
from typing import Any

from pydantic import BaseModel

_STANDARD = {
    "datetime": ("date", "datetime", "timedelta", "timezone"),
    "ipaddress": ("IPv4Network", "IPv6Network"),
}


class NotPlain(pickle.UnpicklingError):
    pass


def _member(kind: type, name: str) -> Enum:
    """In place of `getattr`, by which some Pythons write the member of an enumeration."""
    if not (isinstance(kind, type) and issubclass(kind, Enum)):
        raise NotPlain(name)
    return kind[name]


_admitted: dict[tuple[str, str], Any] = {("builtins", "getattr"): _member}


def is_value(kind: object) -> bool:
    return isinstance(kind, type) and (
        issubclass(kind, (str, int, tuple, Enum, BaseModel, Exception))
        or dataclasses.is_dataclass(kind)
        or kind.__module__ == "gammond.rules.journal"
    )


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if found := _admitted.get((module, name)):
            return found
        found = getattr(sys.modules.get(module), name, None)
        is_ours = is_value(found) and found.__module__.startswith("gammond.")
        if not (is_ours or name in _STANDARD.get(module, ())):
            raise NotPlain(f"{module}.{name}")
        _admitted[module, name] = found
        return found


def read(written: bytes) -> Any:
    return _Reader(io.BytesIO(written)).load()


def write(value: object) -> bytes:
    return pickle.dumps(value, protocol=5)
