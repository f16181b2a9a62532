"""Watching. As on FIBS, one watches a player, and so sees each match that they go on to play."""

from gammond.lobby.post import Post
from gammond.lobby.presence import Company, Presence, Watch
from gammond.lobby.roster import Roster
from gammond.model.events import WatchEnded, WatcherChanged
from gammond.model.facts import Blinded, WatchStopped
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import SessionId
from gammond.runtime.bus import Bus


class Watching:
    def __init__(self, roster: Roster, post: Post, bus: Bus) -> None:
        self._roster = roster
        self._post = post
        self._bus = bus

    def start(
        self, user: Presence, session: SessionId, player: Presence, table: Company | None
    ) -> None:
        if player is user:
            raise Refusal(Reason.YOURSELF)
        if user.tables:
            raise Refusal(Reason.ALREADY_PLAYING)
        self.require_sight(user, player, table)
        if table:
            user.devices[session].require_variant(table.info.terms)
        if before := user.watch:
            if (before.player, before.session, before.table) == (player, session, table):
                return
            if before.session != session:
                self._post.send(user, WatchEnded(before.player.name, False), only=before.session)
            self.stop_quietly(user)
        user.watch = Watch(player, session, table)
        player.watchers.add(user)
        if table:
            table.watchers[user] = None
        self._tell_players(user, user.watch, watching=True)
        self._post.status_changed(user)

    def stop(self, user: Presence) -> str:
        """Returns the name of the player who was watched."""
        if (watch := user.watch) is None:
            raise Refusal(Reason.NOT_WATCHING)
        self.stop_quietly(user)
        self._post.status_changed(user)
        return watch.player.name

    def stop_quietly(self, user: Presence) -> None:
        """Stop watching, if the user was, and leave it to the caller to announce the status."""
        if (watch := user.watch) is None:
            return
        self._tell_players(user, watch, watching=False)
        watch.player.watchers.discard(user)
        if watch.table:
            del watch.table.watchers[user]
        user.watch = None
        self._bus.publish(WatchStopped(watch.session))

    def require_sight(self, watcher: Presence, player: Presence, table: Company | None) -> None:
        if blinder := self._blinder(watcher, player, table):
            raise Refusal(Reason.BLINDED, blinder.name)

    def bar(self, user: Presence, watcher: Presence) -> None:
        """End `watcher`'s view of `user`, who has just blinded them."""
        watch = watcher.watch
        if watch and user in self._players(watch.player, watch.table):
            self._evict(watcher, WatchEnded(user.name, blinded=True))
        self._bus.publish(Blinded(watcher.id, user.id))

    def forget(self, user: Presence) -> None:
        """The user has logged out."""
        for watcher in list(user.watchers):
            self._evict(watcher, WatchEnded(user.name, blinded=False))

    def tell_of_end(self, watcher: Presence, name: str) -> None:
        """For one whose player logged out under an earlier lobby."""
        self._evict(watcher, WatchEnded(name, blinded=False))

    def follow(self, player: Presence, table: Company) -> None:
        """Bring the player's idle watchers to a table that has just opened."""
        for watcher in player.watchers:
            watch = watcher.watch
            if watch is None or watch.table or self._blinder(watcher, player, table):
                continue
            if watcher.devices[watch.session].can_show(table.info.terms):
                watch.table = table
                table.watchers[watcher] = None

    def clear(self, table: Company) -> None:
        for watcher in table.watchers:
            if watcher.watch:
                watcher.watch.table = None
        table.watchers.clear()

    def _evict(self, watcher: Presence, event: WatchEnded) -> None:
        self.stop_quietly(watcher)
        self._post.send(watcher, event)
        self._post.status_changed(watcher)

    def _players(self, player: Presence, table: Company | None) -> list[Presence]:
        return self._roster.among(table.info.player_ids) if table else [player]

    def _blinder(
        self, watcher: Presence, player: Presence, table: Company | None
    ) -> Presence | None:
        return next((p for p in self._players(player, table) if watcher.name in p.blinded), None)

    def _tell_players(self, watcher: Presence, watch: Watch, watching: bool) -> None:
        match_id = watch.table.info.id if watch.table else None
        event = WatcherChanged(watcher.name, watch.player.name, watching, match_id)
        for player in self._players(watch.player, watch.table):
            self._post.send(player, event)
