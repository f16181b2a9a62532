"""From one commit at a table to every session that plays or watches there."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from gammond.gateway.session import Feed, Session
from gammond.model.correspondence import OpenedMatch
from gammond.model.events import Joining, TableJoined, TableUpdate, WatchEnded
from gammond.model.facts import (
    AccountChanged,
    Blinded,
    CorrespondenceStarted,
    EndAttended,
    MatchChanged,
    SaidToWatchers,
)
from gammond.model.views import TableInfo
from gammond.rules.match import Match
from gammond.runtime.bus import Bus


class FanOut:
    def __init__(self, bus: Bus) -> None:
        self.sessions_of: Callable[[int], Iterable[Session]] = lambda user_id: ()
        self.on_first: Callable[[int], None] = lambda match_id: None
        self.on_last: Callable[[int], None] = lambda match_id: None
        """Called when a match gains its first session here, and when it loses its last."""
        self.feeds: dict[int, Feed] = {}
        self._bus = bus
        bus.subscribe(CorrespondenceStarted, self._correspondence_started)
        bus.subscribe(MatchChanged, self.match_changed)
        bus.subscribe(SaidToWatchers, self._said_to_watchers)
        bus.subscribe(Blinded, self._blinded)
        bus.subscribe(AccountChanged, self._account_changed)

    def match_changed(self, change: MatchChanged) -> None:
        feed = self.feeds.get(change.info.id)
        if change.info.terms.correspondence and change.was_in_play:
            self._tell_players_elsewhere(change, feed)
        if feed is None:
            return
        last = change.transitions[-1]
        feed.seq, feed.match = last.number, last.after
        update = TableUpdate(change.info, change.transitions, change.rating)
        for session, joined_at in feed.sessions.items():
            if joined_at < last.number:
                session.send(update)
        if not feed.match.in_play:
            if change.info.terms.correspondence:
                self._bus.publish(EndAttended(change.info.id, [each.id for each in feed.sessions]))
            for session, joined_at in list(feed.sessions.items()):
                if joined_at < last.number:
                    self._unfollow(session, feed)

    def follow(self, session: Session, joined: TableJoined) -> TableJoined:
        info, then = joined.info, joined.then
        seq, match = (then[-1].number, then[-1].after) if then else (joined.seq, joined.match)
        if not match.in_play:
            return joined
        self.close_opened(session)
        if session.id not in info.player_ids:
            self.stop_watching(session)
        feed = self._join(session, info, seq, match)
        if session.id in info.player_ids:
            session.tables[info.id] = feed
        else:
            session.watched, session.watched_seat = feed, joined.seat
        return _not_behind(joined, seq, feed)

    def open(self, session: Session, opened: OpenedMatch) -> None:
        """Bring a session to a correspondence match, and away from the one that it was at."""
        self.close_opened(session)
        info, seq, match, _, missed = opened.view
        how = Joining.OPENED if session.id in info.player_ids else Joining.WATCHING
        seat, players, holidays = session.seat_at(info), opened.players, opened.holidays
        joined = TableJoined(
            info, how, seat, players, (), seq, match, missed=missed, holidays=holidays
        )
        if match.in_play:
            feed = session.opened = self._join(session, info, seq, match)
            joined = _not_behind(joined, seq, feed)
        session.send(joined)

    def close_opened(self, session: Session) -> None:
        if session.opened:
            self._unfollow(session, session.opened)

    def stop_watching(self, session: Session) -> None:
        if session.watched:
            self._unfollow(session, session.watched)

    def forget(self, session: Session) -> None:
        self.stop_watching(session)
        self.close_opened(session)
        for feed in list(session.tables.values()):
            self._unfollow(session, feed)

    def _account_changed(self, change: AccountChanged) -> None:
        if name := change.new_name:
            for feed in self.feeds.values():
                feed.info = feed.info.renamed(change.user_id, name)

    def _blinded(self, blinded: Blinded) -> None:
        for session in self.sessions_of(blinded.watcher_id):
            info = session.opened and session.opened.info
            if info and blinded.player_id in info.player_ids and session.id not in info.player_ids:
                self.close_opened(session)
                name = info.players[info.seat_of(blinded.player_id)]
                session.send(WatchEnded(name, blinded=True))

    def _correspondence_started(self, started: CorrespondenceStarted) -> None:
        info, then = started.change.info, started.change.transitions
        for seat, user_id in enumerate(info.player_ids):
            joined = TableJoined(
                *(info, Joining.STARTED, seat, started.players, (), 0, then[0].before),
                accepted_by=1,
                then=then,
                holidays=started.holidays,
            )
            for session in self.sessions_of(user_id):
                if session.arrival.can_show(info.terms):
                    session.send(joined)

    def _said_to_watchers(self, said: SaidToWatchers) -> None:
        feed = self.feeds.get(said.match_id)
        for session in list(feed.sessions) if feed else ():
            if session.id not in said.but_not:
                session.send(said.event)

    def _tell_players_elsewhere(self, change: MatchChanged, feed: Feed | None) -> None:
        """A player's connections hear of every correspondence match, opened or not."""
        update = TableUpdate(change.info, change.transitions, change.rating)
        for user_id in change.info.player_ids:
            for session in self.sessions_of(user_id):
                is_elsewhere = feed is None or session not in feed.sessions
                if is_elsewhere and session.arrival.can_show(change.info.terms):
                    session.send(update)

    def _join(self, session: Session, info: TableInfo, seq: int, match: Match) -> Feed:
        if (feed := self.feeds.get(info.id)) is None:
            feed = self.feeds[info.id] = Feed(info, seq, match)
            self.on_first(info.id)
        feed.sessions[session] = seq
        return feed

    def _unfollow(self, session: Session, feed: Feed) -> None:
        del feed.sessions[session]
        session.tables.pop(feed.info.id, None)
        if session.watched is feed:
            session.watched = None
        if session.opened is feed:
            session.opened = None
        if not feed.sessions:
            del self.feeds[feed.info.id]
            self.on_last(feed.info.id)


def _not_behind(joined: TableJoined, seq: int, feed: Feed) -> TableJoined:
    """Play may have gone on from `seq` while this came by way of the lobby."""
    if feed.seq <= seq:
        return joined
    return replace(joined, seq=feed.seq, match=feed.match, missed=(), then=())
