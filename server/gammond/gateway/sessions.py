"""The sessions of this process: opening and closing them, and bringing them what is theirs."""

import asyncio
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from gammond.accounts.house_rules import HouseRules
from gammond.accounts.mailbox import Mailbox
from gammond.gateway.directory import Directory
from gammond.gateway.fan_out import FanOut
from gammond.gateway.session import Client, Session
from gammond.lobby.interface import Lobby
from gammond.model import events, facts
from gammond.model.accounts import Account
from gammond.model.correspondence import OpenedMatch
from gammond.model.phrases import Words
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Arrival, SessionId, Welcome
from gammond.rules.actions import Departure
from gammond.runtime.bus import Bus
from gammond.runtime.errors import Outage
from gammond.runtime.tasks import in_slices
from gammond.store.tokens import hash_secret


class Sessions:
    """A front end calls `open`, greets the user, calls `settle_in`, and in the end `close`."""

    def __init__(
        self,
        lobby: Lobby,
        directory: Directory,
        fan_out: FanOut,
        mailbox: Mailbox,
        rules: HouseRules,
        bus: Bus,
    ) -> None:
        self._lobby = lobby
        self._directory = directory
        self._fan_out = fan_out
        self._mailbox = mailbox
        self._rules = rules
        self._by_key: dict[SessionId, Session] = {}
        self._by_user: dict[int, list[Session]] = {}
        fan_out.sessions_of = self.of
        bus.subscribe(facts.Addressed, self._addressed)
        bus.subscribe(facts.Broadcast, self._broadcast)
        bus.subscribe(facts.AccountChanged, self._account_changed)
        bus.subscribe(facts.UnstoredChanged, self._unstored_changed)
        bus.subscribe(facts.TokensRevoked, self._tokens_revoked)
        bus.subscribe(facts.Dismissed, self._dismissed)
        bus.subscribe(facts.WatchStopped, self._watch_stopped)

    def __iter__(self) -> Iterator[Session]:
        """Over a copy of those that are logged in."""
        return iter([session for session in self._by_key.values() if session.entered])

    def of(self, user_id: int) -> Iterable[Session]:
        return self._by_user.get(user_id, ())

    async def open(
        self, account: Account, client: Client, arrival: Arrival, token: str | None = None
    ) -> tuple[Session, Welcome]:
        """Log in. No event reaches `client` before the caller next waits."""
        if client.closed:  # while its password was hashed: it must not put a live one out
            raise Refusal(Reason.NOT_LOGGED_IN)
        session = Session(secrets.randbits(63), account, client, arrival, self._rules)
        self.rely_on(session, token)
        self._by_key[session.key] = session
        self._by_user.setdefault(session.id, []).append(session)
        try:
            welcome = await self._lobby.enter(session.key, account, arrival)
        except BaseException:
            self._remove(session)
            raise
        session.stored_account, session.entered = welcome.account, True
        session.listing = self._directory.require(session.name)
        return session, welcome

    def rely_on(self, session: Session, token: str | None) -> None:
        """The session closes when this token is revoked."""
        session.token_hash = hash_secret(token) if token else None

    async def settle_in(self, session: Session, seen: Mapping[int, int] | None = None) -> None:
        if not session.client.closed:
            session.settled_in = True
            await self._lobby.settle_in(session.key, seen or {})
            with suppress(Outage):  # they keep until the next login
                await self._deliver_stored(session)

    async def allow_variants(self, session: Session) -> None:
        """For a client that opts in after it has logged in."""
        session.arrival = session.arrival._replace(variants=True)
        await self._lobby.allow_variants(session.key)

    def open_match(self, session: Session, opened: OpenedMatch) -> None:
        self._fan_out.open(session, opened)

    def close_match(self, session: Session) -> None:
        self._fan_out.close_opened(session)

    async def close(self, session: Session, why: Departure) -> None:
        self._remove(session)
        await self._lobby.leave(session.key, why)

    async def dismiss_the_idle(self, idle_seconds: float) -> None:
        deadline = time.time() - idle_seconds
        async for session in in_slices(self):
            if session.active_at < deadline and not session.account.is_house_bot:
                session.client.dismiss(Departure.TIMED_OUT)

    async def _deliver_stored(self, session: Session) -> None:
        if stored := await self._mailbox.waiting_for(session.id):
            delivered = [events.Message(each.sender, each.text, each.sent_at) for each in stored]
            session.send(events.StoredMessages(delivered))
            await asyncio.sleep(0)  # the write, which finds out if the reader has gone
            if not session.client.closed:
                await self._mailbox.forget(stored, were_read=not session.arrival.marks_read)

    def _remove(self, session: Session) -> None:
        if self._by_key.pop(session.key, None):
            self._fan_out.forget(session)
            self._by_user[session.id].remove(session)
            if not self._by_user[session.id]:
                del self._by_user[session.id]

    def _addressed(self, fact: facts.Addressed) -> None:
        event = fact.event
        for session in self.of(fact.user_id):
            if session.key == fact.but_not or fact.only not in (None, session.key):
                continue
            if fact.for_staff and not session.account.is_staff:
                continue
            if isinstance(event, events.Invited) and not session.arrival.can_show(
                event.invitation.terms
            ):
                continue
            if isinstance(event, events.TableJoined):
                if not session.arrival.can_show(event.info.terms):  # another device shows it
                    continue
                if not session.settled_in:  # it is told when it settles in
                    continue
                session.send(self._fan_out.follow(session, event))
            else:
                session.send(event)

    def _broadcast(self, fact: facts.Broadcast) -> None:
        for session in self:
            session.send(fact.event)

    def _account_changed(self, change: facts.AccountChanged) -> None:
        for session in self.of(change.user_id):
            session.stored_account = change.applied_to(session.stored_account)

    def _unstored_changed(self, change: facts.UnstoredChanged) -> None:
        for session in self.of(change.user_id):
            session.unstored = session.unstored._replace(**change.fields)

    def _tokens_revoked(self, revoked: facts.TokensRevoked) -> None:
        for session in self.of(revoked.user_id):
            if session.key != revoked.spared and revoked.only in (None, session.token_hash):
                _dismiss(session, revoked.why, revoked.words)

    def _dismissed(self, fact: facts.Dismissed) -> None:
        if session := self._by_key.get(fact.session):
            _dismiss(session, fact.why, fact.words)

    def _watch_stopped(self, fact: facts.WatchStopped) -> None:
        if session := self._by_key.get(fact.session):
            self._fan_out.stop_watching(session)


def _dismiss(session: Session, why: Departure, words: Words | None) -> None:
    session.client.dismiss(why, words or "")
