"""Talking, and choosing whom to hear."""

from collections.abc import Iterable
from datetime import UTC, datetime

from gammond.accounts.accounts import Accounts, require_voice
from gammond.accounts.limits import Limits
from gammond.accounts.mailbox import Mailbox
from gammond.lobby.post import Post
from gammond.lobby.presence import Company, Presence
from gammond.lobby.roster import Roster
from gammond.model import events
from gammond.model.events import Channel, Chat, ChatSent
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import spoken
from gammond.model.views import Said, SessionId

_MOST_NAMES = 200


class Talk:
    """`on` is the connection that speaks; the speaker's others are told what was said."""

    def __init__(
        self, roster: Roster, post: Post, accounts: Accounts, mailbox: Mailbox, limits: Limits
    ) -> None:
        self._roster = roster
        self._post = post
        self._accounts = accounts
        self._mailbox = mailbox
        self._limits = limits

    def tell(self, user: Presence, on: SessionId, name: str, text: str) -> Said:
        return self._address(user, on, self._roster.require(name), Channel.TELL, text)

    def say(self, user: Presence, on: SessionId, text: str, match_id: int | None) -> Said:
        """To the opponent."""
        table = _seated_at(user, match_id)
        if table is None:
            raise Refusal(Reason.NOT_PLAYING)
        opponent = self._roster.require(table.info.players[1 - table.info.seat_of(user.id)])
        return self._address(user, on, opponent, Channel.SAY, text, table.info.id)

    def kibitz(self, user: Presence, on: SessionId, text: str, match_id: int | None) -> Said:
        """To the players and the watchers."""
        table, players, watchers = self._audience(user, match_id)
        return self._broadcast(user, on, Channel.KIBITZ, text, table, [*players, *watchers])

    def whisper(self, user: Presence, on: SessionId, text: str, match_id: int | None) -> Said:
        """To the watchers only."""
        table, _, watchers = self._audience(user, match_id)
        return self._broadcast(user, on, Channel.WHISPER, text, table, watchers)

    def shout(self, user: Presence, on: SessionId, text: str) -> Said:
        if user.preferences.silent:
            raise Refusal(Reason.SILENT)
        shouted = events.Shouted(user.name, self.utter(user, text))
        deaf = (o for o in self._roster if o.account.preferences.silent or user.name in o.gagged)
        self._post.announce(shouted, but_not=[user, *deaf])
        self._post.send(user, events.LobbyNews([shouted]), but_not=on)
        return Said(shouted.text)

    async def message(self, user: Presence, on: SessionId, name: str, text: str) -> Said:
        """Delivered now if the recipient is connected, and otherwise at their next login."""
        line = self.utter(user, text)
        account = await self._accounts.named(name)
        listener = self._roster.with_id(account.id)
        if listener:
            _require_hearing(user, listener)
        if listener and listener.devices:
            self._post.send(listener, events.Message(user.name, line, datetime.now(UTC)))
            said = Said(line, listener.name, 1, listener.away)
        else:
            await self._mailbox.leave(user.id, account, line)
            said = Said(line, account.name)
        self._post.send(user, ChatSent(Channel.TELL, account.name, line), but_not=on)
        return said

    def set_listed(
        self, user: Presence, names: set[str], name: str, on: bool | None
    ) -> tuple[str, bool]:
        """Put a name on one of the user's lists, or take it off; `on=None` flips it."""
        listed = next((each for each in names if each.lower() == name.lower()), None)
        if listed and not on:  # whether or not they are still here
            names.remove(listed)
            return listed, False
        other = self._roster.require(name)
        if other is user:
            raise Refusal(Reason.YOURSELF)
        if on is not False:
            add_name(names, other.name)
        return other.name, on is not False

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

    def _address(
        self,
        user: Presence,
        on: SessionId,
        listener: Presence,
        channel: Channel,
        text: str,
        match_id: int | None = None,
    ) -> Said:
        _require_hearing(user, listener)
        line = self.utter(user, text)
        if listener is not user:
            self._post.send(listener, Chat(channel, user.name, line, match_id))
        self._post.send(user, ChatSent(channel, listener.name, line, match_id), but_not=on)
        return Said(line, listener.name, int(bool(listener.devices)), listener.away)

    def _broadcast(
        self,
        user: Presence,
        on: SessionId,
        channel: Channel,
        text: str,
        table: Company | None,
        audience: Iterable[Presence],
    ) -> Said:
        event = Chat(channel, user.name, self.utter(user, text), table.info.id if table else None)
        listeners = [each for each in audience if each is not user and user.name not in each.gagged]
        for listener in listeners:
            self._post.send(listener, event)
        self._post.send(user, event, but_not=on)
        return Said(event.text, heard=len(listeners))

    def _audience(
        self, user: Presence, match_id: int | None
    ) -> tuple[Company | None, Iterable[Presence], Iterable[Presence]]:
        """The table, its players and its watchers; or an idle player and those who watch them."""
        watch = user.watch
        if table := (watch and watch.table) or _seated_at(user, match_id):
            return table, self._roster.among(table.info.player_ids), table.watchers
        if watch:
            idle = [each for each in watch.player.watchers if each.watch and not each.watch.table]
            return None, [watch.player], idle
        raise Refusal(Reason.NO_AUDIENCE)


def add_name(names: set[str], name: str) -> None:
    if len(names) >= _MOST_NAMES:
        raise Refusal(Reason.LIST_FULL, number=_MOST_NAMES)
    names.add(name)


def _seated_at(user: Presence, match_id: int | None) -> Company | None:
    return user.newest_table if match_id is None else user.tables.get(match_id)


def _require_hearing(speaker: Presence, listener: Presence) -> None:
    if speaker.name in listener.gagged:
        raise Refusal(Reason.GAGGED_BY, listener.name)
    if listener.name in speaker.gagged:
        raise Refusal(Reason.GAGGING, listener.name)
