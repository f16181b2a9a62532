"""From typed lines to the commands that they name, and from replies back to lines."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import gammond.protocols.fibs.commands  # noqa: F401 (declares them)
from gammond.gateway.connection import MAX_LINE_BYTES, Refused, Wire
from gammond.gateway.services import Services
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.protocols.fibs.command_table import parse_command
from gammond.protocols.fibs.connection import Handler, Input, TextConnection
from gammond.protocols.fibs.reception import Reception
from gammond.protocols.fibs.refusals import word_refusal
from gammond.protocols.fibs.telnet import MOST_UNENDED_BYTES, TIMING_MARK, LineReader, Signal
from gammond.protocols.fibs.terminal import Mode
from gammond.rules.actions import Departure

_LINES_READ_AT_ONCE = 64
_LINES_SENT_AT_ONCE = 200
_MORE = "-- Return for more, q to stop -- "


class TextDispatcher(TextConnection):
    def __init__(self, services: Services, wire: Wire, address: str) -> None:
        super().__init__(services, wire, address)
        self._reader = LineReader()
        self._reception = Reception(self)
        self._replying = False
        self._last_line = ""
        self._next_pages: Iterator[str] | None = None

    def greet(self) -> None:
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
        self.say(word_refusal(error, self.session, self._wordings))
        self._end_reply()

    def flush(self) -> None:
        if not self._replying and self.mode is Mode.TELNET:
            self.terminal.prompt(self._reader.typed)
        super().flush()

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
            if not self.session:
                self._reception.cancel()
        elif not self.session:
            await self._reception.step(line)
        elif question:
            handler, self._wordings = question
            await self._answer(handler, line)
        elif next_pages and line in ("", "q"):
            await self._list(() if line else next_pages)
        elif line == "!!" and not self._last_line:
            self.say("** There is no command to repeat.")
        elif line:
            await self._answer(*self._look_up(self._last_line if line == "!!" else line))

    def _look_up(self, line: str) -> tuple[Handler, str]:
        command, arguments = parse_command(line)
        if command.repeatable:
            self._last_line = line
        self._wordings = command.refusals
        return command.handler, arguments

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
