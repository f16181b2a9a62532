"""Talking, and choosing whom to hear."""

from collections.abc import Iterable
from datetime import UTC, datetime

from gammond.accounts.accounts import Accounts, require_voice
from gammond.accounts.limits import Limits
from gammond.accounts.mailbox import Mailbox
from gammond.accounts.relations import Relations
from gammond.lobby.chat_log import ChatLog
from gammond.lobby.post import Post
from gammond.lobby.presence import Presence
from gammond.lobby.roster import Roster
from gammond.matches.interface import Matches
from gammond.model import events
from gammond.model.events import Channel, Chat, ChatSent
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import spoken
from gammond.model.views import Said, SessionId, TableView
from gammond.store.chat import NewLine

_MOST_NAMES = 200


class Talk:
    """`on` is the connection that speaks; the speaker's others are told what was said."""

    def __init__(
        self,
        roster: Roster,
        post: Post,
        accounts: Accounts,
        mailbox: Mailbox,
        limits: Limits,
        relations: Relations,
        log: ChatLog,
        matches: Matches,
    ) -> None:
        self._roster = roster
        self._post = post
        self._accounts = accounts
        self._mailbox = mailbox
        self._limits = limits
        self._relations = relations
        self._log = log
        self._matches = matches

    def tell(self, user: Presence, on: SessionId, name: str, text: str) -> Said:
        listener = self._roster.require(name)
        said = self._address(user, on, listener.id, listener.name, Channel.TELL, text)
        self._keep_private(user, listener.id, said.text)
        return said

    async def say(self, user: Presence, on: SessionId, text: str, match_id: int | None) -> Said:
        """To the opponent, who need not be logged in."""
        table = await self._in_play(user, match_id)
        if table is None or user.id not in table.info.player_ids:
            raise Refusal(Reason.NOT_PLAYING)
        info = table.info
        seat = 1 - info.seat_of(user.id)
        opponent = info.player_ids[seat], info.players[seat]
        said = self._address(user, on, *opponent, Channel.SAY, text, info.id)
        await self._keep_at(table, Channel.SAY, user, said)
        return said

    async def kibitz(self, user: Presence, on: SessionId, text: str, match_id: int | None) -> Said:
        """To the players and the watchers."""
        table, players, watchers = await self._audience(user, match_id)
        return await self._broadcast(user, on, Channel.KIBITZ, text, table, [*players, *watchers])

    async def whisper(self, user: Presence, on: SessionId, text: str, match_id: int | None) -> Said:
        """To the watchers only."""
        table, _, watchers = await self._audience(user, match_id)
        return await self._broadcast(user, on, Channel.WHISPER, text, table, watchers)

    def shout(self, user: Presence, on: SessionId, text: str) -> Said:
        if user.preferences.silent:
            raise Refusal(Reason.SILENT)
        shouted = events.Shouted(user.name, self.utter(user, text))
        deaf = (o for o in self._roster if o.account.preferences.silent or self._shuns(o, user))
        self._post.announce(shouted, but_not=[user, *deaf])
        self._post.send(user, events.LobbyNews([shouted]), but_not=on)
        self._log.keep(NewLine(Channel.SHOUT, user.id, shouted.text, datetime.now(UTC)))
        return Said(shouted.text)

    async def message(self, user: Presence, on: SessionId, name: str, text: str) -> Said:
        """Delivered now if the recipient is connected, and otherwise at their next login."""
        line = self.utter(user, text)
        account = await self._accounts.named(name)
        self.require_hearing(user, account.id, account.name)
        listener = self._roster.with_id(account.id)
        if listener and listener.devices:
            self._keep_private(user, account.id, line)
            self._post.send(listener, events.Message(user.name, line, datetime.now(UTC)))
            said = Said(line, listener.name, 1, listener.away)
        else:
            await self._mailbox.leave(user.id, account, line)
            self._keep_private(user, account.id, line)
            await self._log.secure()
            said = Said(line, account.name)
        self._post.send(user, ChatSent(Channel.TELL, account.name, line), but_not=on)
        return said

    def require_hearing(self, user: Presence, other_id: int, other_name: str) -> None:
        """Refuse a word between two players of whom one has gagged or ignores the other."""
        other = self._roster.with_id(other_id)
        if (other and user.name in other.gagged) or self._relations.ignores(other_id, user.id):
            raise Refusal(Reason.GAGGED_BY, other_name)
        if other and other.name in user.gagged:
            raise Refusal(Reason.GAGGING, other_name)
        if self._relations.ignores(user.id, other_id):
            raise Refusal(Reason.IGNORING, other_name)

    async def note_for(self, user: Presence, name: str, text: str) -> str:
        """A line that goes with an answer to an invitation; empty if they would not hear it."""
        line = self.utter(user, text)
        listener = await self._accounts.named(name)
        if self.is_ignored(user, by=listener.id):
            return ""
        return text if text == line else line  # a house bot's `Sentence` stays one

    def is_ignored(self, user: Presence, by: int) -> bool:
        return self._relations.ignores(by, user.id)

    def set_listed(
        self, user: Presence, names: set[str], name: str, on: bool | None
    ) -> tuple[str, bool]:
        """Put a name on one of the user's lists, or take it off; `on=None` flips it."""
        listed = next((each for each in names if each.lower() == name.lower()), None)
        if listed and not on:  # whether or not they are still here
            names.remove(listed)
            self._keep_lists(user)
            return listed, False
        other = self._roster.require(name)
        if other is user:
            raise Refusal(Reason.YOURSELF)
        if on is not False:
            add_name(names, other.name)
            self._keep_lists(user)
        return other.name, on is not False

    def _keep_lists(self, user: Presence) -> None:
        self._post.keep(user.id, gagged=list(user.gagged), blinded=list(user.blinded))

    def go_away(self, user: Presence, text: str) -> None:
        user.away = self.utter(user, text)
        self._post.status_changed(user)

    def come_back(self, user: Presence) -> None:
        if user.away is None:
            raise Refusal(Reason.NOT_AWAY)
        user.away = None
        self._post.status_changed(user)

    def wave(self, user: Presence) -> bool:
        self._spend(user)
        again, user.has_waved = user.has_waved, True
        if not user.account.muted_seconds:
            self._post.announce(events.Waved(user.name, again), but_not=[user])
        return again

    def utter(self, user: Presence, text: str) -> str:
        """`text` as others may get it, if the user may speak now."""
        line = spoken(text)
        require_voice(user.account)
        self._spend(user)
        return line

    def _spend(self, user: Presence) -> None:
        self._limits.chat.spend(self._limits.unless_trusted(user.arrival.address, user.id))

    def _shuns(self, listener: Presence, speaker: Presence) -> bool:
        return speaker.name in listener.gagged or self.is_ignored(speaker, listener.id)

    def _address(
        self,
        user: Presence,
        on: SessionId,
        other_id: int,
        other_name: str,
        channel: Channel,
        text: str,
        match_id: int | None = None,
    ) -> Said:
        self.require_hearing(user, other_id, other_name)
        line = self.utter(user, text)
        listener = self._roster.with_id(other_id)
        if listener and listener is not user:
            self._post.send(listener, Chat(channel, user.name, line, match_id))
        self._post.send(user, ChatSent(channel, other_name, line, match_id), but_not=on)
        if listener is None:
            return Said(line, other_name)
        return Said(line, other_name, int(bool(listener.devices)), listener.away)

    async def _broadcast(
        self,
        user: Presence,
        on: SessionId,
        channel: Channel,
        text: str,
        table: TableView | None,
        audience: Iterable[Presence],
    ) -> Said:
        event = Chat(channel, user.name, self.utter(user, text), table.info.id if table else None)
        listeners = [each for each in audience if each is not user and not self._shuns(each, user)]
        for listener in listeners:
            self._post.send(listener, event)
        self._post.send(user, event, but_not=on)
        if table and table.info.terms.correspondence:
            deaf = (each.id for each in self._roster if self._shuns(each, user))
            self._post.send_to_watchers(
                table.info.id, event, [user.id, *table.info.player_ids, *deaf]
            )
        said = Said(event.text, heard=len(listeners))
        if table:
            await self._keep_at(table, channel, user, said)
        return said

    def _keep_private(self, user: Presence, other_id: int, text: str) -> None:
        if other_id != user.id:
            other = self._roster.with_id(other_id)
            seen = other is not None and any(not d.marks_read for d in other.devices.values())
            now = datetime.now(UTC)
            self._log.keep(NewLine(Channel.TELL, user.id, text, now, other_id, unread=not seen))

    async def _keep_at(
        self, table: TableView, channel: Channel, user: Presence, said: Said
    ) -> None:
        info, now = table.info, datetime.now(UTC)
        self._log.keep(NewLine(channel, user.id, said.text, now, match_id=info.id, seq=table.seq))
        if len(self._roster.among(info.player_ids)) < len(info.player_ids):
            await self._log.secure()

    async def _in_play(self, user: Presence, match_id: int | None) -> TableView | None:
        """The match of that id or, with none, the user's newest."""
        if match_id is None and user.newest_table:
            match_id = user.newest_table.info.id
        try:
            table = None if match_id is None else await self._matches.view(match_id)
        except Refusal:
            return None
        return table if table and table.match.in_play else None

    async def _audience(
        self, user: Presence, match_id: int | None
    ) -> tuple[TableView | None, Iterable[Presence], Iterable[Presence]]:
        """The table, its players and its watchers; or an idle player and those who watch them."""
        watch = user.watch
        table = await self._in_play(user, match_id)
        if table and table.info.terms.correspondence:  # anyone may open it, unknown to the lobby
            players = self._roster.among(table.info.player_ids)
            if user not in players:
                require_unblinded(user, players)
            return table, players, ()
        company = user.tables.get(table.info.id) if table else None
        if company is None and (company := watch.table if watch else None):
            table = await self._matches.view(company.info.id)
        if company:
            return table, self._roster.among(company.info.player_ids), company.watchers
        if watch:
            idle = [each for each in watch.player.watchers if each.watch and not each.watch.table]
            return None, [watch.player], idle
        raise Refusal(Reason.NO_AUDIENCE)


def require_unblinded(watcher: Presence, players: Iterable[Presence]) -> None:
    for player in players:
        if watcher.name in player.blinded:
            raise Refusal(Reason.BLINDED, player.name)


def add_name(names: set[str], name: str) -> None:
    if len(names) >= _MOST_NAMES:
        raise Refusal(Reason.LIST_FULL, number=_MOST_NAMES)
    names.add(name)
