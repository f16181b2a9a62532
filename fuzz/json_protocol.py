"""Coverage-guided fuzzing of the JSON protocol, through to the lobby and the tables behind it.

    pip install atheris
    python fuzz/json_protocol.py -max_total_time=300 -timeout=30

Two players send the messages to a server in this process. Each message must get exactly one
answer, which is not a server error, and everything sent back must be JSON.
"""

import asyncio
import itertools
import json
import logging
import sys
import tempfile
from typing import Any

import atheris
import structlog

with atheris.instrument_imports(
    include=["gammond.protocols.json", "gammond.lobby", "gammond.matches", "gammond.formats"]
):
    from gammond.app import running
    from gammond.gateway.services import Services
    from gammond.protocols.json.commands import COMMANDS
    from gammond.protocols.json.dispatch import JsonDispatcher
    from gammond.runtime.settings import Settings

NAMES = ("alice", "bob")
PASSWORD = "correct-horse"
TURNS_BETWEEN_MATCHES = 200
# Likely values get past the models, and extreme ones test what lies behind them.
WORDS = (*NAMES, "", " ", "\0", "\ud800", "\N{BOMB}", "single", "8/5 6/5", "x" * 3000, "a@b.c")
NUMBERS = (0, 1, 2, 3, 5, 25, -1, 2**31, 2**63, 10**400, 0.5, 1e308, float("nan"))
KEYS = ("reserve", "delay", "ready", "timezone", "boardstyle", "pagelength", "sortwho", "1")


class Player:
    """A `Wire` that keeps the answers."""

    def __init__(self, services: Services) -> None:
        self.answers: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self.connection = JsonDispatcher(services, self, "127.0.0.1", None)
        self.connection.open()

    async def ask(self, message: bytes) -> dict[str, Any]:
        assert self.answers.empty(), "an answer to nothing"
        self.connection.received(message)
        return await self.answers.get()

    async def send(self, **request: object) -> None:
        await self.ask(json.dumps(request).encode())

    def write(self, messages: list[bytes]) -> None:
        for message in messages:
            parsed = json.loads(message, parse_constant=int)  # which refuses NaN, as browsers do
            if parsed["type"] in ("ok", "error"):
                self.answers.put_nowait(parsed)

    def backlog(self) -> int:
        return 0

    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...

    def close(self) -> None:
        asyncio.get_running_loop().call_soon(self.connection.lost)

    abort = close


def value(source: Any, depth: int = 0) -> object:
    match source.ConsumeIntInRange(0, 7 if depth < 2 else 5):
        case 0 | 1:
            return source.PickValueInList(list(WORDS))
        case 2 | 3:
            return source.PickValueInList(list(NUMBERS))
        case 4:
            return source.PickValueInList([True, False, None])
        case 5:
            return source.ConsumeUnicode(source.ConsumeIntInRange(0, 20))
        case 6:
            return [value(source, depth + 1) for _ in range(source.ConsumeIntInRange(0, 4))]
    keys = [source.PickValueInList(list(KEYS)) for _ in range(2)]
    return {key: value(source, depth + 1) for key in keys}


def message(source: Any) -> bytes:
    """Mostly a real command with some of its own fields; otherwise the bytes as they are."""
    if source.ConsumeIntInRange(0, 7) == 0:
        return bytes(source.ConsumeBytes(source.remaining_bytes()))
    kind = source.PickValueInList(sorted(COMMANDS))
    fields = {
        name: value(source)
        for name, field in COMMANDS[kind].model.model_fields.items()
        if name != "type" and (field.is_required() or source.ConsumeIntInRange(0, 3) == 3)
    }
    return json.dumps({**fields, "type": kind}).encode()


async def seat(services: Services, name: str) -> Player:
    player = Player(services)
    for kind in ("register", "login"):
        await player.send(type=kind, name=name, password=PASSWORD)
    assert player.connection.session
    return player


def main(folder: str) -> None:
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    settings = Settings.model_validate(
        {"database_url": f"sqlite:///{folder}/fuzz.sqlite3", "telnet_port": 0, "http_port": 0}
        | {"no_bots": True, "cheap_password_hashes": True, "trusted_networks": "127.0.0.1/32"}
    )
    run, server = asyncio.Runner().run, running(settings)
    gateway = run(server.__aenter__()).gateway  # never left: the fuzzer ends the process
    assert gateway is not None
    services = gateway.services
    players: dict[str, Player] = {}
    turns = itertools.count()

    async def check(data: bytes) -> None:
        turn = next(turns)
        for name in NAMES:
            if name not in players or players[name].connection.closed:
                players[name] = await seat(services, name)
        if turn % TURNS_BETWEEN_MATCHES == 0:
            for name, other in (NAMES, NAMES[::-1]):
                await players[name].send(type="concede", name=other)
                await players[name].send(type="invite", name=other, length=5)
        request = message(atheris.FuzzedDataProvider(data))
        answer = await players[NAMES[turn % 2]].ask(request)
        assert answer.get("code") not in ("server_error", "table_failed", "unavailable"), request

    atheris.Setup(sys.argv, lambda data: run(check(data)))
    atheris.Fuzz()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
