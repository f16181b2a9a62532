"""Watching. As on FIBS, one watches a player, and so sees each match that they go on to play."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.club.events import Joining, TableJoined, WatchEnded, WatcherChanged
from gammond.club.member import Member
from gammond.club.table import Table
from gammond.model.refusals import Reason, Refusal

if TYPE_CHECKING:
    from gammond.club.club import Club


class Watching:
    def __init__(self, club: Club) -> None:
        self._club = club

    def watch(self, member: Member, name: str) -> Table | None:
        """Watch a player; returns their newest table, if they are playing."""
        watched = self._club.roster.require(name)
        self._start(member, watched, watched.newest_table)
        return member.watched_table

    def watch_match(self, member: Member, match_id: int) -> Table:
        table = self._club.hall.get(match_id)
        if table is None or table.players is None or not table.in_play:
            raise Refusal(Reason.NO_SUCH_MATCH)
        self._start(member, min(table.players, key=lambda player: player.arrival.seats), table)
        return table

    def unwatch(self, member: Member) -> str:
        """Returns the name of the player who was watched."""
        if member.watching is None:
            raise Refusal(Reason.NOT_WATCHING)
        name = member.watching.name
        self.stop_quietly(member)
        self._club.news.status_changed(member)
        return name

    def look(self, member: Member, name: str) -> Table:
        """A player's table, for one glance."""
        player = self._club.roster.require(name)
        if player is member:
            raise Refusal(Reason.YOURSELF)
        table = player.newest_table
        if table is None:
            raise Refusal(Reason.PLAYER_IDLE, player.name)
        _require_sight(member, player, table)
        return table

    def bar(self, member: Member, watcher: Member) -> None:
        """End `watcher`'s view of `member`, who has just blinded them."""
        table = watcher.watched_table
        if watcher.watching is member or (table and table.info.id in member.tables):
            self._evict(watcher, WatchEnded(member.name, blinded=True))

    def forget(self, member: Member) -> None:
        """The member has logged out."""
        for watcher in list(member.watchers):
            self._evict(watcher, WatchEnded(member.name, blinded=False))

    def follow(self, player: Member, table: Table) -> None:
        """Bring the player's idle watchers to a table that has just opened."""
        for watcher in player.watchers:
            if watcher.watched_table is None and not _blinder(watcher, player, table):
                watcher.watched_table = table
                table.watchers[watcher] = None

    def clear(self, table: Table) -> None:
        for watcher in table.watchers:
            watcher.watched_table = None
        table.watchers.clear()

    def stop_quietly(self, member: Member) -> None:
        """Stop watching, if the member was, and leave it to the caller to announce the status."""
        if member.watching is None:
            return
        _tell_players(member, member.watching, watching=False)
        member.watching.watchers.discard(member)
        if member.watched_table:
            del member.watched_table.watchers[member]
        member.watching = member.watched_table = None

    def _start(self, member: Member, watched: Member, table: Table | None) -> None:
        if watched is member:
            raise Refusal(Reason.YOURSELF)
        if member.tables:
            raise Refusal(Reason.ALREADY_PLAYING)
        _require_sight(member, watched, table)
        if member.watching is not watched or member.watched_table is not table:
            self.stop_quietly(member)
            member.watching, member.watched_table = watched, table
            watched.watchers.add(member)
            if table:
                table.watchers[member] = None
            _tell_players(member, watched, watching=True)
            self._club.news.status_changed(member)
        if table:
            member.send(TableJoined(table.info, Joining.WATCHING, table.seq, table.current()))

    def _evict(self, watcher: Member, event: WatchEnded) -> None:
        self.stop_quietly(watcher)
        watcher.send(event)
        self._club.news.status_changed(watcher)


def _players(watched: Member, table: Table | None) -> tuple[Member, ...]:
    return table.players if table and table.players else (watched,)


def _blinder(watcher: Member, watched: Member, table: Table | None) -> Member | None:
    return next((p for p in _players(watched, table) if watcher.name in p.blinded), None)


def _require_sight(watcher: Member, watched: Member, table: Table | None) -> None:
    if blinder := _blinder(watcher, watched, table):
        raise Refusal(Reason.BLINDED, blinder.name)


def _tell_players(watcher: Member, watched: Member, watching: bool) -> None:
    table = watcher.watched_table
    event = WatcherChanged(watcher.name, watched.name, watching, table.info.id if table else None)
    for player in _players(watched, table):
        player.send(event)
