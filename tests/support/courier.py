"""Sends whatever crosses `Matches`, `Lobby`, `Tournaments` or the bus through bytes.

Every server that a test runs in its own process works this way, so a value that is not plain, or
code that counts on sharing one, fails the test that meets it.
"""

import inspect
import io
import pickle
from functools import wraps

from gammond.lobby.interface import Lobby
from gammond.matches.interface import Matches
from gammond.model.refusals import Refusal
from gammond.rules.errors import IllegalAction, InvalidTerms
from gammond.runtime.bus import Bus
from gammond.tournaments.interface import Tournaments

_PLAIN = ("gammond.model.", "gammond.rules.", "datetime")


class NotPlain(AssertionError):
    pass


class _OnlyPlainValues(pickle.Unpickler):
    def find_class(self, module, name):
        is_enum_lookup = (module, name) == ("builtins", "getattr")
        if not (is_enum_lookup or module.startswith(_PLAIN)):
            raise NotPlain(f"{module}.{name}")
        return super().find_class(module, name)


def through_bytes(value):
    return _OnlyPlainValues(io.BytesIO(pickle.dumps(value))).load()


def public_methods(interface):
    return {name: each for name, each in vars(interface).items() if not name.startswith("_")}


def install(monkeypatch):
    for interface in (Matches, Lobby, Tournaments):
        for name, method in public_methods(interface).items():
            assert inspect.iscoroutinefunction(method), f"{interface.__name__}.{name} must be async"
            monkeypatch.setattr(interface, name, _remote(method))
    publish = Bus.publish
    monkeypatch.setattr(Bus, "publish", lambda bus, fact: publish(bus, through_bytes(fact)))


def _remote(method):
    @wraps(method)
    async def call(self, *args, **kwargs):
        args, kwargs = through_bytes((args, kwargs))
        try:
            return through_bytes(await method(self, *args, **kwargs))
        except (Refusal, IllegalAction, InvalidTerms) as refusal:
            raise through_bytes(refusal) from None

    return call
