"""Conversations with loaded dice, written as they would be read.

    dice 3-1 6-2            the next rolls; in an opening roll the inviter's die comes first
    alice > roll            alice sends a command
    bob carol < some line   each of them gets this line
    alice drops             her connection breaks

After a command, everyone must get exactly the lines that follow it. `BOARD` stands for a
`board:` line, and `...` for any text. Logins, logouts and `5` lines are left out.
"""

import asyncio
import re
import time
from collections import defaultdict, deque
from types import SimpleNamespace

from gammond.matches import tables
from gammond.rules import dice
from gammond.rules.game import Phase
from gammond.rules.position import Position
from tests.support import text_client
from tests.support.server import PASSWORD

_PATIENCE_SECONDS = 5
_ROW = re.compile(r"([\w ]+?) +([<>])(?: (.*))?")


class Stage:
    """The inviter plays O in the first game."""

    def __init__(self, server, monkeypatch):
        self.server = server
        self.clients = {}
        self.rolls = deque()
        self._rolled = {}
        monkeypatch.setattr(dice, "roll", self._roll)
        monkeypatch.setattr(tables, "secrets", SimpleNamespace(randbelow=lambda _: 0))

    async def enter(self, *names, mode="clip", **options):
        """New players, who are ready and hear no reports."""
        parts = self.server.parts
        for name in names:
            await parts.login.register(name, PASSWORD, "127.0.0.1", ready=True)
            self.clients[name] = await text_client.login(self.server, name, mode, **options)
            await parts.accounts.set_preferences(self.server.session_of(name).account, report=False)
        await self.skip()

    async def skip(self):
        await news_is_out(self.server)
        for client in self.clients.values():
            await client.lines()

    async def start(self, terms="5", opening=(3, 1)):
        """alice invites bob, and carol watches alice."""
        await self.enter(*(name for name in ("alice", "bob", "carol") if name not in self.clients))
        await self.clients["carol"].ask("watch alice")
        self.rolls.append(opening)
        await text_client.start_match(self.clients["alice"], self.clients["bob"], terms)
        await self.skip()

    def arrange(self, alice=None, bob=None, score=None, **game):
        """Give alice the turn, before her roll. Checkers are in each player's own numbers."""
        feed = self.server.session_of("alice").newest_table
        table = self.server.parts.table(feed.info.id)
        game = {"phase": Phase.ROLL, "turn": 0, "dice": None, "steps_due": 0} | game
        if alice:
            game["sides"] = tuple(Position.of(alice, bob))
        match = table.match
        table.match = match._replace(game=match.game._replace(**game), score=score or match.score)
        for session in self.server.sessions():
            for feed in (session.tables.get(table.info.id), session.watched):
                if feed and feed.info.id == table.info.id:
                    feed.match = table.match

    async def play(self, script):
        steps = []
        for row in filter(None, map(str.strip, script.splitlines())):
            if row.startswith("dice "):
                self.rolls += [(int(roll[0]), int(roll[2])) for roll in row.split()[1:]]
            elif re.fullmatch(r"\w+ drops", row):
                steps.append((row.split()[0], None, defaultdict(list)))
            else:
                names, direction, text = _ROW.fullmatch(row).groups("")
                if direction == ">":
                    steps.append((names, text, defaultdict(list)))
                for name in names.split() if direction == "<" else ():
                    steps[-1][2][name].append(text)
        for step in steps:
            await self._take(*step)
        await news_is_out(self.server)
        for name, client in self.clients.items():
            assert await client.lines() == [], f"{name}, at the end"

    def _roll(self, seed, index, _nonces):
        """The server draws the dice even for a roll that it then refuses."""
        if (seed, index) not in self._rolled and self.rolls:
            self._rolled[seed, index] = self.rolls.popleft()
        return self._rolled.get((seed, index), (2, 1))

    async def _take(self, sender, command, expected):
        if command is None:
            await self.clients.pop(sender).drop()
        else:
            await self.clients[sender].send(command)
        for name in sorted(self.clients, key=lambda name: name != sender):
            heard = await self._hear(name, len(expected[name]))
            shown = [
                wanted if re.fullmatch(_pattern(wanted), line) else line
                for line, wanted in zip(heard, expected[name], strict=False)
            ]
            assert shown + heard[len(shown) :] == expected[name], f"{name}, after {command!r}"

    async def _hear(self, name, count):
        """The lobby's news, and what a closed connection causes, may come a moment later."""
        client = self.clients[name]
        heard = await client.lines()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while len(heard) < count and time.monotonic() < deadline:
            heard += await client.lines()
        return heard


async def news_is_out(server):
    """Wait for the next edition of the news. A lobby of under a dozen gets it all at once."""
    await server.delivered()
    for news in server.parts.every("news"):
        while news._pending.is_set():  # noqa: ASYNC110 (it sets no event when done)
            await asyncio.sleep(0.005)


def _pattern(text):
    if text == "BOARD":
        return r"board:\w+:\w+(:-?\d+){50}"
    return ".*".join(map(re.escape, text.split("...")))
