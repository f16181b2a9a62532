"""From one commit at a table to every session that plays or watches there."""

from gammond.gateway.session import Feed, Session
from gammond.model.events import TableJoined, TableUpdate
from gammond.model.facts import AccountChanged, MatchChanged
from gammond.runtime.bus import Bus


class FanOut:
    def __init__(self, bus: Bus) -> None:
        self._feeds: dict[int, Feed] = {}
        bus.subscribe(MatchChanged, self.match_changed)
        bus.subscribe(AccountChanged, self._account_changed)

    def match_changed(self, change: MatchChanged) -> None:
        feed = self._feeds.get(change.info.id)
        if feed is None:
            return
        last = change.transitions[-1]
        feed.seq, feed.match = last.number, last.after
        update = TableUpdate(change.info, change.transitions, change.rating)
        for session in feed.sessions:
            session.send(update)
        if not feed.match.in_play:
            for session in list(feed.sessions):
                self._unfollow(session, feed)

    def follow(self, session: Session, joined: TableJoined) -> None:
        info, then = joined.info, joined.then
        seq, match = (then[-1].number, then[-1].after) if then else (joined.seq, joined.match)
        if not match.in_play:
            return
        if session.id not in info.player_ids:
            self.stop_watching(session)
        feed = self._feeds.setdefault(info.id, Feed(info, seq, match))
        feed.sessions[session] = None
        if session.id in info.player_ids:
            session.tables[info.id] = feed
        else:
            session.watched, session.watched_seat = feed, joined.seat

    def stop_watching(self, session: Session) -> None:
        if session.watched:
            self._unfollow(session, session.watched)

    def forget(self, session: Session) -> None:
        self.stop_watching(session)
        for feed in list(session.tables.values()):
            self._unfollow(session, feed)

    def _account_changed(self, change: AccountChanged) -> None:
        if name := change.new_name:
            for feed in self._feeds.values():
                feed.info = feed.info.renamed(change.user_id, name)

    def _unfollow(self, session: Session, feed: Feed) -> None:
        del feed.sessions[session]
        session.tables.pop(feed.info.id, None)
        if session.watched is feed:
            session.watched = None
        if not feed.sessions:
            del self._feeds[feed.info.id]
