"""What the front ends call: a player's choices, and the operator's counts."""

from collections.abc import Mapping

from gammond.model.accounts import Account
from gammond.model.notifications import Choices, Deliveries, Medium, NotificationKind, Subscription
from gammond.model.refusals import Reason, Refusal
from gammond.notifications.addresses import Addresses
from gammond.notifications.failures import Tally
from gammond.notifications.push import Push
from gammond.notifications.wording import Site
from gammond.store import channels, due_notifications, invitation_mails, mailed_codes
from gammond.store.database import Database


class Notifications:
    def __init__(
        self,
        database: Database,
        site: Site,
        addresses: Addresses,
        push: Push,
        tallies: Mapping[Medium, Tally],
    ) -> None:
        self._database = database
        self.site = site
        self.addresses = addresses
        self._push = push
        self._tallies = tallies

    async def choices(self, account: Account) -> Choices:
        off = await channels.kinds_switched_off(self._database, account.id)
        own = await channels.find_channels(self._database, user_id=account.id)
        mail = next((each for each in own if each.medium == Medium.MAIL), None)
        return Choices(
            kinds={kind: kind not in off for kind in NotificationKind},
            email=mail.address if mail else None,
            unconfirmed_email=await mailed_codes.unconfirmed_address(self._database, account.id),
            mail=bool(mail and not mail.unsubscribed),
            resets_password=bool(mail and mail.resets_password),
            devices=sum(each.medium == Medium.PUSH for each in own),
            mail_available=self.addresses.available,
            push_key=self._push.public_key,
        )

    async def switch_kinds(self, account: Account, kinds: Mapping[NotificationKind, bool]) -> None:
        await channels.switch_kinds(self._database, account.id, kinds)

    async def switch_mail(self, account: Account, on: bool) -> None:
        own = await channels.find_channels(self._database, user_id=account.id, medium=Medium.MAIL)
        if own:
            await channels.set_unsubscribed(self._database, own[0], not on)
        elif on:
            raise Refusal(Reason.NO_CONFIRMED_EMAIL)

    async def add_device(self, account: Account, subscription: Subscription) -> None:
        await channels.add_subscription(
            self._database, account.id, self._push.checked(subscription)
        )

    async def remove_devices(self, account: Account, endpoint: str | None = None) -> None:
        """The one with this endpoint, or else all."""
        own = await channels.find_channels(self._database, user_id=account.id, medium=Medium.PUSH)
        async with self._database.transaction() as transaction:
            for device in own:
                if endpoint in (None, device.address):
                    await channels.remove_channels(transaction, id=device.id)

    async def deliveries(self) -> dict[Medium, Deliveries]:
        """For the operator."""
        waiting = {each: await due_notifications.count_due(self._database, each) for each in Medium}
        waiting[Medium.MAIL] += await mailed_codes.count_unsent_codes(self._database)
        waiting[Medium.MAIL] += len(await invitation_mails.waiting(self._database))
        return {each: self._tallies[each].counts._replace(waiting=waiting[each]) for each in Medium}

    async def forget_old(self) -> None:
        await due_notifications.forget_undeliverable(self._database)
        await invitation_mails.forget_undeliverable(self._database)
        await mailed_codes.forget_old_codes(self._database)
