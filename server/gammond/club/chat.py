"""Talking, and choosing whom to hear."""

from __future__ import annotations

import math
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from gammond.club import events
from gammond.club.events import Channel, Chat
from gammond.club.member import Member
from gammond.club.play import table_of
from gammond.club.table import Table
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import spoken
from gammond.store import messages

if TYPE_CHECKING:
    from gammond.club.club import Club

_MOST_NAMES = 200


class Said(NamedTuple):
    """What the speaker is told back."""

    text: str
    """As the others got it."""
    to: str | None = None
    heard: int = 0
    """How many got it now; 0 for a message that was stored."""
    away: str | None = None
    """The away message of the one addressed."""


class Talk:
    def __init__(self, club: Club) -> None:
        self._club = club

    def tell(self, member: Member, name: str, text: str) -> Said:
        return self._address(member, self._club.roster.require(name), Channel.TELL, text)

    def say(self, member: Member, text: str, match_id: int | None = None) -> Said:
        """To the opponent."""
        table = table_of(member, match_id)
        assert table.players is not None
        opponent = table.players[1 - member.seat_at(table.info)]
        return self._address(member, opponent, Channel.SAY, text, table.info.id)

    def kibitz(self, member: Member, text: str, match_id: int | None = None) -> Said:
        """To the players and the watchers."""
        table, players, watchers = _audience(member, match_id)
        return self._broadcast(member, Channel.KIBITZ, text, table, [*players, *watchers])

    def whisper(self, member: Member, text: str, match_id: int | None = None) -> Said:
        """To the watchers only."""
        table, _, watchers = _audience(member, match_id)
        return self._broadcast(member, Channel.WHISPER, text, table, watchers)

    def shout(self, member: Member, text: str) -> Said:
        if member.preferences.silent:
            raise Refusal(Reason.SILENT)
        line = self.utter(member, text)
        self._club.news.shout(member, line)
        return Said(line)

    async def message(self, member: Member, name: str, text: str) -> Said:
        """Delivered now if the recipient is connected, and otherwise at their next login."""
        club = self._club
        line = self.utter(member, text)
        account = await club.accounts.named(name)
        listener = club.roster.with_id(account.id)
        if listener:
            _require_hearing(member, listener)
        if listener and listener.client:
            listener.send(events.Message(member.name, line, datetime.now(UTC)))
            return Said(line, listener.name, 1, listener.away)
        most = club.settings.max_stored_messages
        if not await messages.store_message(club.database, member.id, account.id, line, most):
            raise Refusal(Reason.MAILBOX_FULL, account.name)
        return Said(line, account.name)

    async def deliver_stored(self, member: Member) -> None:
        stored = await messages.waiting_messages(self._club.database, member.id)
        if stored and member.client:
            delivered = [events.Message(each.sender, each.text, each.sent_at) for each in stored]
            member.send(events.StoredMessages(delivered))
            await messages.forget_messages(self._club.database, [each.id for each in stored])

    def gag(self, member: Member, name: str, on: bool | None = None) -> tuple[str, bool]:
        """Stop hearing someone until logout; `on=None` flips it. Returns the name and the state."""
        return self._set_listed(member, member.gagged, name, on)

    def blind(self, member: Member, name: str, on: bool | None = None) -> tuple[str, bool]:
        """Stop someone from watching you, in the manner of `gag`."""
        name, blinded = self._set_listed(member, member.blinded, name, on)
        if blinded:
            self._club.watching.bar(member, self._club.roster.require(name))
        return name, blinded

    def go_away(self, member: Member, text: str) -> None:
        member.away = self.utter(member, text)
        self._club.news.status_changed(member)

    def come_back(self, member: Member) -> None:
        if member.away is None:
            raise Refusal(Reason.NOT_AWAY)
        member.away = None
        self._club.news.status_changed(member)

    def wave(self, member: Member) -> bool:
        """Returns True for the second wave, after which the front end logs the member out."""
        self._spend(member)
        again, member.has_waved = member.has_waved, True
        if not member.account.muted_seconds:
            self._club.news.announce(events.Waved(member.name, again), but_not=[member])
        return again

    def utter(self, member: Member, text: str) -> str:
        """`text` as others may get it, if the member may speak now."""
        line = spoken(text)
        require_voice(member)
        self._spend(member)
        return line

    def _spend(self, member: Member) -> None:
        limits = self._club.limits
        limits.chat.spend(limits.unless_trusted(member.arrival.address, member.id))

    def _address(
        self,
        member: Member,
        listener: Member,
        channel: Channel,
        text: str,
        match_id: int | None = None,
    ) -> Said:
        _require_hearing(member, listener)
        line = self.utter(member, text)
        if listener is not member:
            listener.send(Chat(channel, member.name, line, match_id))
        return Said(line, listener.name, int(listener.client is not None), listener.away)

    def _broadcast(
        self,
        member: Member,
        channel: Channel,
        text: str,
        table: Table | None,
        audience: Iterable[Member],
    ) -> Said:
        match_id = table.info.id if table else None
        event = Chat(channel, member.name, self.utter(member, text), match_id)
        listeners = [m for m in audience if m is not member and member.name not in m.gagged]
        for listener in listeners:
            listener.send(event)
        return Said(event.text, heard=len(listeners))

    def _set_listed(
        self, member: Member, names: set[str], name: str, on: bool | None
    ) -> tuple[str, bool]:
        listed = next((each for each in names if each.lower() == name.lower()), None)
        if listed and not on:  # whether or not they are still here
            names.remove(listed)
            return listed, False
        other = self._club.roster.require(name)
        if other is member:
            raise Refusal(Reason.YOURSELF)
        if on is not False:
            add_name(names, other.name)
        return other.name, on is not False


def require_voice(member: Member) -> None:
    if seconds := member.account.muted_seconds:
        raise Refusal(Reason.MUTED, number=math.ceil(seconds / 60))


def add_name(names: set[str], name: str) -> None:
    if len(names) >= _MOST_NAMES:
        raise Refusal(Reason.LIST_FULL, number=_MOST_NAMES)
    names.add(name)


def _require_hearing(speaker: Member, listener: Member) -> None:
    if speaker.name in listener.gagged:
        raise Refusal(Reason.GAGGED_BY, listener.name)
    if listener.name in speaker.gagged:
        raise Refusal(Reason.GAGGING, listener.name)


def _audience(
    member: Member, match_id: int | None
) -> tuple[Table | None, Iterable[Member], Iterable[Member]]:
    """The table, its players and its watchers; or an idle player and those who watch them."""
    seated = member.newest_table if match_id is None else member.tables.get(match_id)
    table = member.watched_table or seated
    if table and table.players:
        return table, table.players, table.watchers
    if member.watching:
        return None, [member.watching], [m for m in member.watching.watchers if not m.watched_table]
    raise Refusal(Reason.NO_AUDIENCE)
