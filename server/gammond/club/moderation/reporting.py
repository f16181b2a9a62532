"""A player's way to call on the staff."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gammond.club.events import Notice, Topic
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import spoken
from gammond.store import reports
from gammond.store.accounts import Account, Role

if TYPE_CHECKING:
    from gammond.club.club import Club


async def report(club: Club, reporter: Account, name: str, text: str) -> int:
    """Returns the report's number. Staff who may handle it hear of it at once."""
    line, subject = spoken(text), await club.accounts.named(name)
    if subject.id == reporter.id:
        raise Refusal(Reason.YOURSELF)
    most = club.settings.max_open_reports
    async with club.member_locks.hold(reporter.id):
        if await reports.count_open_reports(club.database, reporter.id) >= most:
            raise Refusal(Reason.TOO_MANY_REPORTS, number=most)
        number = await reports.file_report(club.database, reporter.id, subject.id, line)
    notice = Notice(
        Topic.MODERATION, f"Report #{number} by {reporter.name} on {subject.name}: {line}"
    )
    handled_by = Role.ADMINISTRATOR if subject.is_staff else Role.MODERATOR
    for member in club.roster:
        if member.account.role.includes(handled_by) and member.id != subject.id:
            member.send(notice)
    return number
