"""One order being carried out: who gave it, whom they may touch, and its entry in the audit log."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import structlog

from gammond.accounts.accounts import Accounts
from gammond.accounts.bans import Bans
from gammond.accounts.house_rules import HouseRules
from gammond.lobby.interface import Lobby
from gammond.matches.interface import Matches
from gammond.model.accounts import Account, Kind, Role
from gammond.model.events import Event, Notice, Topic
from gammond.model.facts import AccountChanged, Addressed, Broadcast
from gammond.model.names import OPERATOR
from gammond.model.phrases import Words
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import AuditNote
from gammond.moderation.backups import Backups
from gammond.moderation.countdown import Countdown
from gammond.notifications.interface import Notifications
from gammond.privacy.personal_data import PersonalData
from gammond.runtime.bus import Bus
from gammond.runtime.lifecycle import Lifecycle
from gammond.runtime.locks import KeyedLocks
from gammond.store import accounts, audit
from gammond.store.database import Database, Transaction

log = structlog.get_logger()


class Powers(NamedTuple):
    """What orders act on."""

    database: Database
    bus: Bus
    lifecycle: Lifecycle
    user_locks: KeyedLocks
    accounts: Accounts
    bans: Bans
    house_rules: HouseRules
    lobby: Lobby
    matches: Matches
    personal_data: PersonalData
    countdown: Countdown
    notifications: Notifications
    backups: Backups


def require_role(actor: Account | None, role: Role | None) -> None:
    """An actor of None is the operator, and a role of None is the operator's alone."""
    if not _holds(actor, role):
        withheld = actor and actor.withheld_role
        would_do = withheld and role and withheld.includes(role)
        raise Refusal(Reason.POWERS_WITHHELD if would_do else Reason.FORBIDDEN)


def _holds(actor: Account | None, role: Role | None) -> bool:
    return actor is None or (role is not None and actor.role.includes(role))


class Context(NamedTuple):
    powers: Powers
    actor: Account | None
    """None for the operator, who may do anything."""
    action: str

    @property
    def actor_name(self) -> str:
        return self.actor.name if self.actor else OPERATOR

    def holds(self, role: Role | None) -> bool:
        return _holds(self.actor, role)

    def require(self, role: Role | None) -> None:
        require_role(self.actor, role)

    def require_server(self) -> None:
        if not self.powers.lifecycle.serving:
            raise Refusal(Reason.NO_SERVER)

    def require_power_over(self, account: Account) -> None:
        if self.actor and self.actor.id == account.id:
            raise Refusal(Reason.YOURSELF)
        if account.is_staff and not self.holds(Role.ADMINISTRATOR):
            raise Refusal(Reason.OUTRANKED, account.name)

    async def subject(self, name: str) -> Account:
        """The account of a person whom the actor may act on."""
        account = await self.powers.accounts.named(name)
        if account.kind is Kind.HOUSE_BOT:
            raise Refusal(Reason.HOUSE_BOT, account.name)
        self.require_power_over(account)
        return account

    async def logged_in(self, name: str) -> Account:
        account = await accounts.find_account(self.powers.database, name)
        if account is None or not await self.powers.lobby.is_logged_in(account.id):
            raise Refusal(Reason.NOT_ONLINE, account.name if account else name)
        return account

    def audit_note(self, subject: Account | None, *details: str) -> AuditNote:
        actor_id, subject_id = (each.id if each else None for each in (self.actor, subject))
        return AuditNote(actor_id, self.action, subject_id, ": ".join(filter(None, details)))

    def log(self, subject: Account | None) -> None:
        log.info(
            "moderation", action=self.action, by=self.actor_name, user=subject and subject.name
        )

    @asynccontextmanager
    async def recording(self, subject: Account | None, *details: str) -> AsyncIterator[Transaction]:
        """A transaction that ends with the entry in the audit log."""
        async with self.powers.database.transaction() as transaction:
            yield transaction
            await audit.add_entry(transaction, self.audit_note(subject, *details))
        self.log(subject)

    async def record(self, subject: Account | None, *details: str) -> None:
        """For an order that stores nothing else."""
        async with self.recording(subject, *details):
            pass

    async def change(self, subject: Account, *details: str, **values: object) -> None:
        """Change fields of an account, both stored and logged in."""
        async with self.powers.user_locks.hold(subject.id):  # a login would read the old ones
            async with self.recording(subject, *details) as transaction:
                await accounts.change_account(transaction, subject.id, values)
            self.powers.bus.publish(AccountChanged(subject.id, values))

    def send(self, subject: Account, event: Event) -> None:
        self.powers.bus.publish(Addressed(subject.id, event))

    def tell(self, subject: Account, words: Words) -> None:
        self.send(subject, Notice(Topic.MODERATION, words))

    def tell_everyone(self, event: Event) -> None:
        self.powers.bus.publish(Broadcast(event))
