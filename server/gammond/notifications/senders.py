"""Sending what is owed. A row is struck off after it is sent, so a crash repeats it at worst."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import TypeAlias

from gammond.accounts.codes import hash_code, new_code
from gammond.accounts.limits import Rate
from gammond.model.notifications import Medium, NotificationKind
from gammond.model.refusals import Refusal
from gammond.notifications import wording
from gammond.notifications.failures import (
    MailServerDown,
    SubscriptionGone,
    Tally,
    Undelivered,
    pause_after,
)
from gammond.notifications.mail import MailServer
from gammond.notifications.push import Push
from gammond.notifications.wording import Letter, Site
from gammond.store import channels, due_notifications, invitation_mails, mailed_codes
from gammond.store.channels import Channel
from gammond.store.database import Database
from gammond.store.due_notifications import Owed
from gammond.store.invitation_mails import UnsentInvitation
from gammond.store.mailed_codes import UnsentCode

IsOn: TypeAlias = Callable[[int], Awaitable[bool]]

_AT_ONCE = 20
_LOOK_AGAIN = timedelta(seconds=15)
_MOST_COUNTED_OUTAGES = 7  # so a mail server that is back is found within about a minute


class Backlog:
    """What both senders do with a channel's rows."""

    def __init__(self, database: Database, is_on: IsOn, wait: timedelta) -> None:
        self._database = database
        self.is_on = is_on
        self.wait = wait

    async def due(self, medium: Medium, waited: timedelta) -> list[Channel]:
        return await due_notifications.due_channels(
            self._database, medium, _now() - waited, _AT_ONCE
        )

    async def still_true(self, channel: Channel, *, is_on: bool) -> list[Owed]:
        """The rest is struck off or put off. A player who is on has been told of a result."""
        owed = await due_notifications.owed_to(self._database, channel)
        stale = {
            each.id
            for each in owed
            if not each.is_true or (is_on and each.kind == NotificationKind.RESULT)
        }
        if stale:
            await due_notifications.strike_off(self._database, stale)
        for each in owed:
            if each.early_by:
                await due_notifications.put_off(self._database, each)
        return [each for each in owed if each.id not in stale and not each.early_by]

    def has_waited(self, owed: list[Owed]) -> bool:
        return any(each.due_at <= _now() - self.wait for each in owed)

    async def hold(self, channel: Channel, pause: timedelta | None = None) -> None:
        until = _now() + (pause or min(self.wait, _LOOK_AGAIN) + timedelta(seconds=0.2))
        await channels.postpone(self._database, channel.id, until, channel.failures)

    async def failed(self, channel: Channel) -> None:
        failures = channel.failures + 1
        await self.hold(channel._replace(failures=failures), pause_after(failures))

    async def delivered(self, channel: Channel, owed: list[Owed]) -> None:
        await due_notifications.note_delivery(self._database, channel, [each.id for each in owed])

    async def drop(self, channel: Channel) -> None:
        async with self._database.transaction() as transaction:
            await channels.remove_channels(transaction, id=channel.id)


class MailSender:
    def __init__(
        self,
        database: Database,
        backlog: Backlog,
        server: MailServer,
        site: Site,
        tally: Tally,
        budget: Rate,
    ) -> None:
        self._database = database
        self._backlog = backlog
        self._server = server
        self._site = site
        self._tally = tally
        self._budget = budget
        self._outages = 0

    async def send_due(self) -> None:
        backlog = self._backlog
        try:
            while True:
                codes = await mailed_codes.unsent_codes(self._database, _AT_ONCE)
                for code in codes:
                    await self._send_code(code)
                due = await backlog.due(Medium.MAIL, backlog.wait)
                for channel in due:
                    await self._send_digest(channel)
                invitations = await invitation_mails.due(self._database, _AT_ONCE)
                for invitation in invitations:
                    await self._send_invitation(invitation)
                if max(len(codes), len(due), len(invitations)) < _AT_ONCE:
                    return
        except MailServerDown:
            self._outages = min(self._outages + 1, _MOST_COUNTED_OUTAGES)
            await asyncio.sleep(pause_after(self._outages).total_seconds())

    async def _send_code(self, unsent: UnsentCode) -> None:
        code, database = new_code(), self._database
        if await mailed_codes.change_code(
            database, unsent.id, code_hash=hash_code(code), send_at=_next_try(unsent.asked_at)
        ) and await self._send(wording.code_letter(self._site, unsent, code)):
            await mailed_codes.change_code(database, unsent.id, send_at=None)

    async def _send_invitation(self, unsent: UnsentInvitation) -> None:
        code, again_at = new_code(), _next_try(unsent.asked_at)
        await invitation_mails.begin_try(self._database, unsent, hash_code(code), again_at)
        if await self._send(wording.invitation_letter(self._site, unsent, code)):
            await invitation_mails.strike_off(self._database, unsent)

    async def _send_digest(self, channel: Channel) -> None:
        backlog = self._backlog
        is_on = await backlog.is_on(channel.user_id)
        owed = await backlog.still_true(channel, is_on=is_on)
        if not backlog.has_waited(owed):
            return
        if is_on:
            await backlog.hold(channel)
            return
        try:
            self._budget.check(channel.user_id)
        except Refusal as refusal:
            await backlog.hold(channel, timedelta(seconds=refusal.number))
            return
        if await self._send(wording.digest(self._site, channel, wording.lines_for(channel, owed))):
            self._budget.spend(channel.user_id)
            await backlog.delivered(channel, owed)
        else:
            await backlog.failed(channel)

    async def _send(self, letter: Letter) -> bool:
        try:
            await self._server.send(letter)
        except Undelivered as failure:
            self._tally.failed(failure)
            if isinstance(failure, MailServerDown):
                raise
            return False
        self._outages = 0
        self._tally.sent()
        return True


class PushSender:
    def __init__(self, backlog: Backlog, push: Push, site: Site, tally: Tally) -> None:
        self._backlog = backlog
        self._push = push
        self._site = site
        self._tally = tally

    async def send_due(self) -> None:
        while due := await self._backlog.due(Medium.PUSH, timedelta()):
            for outcome in await asyncio.gather(*map(self._send, due), return_exceptions=True):
                if outcome:
                    raise outcome
            if len(due) < _AT_ONCE:
                return

    async def _send(self, channel: Channel) -> None:
        """At once to a player who is away. One who is on may only have left a tab open."""
        backlog = self._backlog
        is_on = await backlog.is_on(channel.user_id)
        owed = await backlog.still_true(channel, is_on=is_on)
        if not owed:
            return
        if is_on and not backlog.has_waited(owed):
            await backlog.hold(channel)
            return
        message = wording.push_message(self._site, channel, wording.lines_for(channel, owed))
        try:
            await self._push.send(channel.address, channel.secrets, message)
        except SubscriptionGone:
            await backlog.drop(channel)
        except Undelivered as failure:
            self._tally.failed(failure)
            await backlog.failed(channel)
        else:
            self._tally.sent()
            await backlog.delivered(channel, owed)


def _next_try(asked_at: datetime) -> datetime:
    """If this try fails, the next is after as long again."""
    return _now() + max(_now() - asked_at, timedelta(seconds=1))


def _now() -> datetime:
    return datetime.now(UTC)
