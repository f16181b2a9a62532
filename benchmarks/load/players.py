"""Simulated players: cheap enough that the server, not they, is what gets measured."""

import asyncio
import json
import random
import re
import time
from dataclasses import dataclass, field
from typing import Any, cast

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from benchmarks.load.relay import REPLY_BYTES
from gammond.formats.absolute import Colour, format_steps
from gammond.rules.plays import legal_plays, legal_steps, steps_due
from gammond.rules.position import BAR, CHECKERS, Dice, Play, Position

PASSWORD = "load-test-password"
MATCH_LENGTH = 5
_PING = b"\x89\x00"


@dataclass
class Tally:
    """What the players of one process have seen."""

    latencies: list[float] = field(default_factory=list)
    """Seconds from each roll or move to its confirmation."""
    errors: list[str] = field(default_factory=list)


def random_play(position: Position, dice: Dice) -> Play:
    """Random steps nearly always make a legal play, and cost far less than listing all."""
    play, here = [], position
    order = [dice[0]] * 4 if dice[0] == dice[1] else sorted(dice, reverse=True)
    for die in order:
        if steps := legal_steps(here, die):
            play.append(random.choice(steps))
            here = here.after_step(*play[-1])
    if len(play) == len(order) or len(play) == steps_due(position, dice):
        return tuple(play)
    return random.choice(list(legal_plays(position, dice).values()))


class Player(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, name: str, tally: Tally) -> None:
        self.name = name
        self.tally = tally
        self.logged_in = asyncio.Event()
        self.seated = asyncio.Event()
        self.gone = asyncio.Event()
        self.think_seconds = 0.0
        """The average wait before each roll and each move."""
        self.invites: str | None = None
        """Whom this player invites again whenever a match ends."""
        self._sent_at = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        self.gone.set()

    def send(self, command: Any) -> None:
        raise NotImplementedError

    def invite(self) -> None:
        raise NotImplementedError

    def act(self, command: object) -> None:
        """Send a roll or a move after thinking, and time it."""
        if self.think_seconds:
            pause = self.think_seconds * random.uniform(0.5, 1.5)
            asyncio.get_running_loop().call_later(pause, self._send_timed, command)
        else:
            self._send_timed(command)

    def confirmed(self) -> None:
        if self._sent_at:
            self.tally.latencies.append(time.perf_counter() - self._sent_at)
            self._sent_at = 0

    def _send_timed(self, command: object) -> None:
        if not self.transport.is_closing():
            self._sent_at = time.perf_counter()
            self.send(command)


class RelayPlayer(Player):
    """Sends two lines a turn, and takes turns with its partner."""

    def __init__(self, name: str, tally: Tally) -> None:
        super().__init__(name, tally)
        self.seat = 1
        self._received = 0

    def send(self, command: bytes) -> None:
        self.transport.write(command)

    def invite(self) -> None:
        self.seat = 0
        self.act(b"roll\r\n")

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        self.confirmed()
        replies, partial = divmod(self._received, REPLY_BYTES)
        if not partial and replies // 2 % 2 == self.seat:
            self.act(b"move 24-18 13-11\r\n" if replies % 2 else b"roll\r\n")


class ClipPlayer(Player):
    # Most of what a FIBS client gets is presence, which only has to be skipped quickly.
    _WANTED = re.compile(
        rb"\n(board:|You roll |It's your turn(?:\.| to roll)|Type 'join|\*\* |You win the \d"
        rb"|\w+ wins the \d)([^\r]*)"
    )
    _HARMLESS = (b"You invited", b"You are now", b"Player ", b"Please wait", b"You're now ready")

    def __init__(self, name: str, tally: Tally) -> None:
        super().__init__(name, tally)
        self._unread = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.send(f"login load 1008 {self.name} {PASSWORD}")

    def send(self, command: str) -> None:
        self.transport.write(f"{command}\r\n".encode())

    def invite(self) -> None:
        self.send(f"invite {self.invites} {MATCH_LENGTH}")

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        end = max(data.rfind(b"\n"), 0)
        self._unread = data[end:]
        if not self.logged_in.is_set():
            if b"\n6\r" in data:
                self.logged_in.set()
        elif self.seated.is_set() or b"Type 'join" in data or b"\nboard:" in data:
            for line in self._WANTED.finditer(data, 0, end):
                self._read(*line.groups())

    def _read(self, start: bytes, rest: bytes) -> None:
        if start == b"board:":
            self.confirmed()
            self.seated.set()
            self._play(rest)
        elif start == b"You roll ":
            self.confirmed()
        elif start.startswith(b"It's"):
            self.act("roll")
        elif start == b"Type 'join":
            self.confirmed()
            self.send("join" + rest.decode().partition("'")[0])
        elif start != b"** ":
            self.confirmed()
            if self.invites:
                self.invite()
        elif not rest.startswith(self._HARMLESS):
            self.tally.errors.append(rest.decode())

    def _play(self, line: bytes) -> None:
        fields = [b"board", *line.split(b":")]
        if fields[33] == b"0":
            return
        colour = Colour(int(fields[41]))
        board = [int(count) * colour for count in fields[6:32]]
        if colour is Colour.X:
            board.reverse()
        mine = [max(board[point], 0) for point in range(1, BAR + 1)]
        theirs = [max(-board[BAR - point], 0) for point in range(1, BAR + 1)]
        position = Position(*(bytes([CHECKERS - sum(side), *side]) for side in (mine, theirs)))
        play = random_play(position, (int(fields[33]), int(fields[34])))
        self.act(f"move {format_steps(play, colour)}")


class JsonPlayer(Player):
    def __init__(self, name: str, tally: Tally, plays: bool, token: str | None = None) -> None:
        super().__init__(name, tally)
        self.token = token
        self.watches = False
        self._plays = plays
        self._seat = 0
        self._protocol = ClientProtocol(parse_uri("ws://127.0.0.1/ws"), max_size=None)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._protocol.send_request(self._protocol.connect())
        self._transmit()

    def send(self, command: dict[str, object]) -> None:
        self._protocol.send_text(json.dumps(command).encode())
        self._transmit()

    def invite(self) -> None:
        self.send({"type": "invite", "name": self.invites, "length": MATCH_LENGTH})

    def data_received(self, data: bytes) -> None:
        shouts = data.count(b'"channel":"shout"')
        if self.watches or 0 < shouts == data.count(b'{"type":'):  # not worth reading
            if _PING in data:
                self._protocol.send_pong(b"")
        else:
            self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Frame) and event.opcode is Opcode.TEXT:
                self._read(json.loads(bytes(event.data)))
        self._transmit()

    def _transmit(self) -> None:
        if (chunks := self._protocol.data_to_send()) and not self.transport.is_closing():
            self.transport.write(b"".join(chunks))

    def _read(self, message: dict[str, Any]) -> None:
        match message["type"]:
            case "update":
                self.confirmed()
                self._play(message["state"], message["events"][-1]["kind"])
            case "table":
                self._seat = message["seat"]
                self.seated.set()
                if message["playing"]:
                    self._play(message["state"], "table")
            case "hello":
                proof = (
                    {"token": self.token}
                    if self.token
                    else {"name": self.name, "password": PASSWORD}
                )
                self.send({"type": "login", "plays": self._plays, **proof})
            case "ok" if "you" in message:
                self.token = message["token"] or self.token
                self.logged_in.set()
            case "invited":
                self.send({"type": "join", "name": message["invitation"]["from"]})
            case "error":
                self.tally.errors.append(message["code"])

    def _play(self, state: dict[str, Any], last_event: str) -> None:
        allowed = state["allowed"][self._seat]
        if last_event in ("ready", "disconnect", "reconnect"):
            return  # whatever is due is already on its way
        if "roll" in allowed:
            self.act({"type": "roll", "match": state["match"], "seq": state["seq"]})
        elif "move" in allowed:
            if self._plays:
                steps = random.choice(state["plays"])
            else:
                sides = state["board"][self._seat], state["board"][1 - self._seat]
                steps = random_play(Position(*map(bytes, sides)), tuple(state["dice"]))
            self.act({"type": "move", "match": state["match"], "seq": state["seq"], "steps": steps})
        elif "next_game" in allowed:
            self.send({"type": "next_game"})
        elif state["outcome"] and self.invites:
            self.invite()
