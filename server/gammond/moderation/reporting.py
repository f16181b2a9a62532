"""A player's way to call on the staff."""

from gammond.accounts.accounts import Accounts
from gammond.model.accounts import Account, Role
from gammond.model.events import Notice, Topic
from gammond.model.facts import Addressed
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import spoken
from gammond.runtime.bus import Bus
from gammond.runtime.locks import SiteLocks
from gammond.store import reports
from gammond.store.accounts import staff
from gammond.store.database import Database


class Reporting:
    def __init__(
        self, database: Database, accounts: Accounts, bus: Bus, locks: SiteLocks, most_open: int
    ) -> None:
        self._database = database
        self._accounts = accounts
        self._bus = bus
        self._most_open = most_open
        self._locks = locks

    async def file(self, reporter: Account, name: str, text: str) -> int:
        """Returns the report's number. Staff who may handle it hear of it at once."""
        line, subject = spoken(text), await self._accounts.named(name)
        if subject.id == reporter.id:
            raise Refusal(Reason.YOURSELF)
        handled_by = Role.ADMINISTRATOR if subject.is_staff else Role.MODERATOR
        handlers = [each for each in await staff(self._database) if each.role.includes(handled_by)]
        async with self._locks.hold("reports", reporter.id):
            if await reports.count_open_reports(self._database, reporter.id) >= self._most_open:
                raise Refusal(Reason.TOO_MANY_REPORTS, number=self._most_open)
            number = await reports.file_report(self._database, reporter.id, subject.id, line)
        words = Phrase.REPORT_FILED(
            number=number, reporter=reporter.name, subject=subject.name, text=line
        )
        for handler in handlers:
            if handler.id != subject.id:
                notice = Notice(Topic.MODERATION, words)
                self._bus.publish(Addressed(handler.id, notice, for_staff=True))
        return number
