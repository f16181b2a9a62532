"""Calling the players of tournament pairings to their tables. What follows is the director's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from gammond.lobby.invitations import Invitations
from gammond.lobby.pairing import Pairing
from gammond.lobby.post import Post
from gammond.lobby.presence import Presence
from gammond.lobby.roster import Roster
from gammond.model.events import Closure, InvitationClosed, Invited, Notice, Topic
from gammond.model.phrases import Phrase
from gammond.model.tournaments import Attendance, Fixture
from gammond.model.views import Invitation, SessionId
from gammond.rules.terms import SEATS, Seat


@dataclass(slots=True)
class _Call:
    fixture: Fixture
    told: set[tuple[SessionId, datetime | None]] = field(default_factory=set)
    invitations: dict[Seat, tuple[Invitation, frozenset[SessionId]]] = field(default_factory=dict)
    """Each with the connections that got it. It is sent again when those change."""
    accepted: set[Seat] = field(default_factory=set)


class Fixtures:
    """A client that reconnects by itself is seated unasked. Any other gets an invitation.

    So does a player who is away, or who chose to leave the match.
    """

    def __init__(
        self, roster: Roster, invitations: Invitations, pairing: Pairing, post: Post
    ) -> None:
        self._pairing = pairing
        self._roster = roster
        self._invitations = invitations
        self._post = post
        self._calls: dict[int, dict[object, _Call]] = {}

    def call(self, tournament_id: int, fixtures: Sequence[Fixture]) -> list[Attendance]:
        """These replace the tournament's earlier calls."""
        earlier = self._calls.pop(tournament_id, {})
        calls: dict[object, _Call] = {}
        for fixture in fixtures:
            key = _key(fixture)
            call = calls[key] = earlier.pop(key, _Call(fixture))
            call.fixture = fixture
        for call in earlier.values():
            for seat in SEATS:
                self._uninvite(call, seat)
        if calls:
            self._calls[tournament_id] = calls
        return [self._attendance(call) for call in calls.values()]

    def free_among(self, user_ids: Sequence[int]) -> list[int]:
        return [u.id for u in self._roster.among(user_ids) if _is_free(u) and u.away is None]

    async def seat(self, fixture: Fixture) -> None:
        await self._pairing.seat_fixture(fixture)
        # An accepted invitation ends with no message but its table.
        self._calls.get(fixture.tournament_id, {}).pop(_key(fixture), None)
        for user in () if fixture.match_id else self._roster.among(fixture.player_ids):
            opponent = fixture.names[1 - fixture.player_ids.index(user.id)]
            words = Phrase.PAIRING_BEGINS(tournament=fixture.tournament_name, name=opponent)
            self._post.send(user, Notice(Topic.TOURNAMENT, words, None, fixture.tournament_id))
            if not user.can_play(fixture.terms):  # by correspondence it begins all the same
                words = Phrase.TOURNAMENT_IS_VARIANT(tournament=fixture.tournament_name)
                self._post.send(user, Notice(Topic.TOURNAMENT, words, None, fixture.tournament_id))

    def received_by(self, user: Presence) -> list[Invitation]:
        return [
            call.invitations[seat][0]
            for call, seat in self._inviting(user)
            if seat not in call.accepted
        ]

    def accept(self, user: Presence, name: str, invitation_id: int | None = None) -> bool:
        """Whether a pairing with `name` had invited the user."""
        for call, seat in self._inviting(user):
            if call.invitations[seat][0].is_meant_by(name, invitation_id):
                call.accepted.add(seat)
                return True
        return False

    def _inviting(self, user: Presence) -> list[tuple[_Call, Seat]]:
        return [
            (call, seat)
            for calls in self._calls.values()
            for call in calls.values()
            for seat in call.invitations
            if call.fixture.player_ids[seat] == user.id
        ]

    def _attendance(self, call: _Call) -> Attendance:
        if call.fixture.terms.correspondence:
            return Attendance((True, True))
        users = [self._roster.with_id(user_id) for user_id in call.fixture.player_ids]
        terms = call.fixture.terms
        free = [user is not None and _is_free(user) and user.can_play(terms) for user in users]
        must_answer = [False, False]
        for seat, user in enumerate(users):
            if user and user.greeted and not all(free):
                self._tell(call, seat, user)
            if user and free[seat]:
                must_answer[seat] = user.away is not None or call.fixture.left == seat
                if must_answer[seat] or (all(free) and not user.arrival.reconnects):
                    self._invite(call, seat, user)
                    continue
            self._uninvite(call, seat)
        # As with any invitation, one `join` brings two FIBS clients together.
        first, second = (
            free[seat]
            and (
                seat not in call.invitations
                or seat in call.accepted
                or (bool(call.accepted) and not must_answer[seat] and call.fixture.left is None)
            )
            for seat in SEATS
        )
        return Attendance((first, second))

    def _invite(self, call: _Call, seat: Seat, user: Presence) -> None:
        fixture, sessions = call.fixture, frozenset(user.greeted)
        earlier, sent_to = call.invitations.get(seat, (None, None))
        if sent_to == sessions:
            return
        self._tell(call, seat, user)
        saved = user.saved.get(fixture.match_id or 0)
        names = fixture.names[1 - seat], fixture.names[seat]
        invitation_id = earlier.id if earlier else self._invitations.new_id()
        invitation = Invitation(invitation_id, *names, fixture.terms, resumes=saved)
        call.invitations[seat] = invitation, sessions
        self._post.send(user, Invited(invitation))

    def _uninvite(self, call: _Call, seat: Seat) -> None:
        call.accepted.discard(seat)
        sent = call.invitations.pop(seat, None)
        if sent and (user := self._roster.with_id(call.fixture.player_ids[seat])):
            why = Closure.WITHDRAWN if user.is_free else Closure.UNAVAILABLE
            self._post.send(user, InvitationClosed(sent[0], why))

    def _tell(self, call: _Call, seat: Seat, user: Presence) -> None:
        fixture = call.fixture
        for session in user.greeted:
            if fixture.deadline and (session, fixture.deadline) not in call.told:
                call.told.add((session, fixture.deadline))
                phrase = Phrase.PAIRING_RESUMES if fixture.match_id else Phrase.PAIRING_WAITS
                if not user.can_play(fixture.terms):
                    phrase = Phrase.PAIRING_NEEDS_VARIANTS
                words = phrase(
                    tournament=fixture.tournament_name,
                    name=fixture.names[1 - seat],
                    seconds=max(1, (fixture.deadline - datetime.now(UTC)).total_seconds()),
                )
                notice = Notice(Topic.TOURNAMENT, words, fixture.match_id, fixture.tournament_id)
                self._post.send(user, notice, only=session)


def _key(fixture: Fixture) -> object:
    return fixture.slot, fixture.player_ids, fixture.match_id


def _is_free(user: Presence) -> bool:
    return bool(user.greeted) and user.can_sit_down
