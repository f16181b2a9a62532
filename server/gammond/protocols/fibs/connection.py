"""One user of the text protocol."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import TypeAlias

import gammond.protocols.fibs.commands  # noqa: F401 (declares them)
from gammond.club import events
from gammond.club.club import Club
from gammond.club.events import Event
from gammond.club.member import Arrival
from gammond.club.views import TableInfo
from gammond.gateway.connection import MAX_LINE_BYTES, Connection, Refused, Wire
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.protocols.fibs.announcements import announce
from gammond.protocols.fibs.board import RAW_STYLE, Viewpoint
from gammond.protocols.fibs.command_table import Handler, Wordings, parse_command
from gammond.protocols.fibs.habits import USUAL, Habits
from gammond.protocols.fibs.move_list import move_list
from gammond.protocols.fibs.narration import View, narrate, narrate_joining
from gammond.protocols.fibs.presence import encode_news
from gammond.protocols.fibs.reception import Reception
from gammond.protocols.fibs.refusals import word_refusal
from gammond.protocols.fibs.repeats import RepeatFilter, ResumeFilter
from gammond.protocols.fibs.telnet import MOST_UNENDED_BYTES, TIMING_MARK, LineReader, Signal
from gammond.protocols.fibs.terminal import BELL, Mode, Terminal, block
from gammond.rules.actions import Departure
from gammond.store.accounts import Account
from gammond.store.errors import DatabaseUnavailable

Input: TypeAlias = str | Signal | None
"""None asks only that held events be sent."""

_LINES_READ_AT_ONCE = 64
_LINES_SENT_AT_ONCE = 200
_MORE = "-- Return for more, q to stop -- "
_GOODBYE = " " * 29 + "Goodbye."  # clients know a logout by this indent
_FAREWELLS = {
    Departure.TIMED_OUT: "Connection timed out.",
    Departure.REPLACED: "** You have logged in on another connection, so this one is closed.",
    Departure.RESTART: "** The server is stopping. Every match is saved.",
    Departure.SERVER_ERROR: "** Something went wrong on the server. Please log in again.",
}
_WORTH_A_BELL = (events.Chat, events.Message, events.Invited)


class TextConnection(Connection[Input]):
    _last_view: View

    def __init__(self, club: Club, wire: Wire, address: str) -> None:
        super().__init__(club, wire, address)
        self.terminal = Terminal(self.write)
        self.mode = Mode.TELNET
        self.boardstyle = RAW_STYLE
        self.habits = USUAL
        self.watched: str | None = None
        """Whom the member was last told that they watch."""
        self.repeats: RepeatFilter | ResumeFilter | None = None
        self._clip_version = 0
        self._reader = LineReader()
        self._reception: Reception | None = Reception(self)
        self._replying = False
        self._wordings: Wordings = {}
        self._last_line = ""
        self._view_key: object = None
        self._next_pages: Iterator[str] | None = None
        self._question: tuple[Handler, Wordings] | None = None
        self._held: deque[bytes | Callable[[], Awaitable[bytes]]] | None = None

    @property
    def is_clip(self) -> bool:
        return self.mode is Mode.CLIP

    def viewpoint(self, info: TableInfo) -> Viewpoint:
        """For a table that the member sits at or watches."""
        return Viewpoint.at(info, self.me.seat_at(info), self.me.id in info.player_ids)

    def say(self, *lines: str) -> None:
        self.terminal.show(block(lines))

    def ask_secret(self, prompt: str, then: Handler) -> None:
        """Hide the next line and give it to `then`, as a part of the command under way."""
        self._question = then, self._wordings
        self.terminal.ask(prompt, secret=True)

    def hold_events(self) -> None:
        """Keep events back until the command under way has been answered."""
        if self._held is None:
            self._held = deque()

    async def enter(
        self,
        account: Account,
        arrival: Arrival,
        mode: Mode,
        clip_version: int = 0,
        habits: Habits = USUAL,
    ) -> None:
        """Log in; the caller greets the member and then calls `settle_in`."""
        member = await self.log_in(account, arrival)
        self._reception = None
        self.mode, self._clip_version, self.habits = mode, clip_version, habits
        if mode is not Mode.CLIP:
            self.boardstyle = member.preferences.boardstyle
        if habits.plays_every_board:
            self.repeats = RepeatFilter()
        elif habits.resumes_on_one_board:
            self.repeats = ResumeFilter()
        self.terminal.suit(mode, member.preferences)

    async def settle_in(self) -> None:
        await self._release_events()
        if not self.closed:  # stored messages keep for a connection that can take them
            await self.club.door.settle_in(self.me)

    def greet(self) -> None:
        assert self._reception is not None
        self._reception.open()

    def received(self, data: bytes) -> None:
        self._reader.feed(data)
        for _ in range(_LINES_READ_AT_ONCE):  # the rest of a flood is read as these are answered
            line = self._read_line()
            if line is None:
                return
            if isinstance(line, str) or line is Signal.TOO_LONG:
                self.terminal.line_entered()

    async def handle(self, command: Input) -> None:
        self._replying = True
        if self._held is not None:
            await self._release_events()
        try:
            if command is not None:
                self.terminal.leave_prompt()
                await self._take(command)
        finally:
            if self._held is not None:
                await self._release_events()
        self._end_reply()

    def refuse(self, error: Refused, command: Input) -> None:
        self.say(word_refusal(error, self.member, self._wordings))
        self._end_reply()

    def send(self, event: Event) -> None:
        lines = self._encode(event)
        if self._held is not None:
            self._held.append(lines)
        elif not isinstance(lines, bytes):
            self._held = deque([lines])
            self.played()  # the limit on commands must not refuse this one
            self.enqueue(None)
        elif lines:
            self.terminal.show(lines)

    def flush(self) -> None:
        if not self._replying and self.mode is Mode.TELNET:
            self.terminal.prompt(self._reader.typed)
        super().flush()

    def say_goodbye(self, why: Departure, text: str) -> None:
        self.terminal.ask("")
        if text:
            self.say(printable(f"** {text}"))
        if why is Departure.LOGGED_OUT:
            self.say(_GOODBYE)
        elif why in _FAREWELLS:
            self.say(_FAREWELLS[why])

    async def _take(self, line: str | Signal) -> None:
        next_pages, self._next_pages = self._next_pages, None
        question, self._question = self._question, None
        if next_pages or question:
            self.terminal.suit(self.mode, self.me.preferences)
        if line is Signal.TOO_LONG:
            raise Refusal(Reason.TOO_LONG, number=MAX_LINE_BYTES)
        if line is Signal.END:
            self.dismiss(Departure.LOGGED_OUT)
        elif isinstance(line, Signal):
            if self._reception:
                self._reception.cancel()
        elif self._reception:
            await self._reception.step(line)
        elif question:
            handler, self._wordings = question
            await self._answer(handler, line)
        elif next_pages and line in ("", "q"):
            await self._list(() if line else next_pages)
        elif line:
            await self._carry_out(line)

    async def _carry_out(self, line: str) -> None:
        if line == "!!":
            line = self._last_line
        if not line:
            self.say("** There is no command to repeat.")
            return
        command, arguments = parse_command(line)
        if command.repeatable:
            self._last_line = line
        self._wordings = command.refusals
        await self._answer(command.handler, arguments)

    async def _answer(self, handler: Handler, arguments: str) -> None:
        reply = await handler(self, arguments)
        if reply is not None:
            await self._list([reply] if isinstance(reply, str) else reply)

    async def _list(self, reply: Iterable[str]) -> None:
        """A reply of any length: a page at a time, or else at the pace of the reader."""
        lines = (line if line.isprintable() else printable(line) for line in reply)
        page = self.me.preferences.pagelength if self.mode is Mode.TELNET else 0
        at_once = max(1, page - 1) if page else _LINES_SENT_AT_ONCE
        part = list(islice(lines, at_once))
        while part and not self.closed:
            self.say(*part)
            part = list(islice(lines, at_once))
            if part and page:
                self._next_pages = chain(part, lines)
                self.terminal.ask(_MORE)
                return
            if part:
                self.hold_events()
                await self.drain()

    def _end_reply(self) -> None:
        self._replying, self._wordings = False, {}
        self.terminal.prompt()
        self._read_line()

    def _read_line(self) -> Input:
        while (line := self._reader.read()) is Signal.TIMING_MARK:
            self.write(TIMING_MARK)  # out of turn, so that the new prompt comes after it
        if line is Signal.ENDLESS:  # out of turn too, where no limit on commands can put it off
            self.dismiss(Departure.DROPPED, f"No line end in {MOST_UNENDED_BYTES} bytes.")
        elif line is not None:
            self.enqueue(line)
        return line

    async def _release_events(self) -> None:
        while self._held:
            held = self._held.popleft()
            if lines := held if isinstance(held, bytes) else await held():
                self.terminal.show(lines)
        self._held = None

    def _encode(self, event: Event) -> bytes | Callable[[], Awaitable[bytes]]:
        """The lines for an event or, where they need the database, a way to get them."""
        member = self.me
        if isinstance(event, events.TableUpdate):
            view = self._view(event.info)
            if not view.viewpoint.playing:
                if view not in event.encoded:
                    event.encoded[view] = block(narrate(event, view))
                shared: bytes = event.encoded[view]
                return shared
            if member.preferences.moves and event.transitions[-1].game_result:
                return partial(self._with_move_list, event, view)
            return self._from_table(narrate(event, view))
        if isinstance(event, events.LobbyNews):
            return encode_news(event, member, self.is_clip, self.habits.hidden_host)
        if isinstance(event, events.TableJoined):
            return self._from_table(self._joining(event))
        if isinstance(event, events.WatchEnded):
            self.watched = None
        lines = block(announce(event, member, self._clip_version, self.habits))
        rings = member.preferences.bell and not self.is_clip and isinstance(event, _WORTH_A_BELL)
        return BELL + lines if rings else lines

    def _joining(self, joined: events.TableJoined) -> list[str]:
        view = self._view(joined.info)
        lines = narrate_joining(joined, view)
        if view.viewpoint.playing and self.watched:
            lines.insert(0, self.habits.remark(f"** You stop watching {self.watched}."))
            self.watched = None
        return lines

    def _from_table(self, lines: list[str]) -> bytes:
        if self.repeats:
            self.repeats.note(lines)
        return block(lines)

    def _view(self, info: TableInfo) -> View:
        """Kept from one update to the next, for as long as nothing that it depends on changes."""
        member = self.me
        own = member.preferences
        if (key := (info, own, member.watching, self.boardstyle)) != self._view_key:
            toggles = own.autoboard, own.moreboards, own.ratings
            self._view_key, self._last_view = (
                key,
                View(self.viewpoint(info), self.boardstyle, *toggles, self.habits),
            )
        return self._last_view

    async def _with_move_list(self, update: events.TableUpdate, view: View) -> bytes:
        moves: list[str] = []
        with suppress(DatabaseUnavailable, Refusal):  # the result matters more than the list
            moves = await move_list(self.club.library, update.info.id, last_only=True)
        return self._from_table(narrate(update, view, moves))
