"""`Lobby`: all that the rest of the server may ask of the lobby."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gammond.accounts.accounts import Accounts
from gammond.accounts.limits import Limits
from gammond.lobby.arrivals import Arrivals
from gammond.lobby.contacts import Contacts
from gammond.lobby.finding import Finding
from gammond.lobby.fixtures import Fixtures
from gammond.lobby.offers import Offers
from gammond.lobby.presence import Company, Presence, resumable
from gammond.lobby.resuming import Resuming, saved_named
from gammond.lobby.roster import Roster
from gammond.lobby.seating import Seating
from gammond.lobby.talk import Talk, add_name, require_unblinded
from gammond.lobby.watching import Watching
from gammond.matches.interface import Matches
from gammond.model.accounts import Account
from gammond.model.chat import Conversation, Line, Relation
from gammond.model.events import Joining
from gammond.model.phrases import Words
from gammond.model.profile import Profile
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.tournaments import Attendance, Fixture
from gammond.model.views import (
    Arrival,
    Invitation,
    LiveMatch,
    Offer,
    Outstanding,
    Said,
    SavedMatch,
    SessionId,
    TableView,
    Wanted,
    Welcome,
    Which,
)
from gammond.rules.actions import Departure


class LobbyParts(NamedTuple):
    roster: Roster
    arrivals: Arrivals
    seating: Seating
    talk: Talk
    contacts: Contacts
    watching: Watching
    finding: Finding
    offers: Offers
    resuming: Resuming
    fixtures: Fixtures


class Lobby:
    """Every method is async, and takes and returns plain values.

    Most take the session that asks. What others should hear of it goes out as facts.
    """

    def __init__(
        self, parts: LobbyParts, matches: Matches, accounts: Accounts, limits: Limits
    ) -> None:
        self._parts = parts
        self._matches = matches
        self._accounts = accounts
        self._limits = limits

    # Coming and going

    async def enter(self, session: SessionId, account: Account, arrival: Arrival) -> Welcome:
        """The caller greets the user, calls `settle_in`, and in the end `leave`."""
        return await self._parts.arrivals.enter(session, account, arrival)

    async def settle_in(self, session: SessionId, seen: Mapping[int, int]) -> None:
        """Tell a greeted connection what waits for it. `seen` has the last `seq`, by match."""
        if user := self._parts.roster.with_session(session):
            await self._parts.arrivals.settle_in(user, session, seen)

    async def leave(self, session: SessionId, why: Departure) -> None:
        await self._parts.arrivals.leave(session, why)

    async def allow_variants(self, session: SessionId) -> None:
        user = self._user(session)
        self._parts.roster.attach(user, session, user.devices[session]._replace(variants=True))

    async def remove(self, user_id: int, words: Words) -> None:
        """Log a user out from the server's side, held seats and a login under way included."""
        await self._parts.arrivals.remove(user_id, words)

    async def logged_in(self) -> list[tuple[Account, list[str | None]]]:
        """Everyone, with the addresses that they are connected from."""
        return [
            (user.account, [each.address for each in user.devices.values() or [user.arrival]])
            for user in self._parts.roster
        ]

    async def is_logged_in(self, user_id: int) -> bool:
        return self._parts.roster.with_id(user_id) is not None

    async def wait_for(self, session: SessionId, name: str) -> str:
        """Have someone told, when they log in, that the user is waiting. Returns their name."""
        account, user = await self._accounts.named(name), self._user(session)
        if account.id == user.id:
            raise Refusal(Reason.YOURSELF)
        if self._parts.talk.is_ignored(user, by=account.id):
            raise Refusal(Reason.GAGGED_BY, account.name)
        add_name(user.waiting_for, account.name)
        self._parts.arrivals.waits_for_someone(user)
        return account.name

    # Talking

    async def tell(self, session: SessionId, name: str, text: str) -> Said:
        return self._parts.talk.tell(self._user(session), session, name, text)

    async def message(self, session: SessionId, name: str, text: str) -> Said:
        return await self._parts.talk.message(self._user(session), session, name, text)

    async def say(self, session: SessionId, text: str, match_id: int | None = None) -> Said:
        return await self._parts.talk.say(self._user(session), session, text, match_id)

    async def kibitz(self, session: SessionId, text: str, match_id: int | None = None) -> Said:
        return await self._parts.talk.kibitz(self._user(session), session, text, match_id)

    async def whisper(self, session: SessionId, text: str, match_id: int | None = None) -> Said:
        return await self._parts.talk.whisper(self._user(session), session, text, match_id)

    async def shout(self, session: SessionId, text: str) -> Said:
        return self._parts.talk.shout(self._user(session), session, text)

    async def gag(self, session: SessionId, name: str, on: bool | None = None) -> tuple[str, bool]:
        """Stop hearing someone until logout; `on=None` flips it. Returns the name and the state."""
        user = self._user(session)
        return self._parts.talk.set_listed(user, user.gagged, name, on)

    async def blind(
        self, session: SessionId, name: str, on: bool | None = None
    ) -> tuple[str, bool]:
        """Stop someone from watching you, in the manner of `gag`."""
        user = self._user(session)
        name, blinded = self._parts.talk.set_listed(user, user.blinded, name, on)
        if blinded:
            self._parts.watching.bar(user, self._parts.roster.require(name))
        return name, blinded

    async def gagged(self, session: SessionId) -> list[str]:
        return sorted(self._user(session).gagged)

    async def blinded(self, session: SessionId) -> list[str]:
        return sorted(self._user(session).blinded)

    async def go_away(self, session: SessionId, text: str) -> None:
        self._parts.talk.go_away(self._user(session), text)

    async def come_back(self, session: SessionId) -> None:
        self._parts.talk.come_back(self._user(session))

    async def wave(self, session: SessionId) -> bool:
        """Returns True for the second wave, after which the front end logs the user out."""
        return self._parts.talk.wave(self._user(session))

    # Friends, ignoring and earlier chat

    async def relate(self, session: SessionId, kind: Relation, name: str, on: bool) -> str:
        """Follow or ignore a player, or cease to. Returns their name."""
        user = self._user(session)
        other = await self._parts.contacts.relate(user, kind, name, on)
        if on and kind is Relation.IGNORES:
            await self._parts.finding.close_between(user.id, other.id)
        return other.name

    async def related(self, session: SessionId, kind: Relation) -> list[Account]:
        return await self._parts.contacts.related(self._user(session), kind)

    async def conversations(self, session: SessionId) -> list[Conversation]:
        return await self._parts.contacts.conversations(self._user(session))

    async def conversation(self, session: SessionId, name: str) -> list[Line]:
        return await self._parts.contacts.conversation(self._user(session), name)

    async def mark_read(self, session: SessionId, name: str) -> None:
        await self._parts.contacts.mark_read(self._user(session), name)

    async def earlier_chat(self, session: SessionId, match_id: int | None) -> list[Line]:
        """Of a match or, with none, of the lobby."""
        return await self._parts.contacts.earlier_chat(self._user(session), match_id)

    # Looking and watching

    async def live_matches(self, before: int | None, limit: int) -> list[LiveMatch]:
        """The newest `limit` matches in play with an id below `before`."""
        return self._parts.seating.page(before, limit)

    async def count_live_matches(self) -> int:
        return len(self._parts.seating)

    async def profile(self, account: Account) -> Profile:
        user = self._parts.roster.with_id(account.id)
        if user or account.is_house_bot:
            saved = list(user.saved.values()) if user else []
        else:
            saved = await self._matches.saved_of(account.id)
        return Profile(account, resumable(account.id, saved))

    async def last_match(self, session: SessionId) -> int | None:
        """The id of the match that the user has finished last, since logging in."""
        last = self._user(session).last_match
        return last.id if last else None

    async def watch(self, session: SessionId, name: str) -> int | None:
        """Watch a player; returns the id of their newest match, if they are playing."""
        player = self._parts.roster.require(name)
        return await self._watch(session, player, player.newest_table)

    async def watch_match(self, session: SessionId, match_id: int) -> int | None:
        table = self._parts.seating.get(match_id)
        players = self._parts.roster.among(table.info.player_ids) if table else []
        if not players:
            raise Refusal(Reason.NO_SUCH_MATCH)
        return await self._watch(session, min(players, key=lambda player: player.seats), table)

    async def require_sight(self, session: SessionId, player_ids: tuple[int, int]) -> None:
        """Refuse a watcher whom either player of a correspondence match has blinded."""
        require_unblinded(self._user(session), self._parts.roster.among(player_ids))

    async def unwatch(self, session: SessionId) -> str:
        """Returns the name of the player who was watched."""
        return self._parts.watching.stop(self._user(session))

    async def look(self, session: SessionId, name: str) -> TableView:
        """A player's match, for one glance."""
        user, player = self._user(session), self._parts.roster.require(name)
        if player is user:
            raise Refusal(Reason.YOURSELF)
        if (table := player.newest_table) is None:
            raise Refusal(Reason.PLAYER_IDLE, player.name)
        self._parts.watching.require_sight(user, player, table)
        user.devices[session].require_variant(table.info.terms)
        return await self._matches.view(table.info.id)

    # Finding a match. Where these return None, the match has begun.

    async def invite(self, session: SessionId, name: str, proposal: Proposal) -> Invitation | None:
        return await self._parts.finding.invite(self._asking(session), name, proposal, session)

    async def ask_to_resume(self, session: SessionId, name: str) -> Invitation | None:
        user = self._asking(session)
        if self._parts.fixtures.accept(user, name):
            return None
        return await self._parts.resuming.ask(user, name, session)

    async def rematch(self, session: SessionId) -> Invitation | None:
        return await self._parts.finding.rematch(self._asking(session), session)

    async def invitations(self, session: SessionId, *, live_only: bool = False) -> list[Invitation]:
        """Those that wait for the user's answer."""
        return await self._parts.finding.received_by(self._user(session), live_only=live_only)

    async def outstanding(self, session: SessionId) -> Outstanding:
        return await self._parts.finding.outstanding(self._user(session))

    async def join(self, session: SessionId, name: str, which: Which, *, consent: bool) -> None:
        """Accept. `consent` says that the user has seen any terms beyond FIBS's own."""
        await self._parts.finding.join(self._user(session), name, which, consent=consent)

    async def decline(self, session: SessionId, name: str, which: Which, text: str) -> Invitation:
        user = self._user(session)
        line = await self._parts.talk.note_for(user, name, text) if text.strip() else ""
        return await self._parts.finding.decline(user, name, which, line)

    async def withdraw(
        self, session: SessionId, invitation_id: int | None = None, offer_id: str | None = None
    ) -> None:
        await self._parts.finding.withdraw(self._user(session), invitation_id, offer_id)

    async def withdraw_live(self, session: SessionId) -> None:
        """Take back whatever asks for a live match."""
        if not await self._parts.finding.withdraw_live(self._user(session)):
            raise Refusal(Reason.NO_INVITATION)

    async def seek(self, session: SessionId, proposal: Proposal, wanted: Wanted) -> Offer | None:
        return await self._parts.offers.seek(self._asking(session), proposal, wanted)

    async def challenge(
        self, session: SessionId, proposal: Proposal, offer_id: str | None = None
    ) -> Offer:
        return await self._parts.offers.challenge(self._asking(session), proposal, offer_id)

    async def offers(self, session: SessionId | None = None) -> list[Offer]:
        """The public ones, oldest first, without those of anyone whom the user ignores."""
        return self._parts.offers.public(None if session is None else self._user(session))

    async def offer(self, offer_id: str) -> Offer:
        return self._parts.offers.find(offer_id)

    async def accept_offer(self, session: SessionId, offer_id: str) -> None:
        await self._parts.offers.accept(self._user(session), offer_id)

    async def saved(self, session: SessionId) -> list[SavedMatch]:
        """The newest with each opponent, newest first."""
        user = self._user(session)
        return resumable(user.id, user.saved.values())

    async def saved_with(self, session: SessionId, name: str) -> SavedMatch:
        return saved_named(self._user(session), name)

    # Tournaments

    async def call(self, tournament_id: int, fixtures: Sequence[Fixture]) -> list[Attendance]:
        """Call the players of these pairings, and of no other of the tournament's. Who is here?"""
        return self._parts.fixtures.call(tournament_id, fixtures)

    async def free_among(self, user_ids: Sequence[int]) -> list[int]:
        """Those who could sit down now, and are not away."""
        return self._parts.fixtures.free_among(user_ids)

    async def seat_fixture(self, fixture: Fixture) -> None:
        """Begin or resume a pairing's match."""
        await self._parts.fixtures.seat(fixture)

    def _user(self, session: SessionId) -> Presence:
        user = self._parts.roster.with_session(session)
        if user is None:
            raise Refusal(Reason.NOT_LOGGED_IN)
        return user

    def _asking(self, session: SessionId) -> Presence:
        """The user, who may ask for one more match."""
        user, limits = self._user(session), self._limits
        limits.invitations.spend(limits.unless_trusted(user.arrival.address, user.id))
        return user

    async def _watch(
        self, session: SessionId, player: Presence, table: Company | None
    ) -> int | None:
        user = self._user(session)
        self._parts.watching.start(user, session, player, table)
        if table is None:
            return None
        await self._parts.seating.show(user, session, Joining.WATCHING, table.info.id)
        return table.info.id
