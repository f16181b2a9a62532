"""Who is logged in."""

from collections.abc import Iterable, Iterator

from gammond.lobby.post import Post
from gammond.lobby.presence import Presence
from gammond.model.accounts import Kind
from gammond.model.facts import AccountChanged
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Arrival, SessionId
from gammond.runtime.bus import Bus


class Roster:
    """A user whose seat is held still counts as logged in."""

    def __init__(self, post: Post, bus: Bus) -> None:
        self._post = post
        self._by_name: dict[str, Presence] = {}
        self._by_id: dict[int, Presence] = {}
        self._by_session: dict[SessionId, Presence] = {}
        bus.subscribe(AccountChanged, self._account_changed)

    def __iter__(self) -> Iterator[Presence]:
        """Over a copy, so the caller may wait between users."""
        return iter(list(self._by_id.values()))

    def __len__(self) -> int:
        return len(self._by_id)

    def __contains__(self, user: Presence) -> bool:
        return self._by_id.get(user.id) is user

    def add(self, user: Presence) -> None:
        self._by_name[user.name.lower()] = self._by_id[user.id] = user

    def remove(self, user: Presence) -> None:
        del self._by_name[user.name.lower()], self._by_id[user.id]

    def rename(self, user_id: int, name: str) -> None:
        """Wherever the lobby has the name of a guest who has registered, logged in or not."""
        user = self.with_id(user_id)
        for other in self:
            for saved in list(other.saved.values()):
                other.saved[saved.info.id] = saved._replace(info=saved.info.renamed(user_id, name))
            for table in other.tables.values():
                table.info = table.info.renamed(user_id, name)
            other.last_match = other.last_match and other.last_match.renamed(user_id, name)
            for names in (other.gagged, other.blinded):
                if user and user.name in names:
                    names ^= {user.name, name}
        if user:
            del self._by_name[user.name.lower()]
            user.name = name
            self._by_name[name.lower()] = user

    def attach(self, user: Presence, session: SessionId, arrival: Arrival) -> None:
        self._by_session[session] = user
        user.devices[session] = user.arrival = arrival
        user.is_stranded = False

    def detach(self, user: Presence, session: SessionId) -> None:
        del self._by_session[session], user.devices[session]
        user.greeted.discard(session)

    def with_id(self, user_id: int) -> Presence | None:
        return self._by_id.get(user_id)

    def among(self, user_ids: Iterable[int]) -> list[Presence]:
        return [user for user_id in user_ids if (user := self._by_id.get(user_id))]

    def with_session(self, session: SessionId) -> Presence | None:
        return self._by_session.get(session)

    def require(self, name: str) -> Presence:
        """By whole name, in any letter case."""
        user = self._by_name.get(name.lower())
        if user is None:
            raise Refusal(Reason.NOT_ONLINE, name)
        return user

    def _account_changed(self, change: AccountChanged) -> None:
        is_deleted = change.fields.get("kind") is Kind.DELETED
        for other in self if is_deleted else ():  # a settled session would show the old name
            for saved in list(other.saved.values()):
                if change.user_id in saved.info.player_ids:
                    del other.saved[saved.info.id]
        if user := self.with_id(change.user_id):
            shown = user.status()
            user.account = change.applied_to(user.account)
            if user.account.muted_seconds:
                user.away = None
            if user.status() != shown and not is_deleted:
                self._post.status_changed(user)
