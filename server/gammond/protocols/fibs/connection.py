"""One user of the text protocol, as commands see them: their terminal, and what they hear."""

from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from gammond.gateway.connection import Wire
from gammond.gateway.player_connection import PlayerConnection
from gammond.gateway.services import Services
from gammond.model import events
from gammond.model.accounts import Account
from gammond.model.commands import Command
from gammond.model.events import Event
from gammond.model.phrases import Words
from gammond.model.refusals import Refusal
from gammond.model.text import printable
from gammond.model.views import Arrival, TableInfo, Welcome
from gammond.protocols.fibs.announcements import announce
from gammond.protocols.fibs.board import RAW_STYLE, Viewpoint
from gammond.protocols.fibs.correspondence import is_elsewhere, news_of
from gammond.protocols.fibs.habits import USUAL, Habits
from gammond.protocols.fibs.lesson import Lesson
from gammond.protocols.fibs.move_list import move_list
from gammond.protocols.fibs.narration import View, narrate, narrate_joining
from gammond.protocols.fibs.presence import encode_news
from gammond.protocols.fibs.refusals import Wordings
from gammond.protocols.fibs.repeats import RepeatFilter, ResumeFilter
from gammond.protocols.fibs.telnet import Signal
from gammond.protocols.fibs.terminal import BELL, Mode, Terminal, block
from gammond.rules.actions import Departure
from gammond.store.errors import DatabaseUnavailable

Input: TypeAlias = str | Signal | None
"""None asks only that held events be sent."""
Reply: TypeAlias = str | Iterable[str] | None
"""One line, or any number, or None where an event answers the command."""
Handler: TypeAlias = Callable[["TextConnection", str], Awaitable[Reply]]

_GOODBYE = " " * 29 + "Goodbye."  # clients know a logout by this indent
# A gateway may stop alone, or with nobody left to save a match that is in play.
_GATEWAY_STOPS = "** The server is stopping. No match is lost."
_FAREWELLS = {
    Departure.TIMED_OUT: "Connection timed out.",
    Departure.REPLACED: "** You have logged in on another connection, so this one is closed.",
    Departure.RESTART: "** The server is stopping. Every match is saved.",
    Departure.SERVER_ERROR: "** Something went wrong on the server. Please log in again.",
}
_OF_TABLES = (events.TableUpdate, events.TableJoined)
_WORTH_A_BELL = (events.Chat, events.Message, events.Invited)


class TextConnection(PlayerConnection[Input]):
    _last_view: View

    def __init__(self, services: Services, wire: Wire, address: str) -> None:
        super().__init__(services, wire, address)
        self.terminal = Terminal(self.write)
        self.mode = Mode.TELNET
        self.boardstyle = RAW_STYLE
        self.habits = USUAL
        self.lesson = Lesson()
        self.watched: str | None = None
        """Whom the user was last told that they watch."""
        self.repeats: RepeatFilter | ResumeFilter | None = None
        self._clip_version = 0
        self._wordings: Wordings = {}
        self._view_key: object = None
        self._question: tuple[Handler, Wordings] | None = None
        self._held: deque[bytes | Callable[[], Awaitable[bytes]]] | None = None

    @property
    def is_clip(self) -> bool:
        return self.mode is Mode.CLIP

    def viewpoint(self, info: TableInfo) -> Viewpoint:
        """For a table that the user sits at or watches."""
        return Viewpoint.at(info, self.me.seat_at(info), self.me.id in info.player_ids)

    def say(self, *lines: str) -> None:
        self.terminal.show(block(lines))

    def play(
        self, command: Command, match_id: int | None = None, answering: int | None = None
    ) -> Coroutine[None, None, None]:
        play = self._play_unless_tutor_objects if self.lesson.tutor else super().play
        return play(command, match_id, answering)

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
    ) -> Welcome:
        """Log in; the caller greets the user and then calls `settle_in`."""
        welcome = await self.log_in(account, arrival)
        me = self.me
        self.mode, self._clip_version, self.habits = mode, clip_version, habits
        if mode is not Mode.CLIP:
            self.boardstyle = me.preferences.boardstyle
        if habits.plays_every_board:
            self.repeats = RepeatFilter()
        elif habits.resumes_on_one_board:
            self.repeats = ResumeFilter()
        self.terminal.suit(mode, me.preferences)
        return welcome

    async def settle_in(self) -> None:
        await self._release_events()
        await self.services.sessions.settle_in(self.me)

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

    def say_goodbye(self, why: Departure, text: str | Words) -> None:
        self.terminal.ask("")
        if text:
            self.say(printable(f"** {text}"))
        if why is Departure.LOGGED_OUT:
            self.say(_GOODBYE)
        elif why is Departure.RESTART and self.services.settings.role:
            self.say(_GATEWAY_STOPS)
        elif why in _FAREWELLS:
            self.say(_FAREWELLS[why])

    async def _play_unless_tutor_objects(
        self, command: Command, match_id: int | None, answering: int | None
    ) -> None:
        table = await self.services.matches.view((await self.table(match_id)).info.id)
        tutor = self.services.coaching.tutor
        if lines := await self.lesson.objection(tutor, self.me.id, self.address, table, command):
            self.say(*lines)
        else:
            await super().play(command, match_id, answering)

    async def _release_events(self) -> None:
        while self._held:
            held = self._held.popleft()
            if lines := held if isinstance(held, bytes) else await held():
                self.terminal.show(lines)
        self._held = None

    def _encode(self, event: Event) -> bytes | Callable[[], Awaitable[bytes]]:
        """The lines for an event or, where they need the database, a way to get them."""
        me = self.me
        if (
            isinstance(event, _OF_TABLES)
            and event.info.terms.correspondence
            and is_elsewhere(event, me)
        ):
            return block(map(self.habits.remark, news_of(event, me)))
        if isinstance(event, events.TableUpdate):
            view = self._view(event.info)
            if not view.viewpoint.playing:
                if view not in event.encoded:
                    event.encoded[view] = block(narrate(event, view))
                shared: bytes = event.encoded[view]
                return shared
            if me.preferences.moves and event.transitions[-1].game_result:
                return partial(self._with_move_list, event, view)
            return self._from_table(narrate(event, view))
        if isinstance(event, events.LobbyNews):
            return encode_news(event, me, self.is_clip, self.habits.hidden_host)
        if isinstance(event, events.TableJoined):
            return self._from_table(self._joining(event))
        if isinstance(event, events.WatchEnded):
            self.watched = None
        lines = block(announce(event, me, self._clip_version, self.habits))
        rings = me.preferences.bell and not self.is_clip and isinstance(event, _WORTH_A_BELL)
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
        me = self.me
        own = me.preferences
        if (key := (info, own, me.watched_seat, self.boardstyle)) != self._view_key:
            toggles = own.autoboard, own.moreboards, own.ratings
            self._view_key, self._last_view = (
                key,
                View(self.viewpoint(info), self.boardstyle, *toggles, self.habits),
            )
        return self._last_view

    async def _with_move_list(self, update: events.TableUpdate, view: View) -> bytes:
        moves: list[str] = []
        with suppress(DatabaseUnavailable, Refusal):  # the result matters more than the list
            moves = await move_list(self.services.library, update.info.id, last_only=True)
        return self._from_table(narrate(update, view, moves))
