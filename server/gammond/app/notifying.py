"""Wiring of the notifications."""

from datetime import timedelta

from gammond.accounts.house_rules import HouseRules
from gammond.accounts.limits import Limits
from gammond.model.notifications import Medium
from gammond.notifications.addresses import Addresses
from gammond.notifications.failures import Tally
from gammond.notifications.interface import Notifications
from gammond.notifications.mail import MailServer
from gammond.notifications.push import Push
from gammond.notifications.senders import Backlog, IsOn, MailSender, PushSender
from gammond.notifications.wording import Site
from gammond.runtime.settings import Settings
from gammond.runtime.tasks import Tasks
from gammond.store.database import Database


class Notifying:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        limits: Limits,
        tasks: Tasks,
        rules: HouseRules,
    ) -> None:
        self._settings, self._database, self._limits, self._tasks = (
            settings,
            database,
            limits,
            tasks,
        )
        self._site = Site(lambda: rules.site.name, settings.browser_url(settings.http_port))
        self._push = Push(settings.push_services, _contact(settings))
        self._tallies = {
            Medium.MAIL: Tally(Medium.MAIL, configured=bool(settings.smtp_url)),
            Medium.PUSH: Tally(Medium.PUSH, configured=bool(settings.push_services)),
        }
        addresses = Addresses(database, limits, tasks, available=bool(settings.smtp_url))
        self.notifications = Notifications(
            database, self._site, addresses, self._push, self._tallies
        )

    async def load(self, http_port: int) -> None:
        self._site.url = self._settings.browser_url(http_port)
        await self._push.load_key(self._database)

    def start(self, is_on: IsOn) -> None:
        """Mail and push each have a task, so that neither waits for the other's server."""
        settings, database, site, tasks = self._settings, self._database, self._site, self._tasks
        backlog = Backlog(database, is_on, timedelta(seconds=settings.notify_after_seconds))
        period = max(0.1, min(1, settings.notify_after_seconds / 4))
        if settings.push_services:
            pushes = PushSender(backlog, self._push, site, self._tallies[Medium.PUSH])
            tasks.repeat(period, pushes.send_due)
        if settings.smtp_url:
            server = MailServer(settings.smtp_url, settings.sender, site)
            tally, budget = self._tallies[Medium.MAIL], self._limits.notification_mails
            tasks.repeat(
                period, MailSender(database, backlog, server, site, tally, budget).send_due
            )
        tasks.repeat(3600, self.notifications.forget_old)


def _contact(settings: Settings) -> str:
    """Whom a push service may complain to."""
    if settings.mail_from:
        return f"mailto:{settings.sender.address}"
    return (settings.public_url or "https://localhost").rstrip("/")
