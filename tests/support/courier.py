"""Sends whatever crosses the interfaces or the bus through bytes.

Every single server that a test runs in its own process works this way, so a value that is not
plain, or code that counts on sharing one, fails the test that meets it.
"""

from functools import wraps

from gammond.cluster import codec
from gammond.cluster.interfaces import AT_THE_LOBBY, methods_of
from gammond.matches.interface import Matches
from gammond.model.refusals import Refusal
from gammond.rules.errors import IllegalAction, InvalidTerms
from gammond.runtime.bus import Bus


def through_bytes(value):
    return codec.read(codec.write(value))


def install(monkeypatch):
    for interface in (Matches, *AT_THE_LOBBY):
        for name, method in methods_of(interface).items():
            monkeypatch.setattr(interface, name, _remote(method))
    publish = Bus.publish
    monkeypatch.setattr(
        Bus, "publish", lambda bus, fact, **how: publish(bus, through_bytes(fact), **how)
    )


def _remote(method):
    @wraps(method)
    async def call(self, *args, **kwargs):
        args, kwargs = through_bytes((args, kwargs))
        try:
            return through_bytes(await method(self, *args, **kwargs))
        except (Refusal, IllegalAction, InvalidTerms) as refusal:
            raise through_bytes(refusal) from None

    return call
