"""Invitations to a live match or to resume a saved one. They last while both users are here."""

import itertools
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from gammond.accounts.accounts import Accounts
from gammond.lobby.pairing import Pairing
from gammond.lobby.post import Post
from gammond.lobby.presence import Presence
from gammond.lobby.roster import Roster
from gammond.model.events import Closure, InvitationClosed, InvitationSent, Invited
from gammond.model.facts import InvitationEnded, PlayersSeated
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Invitation, SessionId
from gammond.runtime.bus import Bus

MOST_SENT = 10


class _Open(NamedTuple):
    invitation: Invitation
    inviter: Presence
    invitee: Presence
    proposal: Proposal | None


class Invitations:
    """Unless a client keeps several, an invitation replaces the last and ends at any table."""

    def __init__(
        self, roster: Roster, pairing: Pairing, accounts: Accounts, post: Post, bus: Bus
    ) -> None:
        self._roster = roster
        self._pairing = pairing
        self._accounts = accounts
        self._post = post
        self._bus = bus
        self._ids = itertools.count(1)
        self._sent: defaultdict[Presence, dict[Presence, _Open]] = defaultdict(dict)
        self._received: defaultdict[Presence, dict[Presence, _Open]] = defaultdict(dict)
        bus.subscribe(PlayersSeated, self._seated)

    def new_id(self) -> int:
        return next(self._ids)

    def sent_by(self, user: Presence) -> list[Invitation]:
        return [each.invitation for each in self._out(user)]

    def received_by(self, user: Presence) -> list[Invitation]:
        return [each.invitation for each in self._received.get(user, {}).values()]

    async def invite(
        self, user: Presence, name: str, proposal: Proposal | None, asked_on: SessionId | None
    ) -> Invitation | None:
        """Invite to a new match or, with no proposal, to resume the saved one.

        Returns None if the other had sent the same invitation, so that the match has begun.
        """
        invitee = self._roster.require(name)
        draft = self._draft(user, invitee, proposal)
        crossed = self._between(invitee, user)
        if crossed and _same_match(crossed.invitation, draft):
            await self.join(user, invitee.name, consent=True)
            return None
        if not user.preferences.ready:
            await self._accounts.set_preferences(user.account, ready=True)
            draft = self._draft(user, invitee, proposal)  # either may have moved on meanwhile
        standing = self._between(user, invitee)
        if not (standing and _same_match(standing.invitation, draft)):
            self._make_room(user, invitee, draft)
            standing = _Open(draft._replace(id=self.new_id()), user, invitee, proposal)
            self._add(standing)
        self._post.send(invitee, Invited(standing.invitation))
        self._post.send(user, InvitationSent(standing.invitation), but_not=asked_on)
        return standing.invitation

    async def join(
        self, user: Presence, name: str, *, consent: bool, invitation_id: int | None = None
    ) -> None:
        """Accept. `consent` says that the user has seen any terms beyond FIBS's own."""
        if not user.can_sit_down:
            raise Refusal(Reason.ALREADY_PLAYING)
        inviter = self._roster.require(name)
        self._pairing.check_seats(user, inviter)
        standing = self._from(inviter, user, invitation_id)
        invitation, proposal = standing.invitation, standing.proposal
        if invitation.needs_consent and not consent:
            raise Refusal(Reason.NEEDS_CONSENT, inviter.name)
        if proposal:
            self._pairing.check_opponent(user.account, inviter.account)
            # Toggles count as they stand now, unless the terms were shown and agreed to.
            terms = invitation.terms if consent else proposal.terms(inviter.account, user.account)
            await self._pairing.start(inviter, user, terms)
        elif saved := user.saved_with(inviter):
            await self._pairing.resume(saved, user, inviter, invited=True)
        else:
            raise Refusal(Reason.NO_SAVED_MATCH, inviter.name)

    def restore(self, user: Presence, invitation: Invitation, proposal: Proposal | None) -> None:
        """One that an earlier lobby had, if it could still be made."""
        self._ids = itertools.count(max(invitation.id + 1, self.new_id()))
        try:
            invitee = self._roster.require(invitation.invitee)
            self._pairing.check_seats(user, invitee, resuming=proposal is None)
        except Refusal:
            self._post.send(user, InvitationClosed(invitation, Closure.UNAVAILABLE))
            self._keep(user)
            with suppress(Refusal):
                closed = InvitationClosed(invitation, Closure.WITHDRAWN)
                self._post.send(self._roster.require(invitation.invitee), closed)
        else:
            self._add(_Open(invitation, user, invitee, proposal))

    def decline(
        self, user: Presence, name: str, line: str, invitation_id: int | None = None
    ) -> Invitation:
        standing = self._from(self._roster.require(name), user, invitation_id)
        self._close(standing, Closure.DECLINED, line)
        return standing.invitation

    def withdraw(self, user: Presence, invitation_id: int | None = None) -> bool:
        """Whether there was anything to take back. With no id, all are meant."""
        meant = [each for each in self._out(user) if invitation_id in (None, each.invitation.id)]
        for standing in meant:
            self._close(standing, Closure.WITHDRAWN)
        return bool(meant)

    def close_between(self, user_id: int, other_id: int) -> None:
        """A call to resume stays, since the blame depends on its answer."""
        for inviter, invitee in itertools.permutations(self._roster.among([user_id, other_id]), 2):
            standing = self._between(inviter, invitee)
            if standing and not standing.invitation.resumes:
                is_own = inviter.id == user_id
                self._close(standing, Closure.WITHDRAWN if is_own else Closure.DECLINED)

    def forget(self, user: Presence, *, by_accident: bool = False) -> None:
        """The user can no longer accept or be accepted."""
        self.withdraw(user)
        for standing in list(self._received.get(user, {}).values()):
            self._close(standing, Closure.UNAVAILABLE, by_accident=by_accident)

    def _seated(self, seated: PlayersSeated) -> None:
        players = self._roster.among(seated.info.player_ids)
        for user in players:
            for standing in self._out(user):
                if standing.invitee in players:
                    self._remove(standing)
        for user in players:
            if user.plays_only_bots:  # new matches may interrupt that; saved ones may not
                for standing in (*self._out(user), *self._received.get(user, {}).values()):
                    if standing.invitation.resumes:
                        is_own = standing.inviter is user
                        self._close(standing, Closure.WITHDRAWN if is_own else Closure.UNAVAILABLE)
            elif not user.is_free:
                self.forget(user)

    def _out(self, user: Presence) -> list[_Open]:
        return list(self._sent.get(user, {}).values())

    def _between(self, inviter: Presence, invitee: Presence) -> _Open | None:
        return self._sent.get(inviter, {}).get(invitee)

    def _make_room(self, user: Presence, invitee: Presence, new: Invitation) -> None:
        for earlier in self._out(user):
            both_resume = new.resumes and earlier.invitation.resumes
            if earlier.invitee is invitee or both_resume or not user.keeps_several:
                self._close(earlier, Closure.WITHDRAWN)
        if len(self._out(user)) >= MOST_SENT:
            raise Refusal(Reason.TOO_MANY_INVITATIONS, number=MOST_SENT)

    def _draft(self, user: Presence, invitee: Presence, proposal: Proposal | None) -> Invitation:
        self._pairing.check_seats(user, invitee, resuming=proposal is None)
        names = user.name, invitee.name
        if proposal is None:
            # Not being ready is no shelter from a saved match: the blame depends on the answer.
            saved = user.saved_with(invitee)
            if saved is None:
                raise Refusal(Reason.NO_SAVED_MATCH, invitee.name)
            self._pairing.check_variant(saved.info.terms, user.id, invitee.id)
            return Invitation(0, *names, saved.info.terms, resumes=saved)
        terms = proposal.terms(user.account, invitee.account)
        self._pairing.check_opponent(user.account, invitee.account)
        self._pairing.check_variant(terms, user.id, invitee.id)
        crossed = self._between(invitee, user)
        if not (invitee.preferences.ready or crossed):
            raise Refusal(Reason.OPPONENT_NOT_READY, invitee.name)
        if crossed and _same_match(crossed.invitation, Invitation(0, *names, terms)):
            return crossed.invitation
        replaces = self._pairing.check_new_match(user, invitee, terms)
        unusual = not proposal.is_plain(user.account, invitee.account)
        return Invitation(0, *names, terms, replaces=replaces, needs_consent=unusual)

    def _from(self, inviter: Presence, invitee: Presence, invitation_id: int | None) -> _Open:
        standing = self._between(inviter, invitee)
        if standing is None or invitation_id not in (None, standing.invitation.id):
            raise Refusal(Reason.NOT_INVITED, inviter.name)
        return standing

    def _close(
        self, standing: _Open, why: Closure, text: str = "", *, by_accident: bool = False
    ) -> None:
        self._remove(standing)
        for user in (standing.inviter, standing.invitee):
            self._post.send(user, InvitationClosed(standing.invitation, why, text))
        self._bus.publish(InvitationEnded(standing.invitation, why, by_accident))

    def _add(self, standing: _Open) -> None:
        inviter, invitee = standing.inviter, standing.invitee
        self._sent[inviter][invitee] = self._received[invitee][inviter] = standing
        self._keep(inviter)

    def _keep(self, user: Presence) -> None:
        self._post.keep(user.id, invitations=[(o.invitation, o.proposal) for o in self._out(user)])

    def _remove(self, standing: _Open) -> None:
        inviter, invitee = standing.inviter, standing.invitee
        for index, user, other in (
            (self._sent, inviter, invitee),
            (self._received, invitee, inviter),
        ):
            del index[user][other]
            if not index[user]:
                del index[user]
        self._keep(inviter)


def _same_match(first: Invitation, second: Invitation) -> bool:
    return first.terms == second.terms and (first.resumes is None) == (second.resumes is None)
