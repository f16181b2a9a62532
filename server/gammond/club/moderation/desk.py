"""One order being carried out: who gave it, whom they may touch, and its entry in the audit log."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, NamedTuple

import structlog

from gammond.club.events import Notice, Topic
from gammond.club.names import OPERATOR
from gammond.model.refusals import Reason, Refusal
from gammond.store import accounts, audit
from gammond.store.accounts import Account, Kind, Role
from gammond.store.database import Transaction

if TYPE_CHECKING:
    from gammond.club.club import Club

log = structlog.get_logger()


class Desk(NamedTuple):
    club: Club
    actor: Account | None
    """None for the operator, who may do anything."""
    action: str

    @property
    def actor_name(self) -> str:
        return self.actor.name if self.actor else OPERATOR

    def holds(self, role: Role | None) -> bool:
        return self.actor is None or (role is not None and self.actor.role.includes(role))

    def require(self, role: Role | None) -> None:
        if not self.holds(role):
            raise Refusal(Reason.FORBIDDEN)

    def require_server(self) -> None:
        if not self.club.moderation.serving:
            raise Refusal(Reason.NO_SERVER)

    def require_power_over(self, account: Account) -> None:
        if self.actor and self.actor.id == account.id:
            raise Refusal(Reason.YOURSELF)
        if account.is_staff and not self.holds(Role.ADMINISTRATOR):
            raise Refusal(Reason.OUTRANKED, account.name)

    async def subject(self, name: str) -> Account:
        """The account of a person whom the actor may act on."""
        account = await self.club.accounts.named(name)
        if account.kind is Kind.HOUSE_BOT:
            raise Refusal(Reason.HOUSE_BOT, account.name)
        self.require_power_over(account)
        return account

    @asynccontextmanager
    async def recording(self, subject: Account | None, *details: str) -> AsyncIterator[Transaction]:
        """A transaction that ends with the entry in the audit log."""
        actor_id, subject_id = (each.id if each else None for each in (self.actor, subject))
        detail = ": ".join(filter(None, details))
        async with self.club.database.transaction() as transaction:
            yield transaction
            await audit.add_entry(transaction, actor_id, self.action, subject_id, detail)
        log.info(
            "moderation", action=self.action, by=self.actor_name, user=subject and subject.name
        )

    async def record(self, subject: Account | None, *details: str) -> None:
        """For an order that stores nothing else."""
        async with self.recording(subject, *details):
            pass

    async def change(self, subject: Account, *details: str, **values: object) -> None:
        """Change fields of an account, both stored and logged in."""
        async with self.club.member_locks.hold(subject.id):  # a login would read the old ones
            async with self.recording(subject, *details) as transaction:
                await accounts.change_account(transaction, subject.id, values)
            if member := self.club.roster.with_id(subject.id):
                for field, value in values.items():
                    setattr(member.account, field, value)

    def tell(self, subject: Account, sentence: str, reason: str = "") -> None:
        if member := self.club.roster.with_id(subject.id):
            member.send(Notice(Topic.MODERATION, with_reason(sentence, reason)))


def with_reason(sentence: str, reason: str) -> str:
    return f"{sentence} Reason: {reason}" if reason else sentence
