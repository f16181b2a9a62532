"""How the lobby reaches people. It holds no connections, so everything goes out as a fact."""

from collections.abc import Iterable

from gammond.lobby.presence import Presence
from gammond.model.events import Event, NewsItem
from gammond.model.facts import Addressed, Announced, SaidToWatchers, StatusChanged, UnstoredChanged
from gammond.model.views import SessionId
from gammond.runtime.bus import Bus


class Post:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    def send(
        self,
        user: Presence,
        event: Event,
        *,
        only: SessionId | None = None,
        but_not: SessionId | None = None,
    ) -> None:
        self._bus.publish(Addressed(user.id, event, only, but_not))

    def send_to(self, user_id: int, event: Event, *, but_not: SessionId | None = None) -> None:
        """For a user who need not be logged in."""
        self._bus.publish(Addressed(user_id, event, None, but_not))

    def send_to_watchers(self, match_id: int, event: Event, but_not: Iterable[int]) -> None:
        """Of a correspondence match."""
        self._bus.publish(SaidToWatchers(match_id, event, list(but_not)))

    def announce(self, item: NewsItem, but_not: Iterable[Presence] = ()) -> None:
        self._bus.publish(Announced(item, [user.id for user in but_not]))

    def keep(self, user_id: int, **fields: object) -> None:
        """Have the user's gateways keep these fields of `Unstored`."""
        self._bus.publish(UnstoredChanged(user_id, fields))

    def status_changed(self, *users: Presence) -> None:
        """`users` are one user, or the players of a match. They and their opponents hear first."""
        concerned = dict.fromkeys(user.id for user in users)
        for user in users:
            if table := user.only_table:
                concerned |= dict.fromkeys(table.info.player_ids)
        if users:
            self._bus.publish(StatusChanged([user.status() for user in users], list(concerned)))
