"""Invitations and offers as a user sees them, whether they are for a live match or are stored."""

from gammond.accounts.accounts import Accounts
from gammond.lobby.fixtures import Fixtures
from gammond.lobby.invitations import Invitations
from gammond.lobby.offers import Offers
from gammond.lobby.presence import Presence
from gammond.lobby.resuming import Resuming
from gammond.lobby.stored_invitations import StoredInvitations
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Invitation, Outstanding, SessionId, Which


class Finding:
    def __init__(
        self,
        live: Invitations,
        stored: StoredInvitations,
        offers: Offers,
        resuming: Resuming,
        accounts: Accounts,
        fixtures: Fixtures,
    ) -> None:
        self._fixtures = fixtures
        self._live = live
        self._stored = stored
        self._offers = offers
        self._resuming = resuming
        self._accounts = accounts

    async def outstanding(self, user: Presence) -> Outstanding:
        sent = [each.invitation for each in await self._stored.sent_by(user.id)]
        return Outstanding(
            await self.received_by(user), self._live.sent_by(user) + sent, self._offers.of(user)
        )

    async def received_by(self, user: Presence, *, live_only: bool = False) -> list[Invitation]:
        stored = [] if live_only else await self._stored.received_by(user.id)
        live = self._fixtures.received_by(user) + self._live.received_by(user)
        return live + [each.invitation for each in stored]

    async def invite(
        self, user: Presence, name: str, proposal: Proposal, asked_on: SessionId
    ) -> Invitation | None:
        if proposal.asked.get("correspondence"):
            return await self._stored.invite(user.id, name, proposal, asked_on)
        return await self._live.invite(user, name, proposal, asked_on)

    async def rematch(self, user: Presence, asked_on: SessionId) -> Invitation | None:
        """Invite the last opponent to the same terms."""
        last = user.last_match
        if last is None:
            raise Refusal(Reason.NO_REMATCH)
        opponent = last.players[1 - last.seat_of(user.id)]
        return await self.invite(user, opponent, Proposal.of(last.terms), asked_on)

    async def join(self, user: Presence, name: str, which: Which, *, consent: bool) -> None:
        if not which.correspondence and self._fixtures.accept(user, name, which.id):
            return
        if (inviter_id := await self._stored_inviter(user, name, which)) is None:
            await self._live.join(user, name, consent=consent, invitation_id=which.id)
        elif consent:
            await self._stored.join(user.id, inviter_id, which.id)
        else:
            raise Refusal(Reason.NEEDS_CONSENT, name)

    async def decline(self, user: Presence, name: str, which: Which, line: str) -> Invitation:
        for call in () if which.correspondence else self._fixtures.received_by(user):
            if call.is_meant_by(name, which.id):
                raise Refusal(Reason.PAIRING_BINDS, call.inviter)
        if (inviter_id := await self._stored_inviter(user, name, which)) is None:
            return self._live.decline(user, name, line, which.id)
        return await self._stored.decline(user.id, inviter_id, which.id, line)

    async def withdraw(
        self, user: Presence, invitation_id: int | None, offer_id: str | None
    ) -> None:
        """With no id: whatever asks for a live match or, failing that, the newest of the rest."""
        undone = False
        if invitation_id is not None:
            undone = await self._withdraw_invitation(user, invitation_id)
        if offer_id is not None:
            undone |= await self._offers.withdraw(user, offer_id)
        if invitation_id is None and offer_id is None:
            undone = await self.withdraw_live(user) or await self._withdraw_newest(user)
        if not undone:
            raise Refusal(Reason.NO_INVITATION)

    async def close_between(self, user_id: int, other_id: int) -> None:
        """End the invitations to new matches that either has sent to the other."""
        self._live.close_between(user_id, other_id)
        await self._stored.close_between(user_id, other_id)

    async def withdraw_live(self, user: Presence) -> bool:
        """Whether there was anything to take back."""
        undone = [self._live.withdraw(user), self._resuming.stop_asking(user)]
        for offer in self._offers.of(user):
            if not offer.terms.correspondence:
                undone.append(await self._offers.withdraw(user, offer.id))
        return any(undone)

    async def _stored_inviter(self, user: Presence, name: str, which: Which) -> int | None:
        """The inviter's id if a stored invitation is meant. A live one comes first."""

        def is_meant(invitation: Invitation) -> bool:
            return invitation.is_meant_by(name, which.id)

        if which.correspondence:
            return (await self._accounts.named(name)).id
        if which.correspondence is False or any(map(is_meant, self._live.received_by(user))):
            return None
        stored = await self._stored.received_by(user.id)
        return next((each.inviter_id for each in stored if is_meant(each.invitation)), None)

    async def _withdraw_invitation(self, user: Presence, invitation_id: int) -> bool:
        if self._live.withdraw(user, invitation_id):
            return True
        for stored in await self._stored.sent_by(user.id):
            if stored.invitation.id == invitation_id:
                return await self._stored.withdraw(stored)
        return False

    async def _withdraw_newest(self, user: Presence) -> bool:
        sent, offers = await self._stored.sent_by(user.id), self._offers.of(user)
        offered = offers[-1].expires_at if offers else None
        invited = sent[-1].invitation.expires_at if sent else None
        if offered and not (invited and invited > offered):
            return await self._offers.withdraw(user, offers[-1].id)
        return bool(sent) and await self._stored.withdraw(sent[-1])
