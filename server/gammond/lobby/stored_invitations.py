"""Invitations to correspondence matches. They wait in the database, whoever is logged in."""

import secrets
from datetime import UTC, datetime

from gammond.accounts.accounts import Accounts
from gammond.lobby.pairing import WAITS_FOR, Pairing
from gammond.lobby.post import Post
from gammond.model.accounts import Account
from gammond.model.events import Closure, InvitationClosed, InvitationSent, Invited
from gammond.model.notifications import Notification, NotificationKind
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Accepted, Invitation, SessionId, StoredInvitation
from gammond.store import invitations
from gammond.store.database import Database
from gammond.store.notifications import owe

MOST_SENT = 100
MOST_TO_ONE_PLAYER = 20
_FIRST_ID = 2**48  # far above those of live invitations, and exact in JavaScript


class StoredInvitations:
    """Each is made and answered under the locks of its two users, and so is answered once."""

    def __init__(
        self, database: Database, accounts: Accounts, pairing: Pairing, post: Post
    ) -> None:
        self._database = database
        self._accounts = accounts
        self._pairing = pairing
        self._post = post

    async def sent_by(self, user_id: int) -> list[StoredInvitation]:
        """Oldest first."""
        return await invitations.open_invitations(self._database, inviter_id=user_id)

    async def received_by(self, user_id: int) -> list[StoredInvitation]:
        """Oldest first, without those from anyone who is banned or ignored by now."""
        found = await invitations.open_invitations(self._database, invitee_id=user_id)
        return [each for each in found if self._pairing.may_meet(user_id, each.inviter_id)]

    async def invite(
        self, user_id: int, name: str, proposal: Proposal, asked_on: SessionId
    ) -> Invitation | None:
        """Returns None if the other had sent the same invitation, so that the match has begun."""
        invitee_id = (await self._accounts.named(name)).id
        async with self._pairing.both(user_id, invitee_id) as (inviter, invitee):
            self._pairing.check_opponent(inviter, invitee)
            terms = proposal.terms(inviter, invitee)
            self._pairing.check_variant(terms, inviter.id, invitee.id)
            for crossed in await self._between(invitee.id, inviter.id):
                if crossed.invitation.terms == terms:
                    await self._start(crossed, invitee, inviter)
                    return None
            await self._check_room(inviter, invitee)
            invitation = Invitation(
                _FIRST_ID + secrets.randbelow(_FIRST_ID),
                inviter.name,
                invitee.name,
                terms,
                expires_at=datetime.now(UTC) + WAITS_FOR,
            )
            stored = StoredInvitation(invitation, inviter.id, invitee.id)
            async with self._database.transaction() as transaction:
                await invitations.add_invitation(transaction, stored)
                await owe(
                    transaction, Notification(NotificationKind.CHALLENGE, invitee.id, inviter.id)
                )
        self._post.send_to(invitee.id, Invited(invitation))
        self._post.send_to(inviter.id, InvitationSent(invitation), but_not=asked_on)
        return invitation

    async def join(self, user_id: int, inviter_id: int, invitation_id: int | None) -> None:
        """With no id, the oldest."""
        async with self._pairing.both(user_id, inviter_id) as (invitee, inviter):
            stored = await self._one_from(inviter, invitee, invitation_id)
            self._pairing.check_opponent(invitee, inviter)
            self._pairing.check_variant(stored.invitation.terms, invitee.id)
            await self._start(stored, inviter, invitee)

    async def decline(
        self, user_id: int, inviter_id: int, invitation_id: int | None, line: str
    ) -> Invitation:
        async with self._pairing.both(user_id, inviter_id) as (invitee, inviter):
            stored = await self._one_from(inviter, invitee, invitation_id)
            await self._close(stored, Closure.DECLINED, line)
        return stored.invitation

    async def withdraw(self, stored: StoredInvitation) -> bool:
        """Whether it was still open."""
        async with self._pairing.both(stored.inviter_id, stored.invitee_id):
            return await self._close(stored, Closure.WITHDRAWN)

    async def close_between(self, user_id: int, other_id: int) -> None:
        async with self._pairing.both(user_id, other_id):
            for stored in await self._between(user_id, other_id):
                await self._close(stored, Closure.WITHDRAWN)
            for stored in await self._between(other_id, user_id):
                await self._close(stored, Closure.DECLINED)

    async def expire(self) -> None:
        for stored in await invitations.expired_invitations(self._database):
            await self._close(stored, Closure.EXPIRED)

    async def _check_room(self, inviter: Account, invitee: Account) -> None:
        sent = await self.sent_by(inviter.id)
        if len(sent) >= MOST_SENT:
            raise Refusal(Reason.TOO_MANY_INVITATIONS, number=MOST_SENT)
        if sum(each.invitee_id == invitee.id for each in sent) >= MOST_TO_ONE_PLAYER:
            raise Refusal(Reason.TOO_MANY_UNANSWERED, invitee.name, MOST_TO_ONE_PLAYER)

    async def _between(self, inviter_id: int, invitee_id: int) -> list[StoredInvitation]:
        return await invitations.open_invitations(
            self._database, inviter_id=inviter_id, invitee_id=invitee_id
        )

    async def _one_from(
        self, inviter: Account, invitee: Account, invitation_id: int | None
    ) -> StoredInvitation:
        for stored in await self._between(inviter.id, invitee.id):
            if invitation_id in (None, stored.invitation.id):
                return stored
        raise Refusal(Reason.NOT_INVITED, inviter.name)

    async def _start(self, stored: StoredInvitation, inviter: Account, invitee: Account) -> None:
        invitation = stored.invitation
        accepted = Accepted(invitation=invitation.id)
        await self._pairing.begin(inviter, invitee, invitation.terms, accepted)
        self._tell(stored, Closure.ACCEPTED)

    async def _close(self, stored: StoredInvitation, why: Closure, text: str = "") -> bool:
        was_open = await invitations.remove_invitation(self._database, stored.invitation.id)
        if was_open:
            self._tell(stored, why, text)
        return was_open

    def _tell(self, stored: StoredInvitation, why: Closure, text: str = "") -> None:
        for user_id in (stored.inviter_id, stored.invitee_id):
            self._post.send_to(user_id, InvitationClosed(stored.invitation, why, text))
