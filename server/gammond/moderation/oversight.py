"""What staff read: players' reports, and the audit log."""

from gammond.model.accounts import Role
from gammond.model.names import OPERATOR
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.moderation.context import Context
from gammond.moderation.orders import Answer, Number, Text, order
from gammond.moderation.times import in_words
from gammond.runtime.sentences import Sentence
from gammond.store.accounts import staff
from gammond.store.audit import ABOUT_REPORTS, AuditEntry, latest_entries
from gammond.store.reports import Report, open_reports, resolve_report

_PAGE = 50


@order(Role.MODERATOR)
async def reports(context: Context, after: Number = 0) -> Answer:
    """List the oldest 50 open reports, or those after a number.

    Only administrators see reports about staff.
    """
    page = await _open_reports(context, after, _PAGE)
    lines = "\n".join(
        f"#{number} {in_words(at)} {reporter} about {subject}: {text}"
        for number, at, reporter, subject, text in page
    )
    return Answer(lines or "No report is open.", {"reports": [each._asdict() for each in page]})


@order(Role.MODERATOR)
async def resolve(context: Context, report: Number, reason: Text = "") -> Answer:
    """Close a report."""
    found = await open_report(context, report)
    subject = await context.powers.accounts.named(found.subject, deleted_too=True)
    reporter = await context.powers.accounts.named(found.reporter)
    context.require_power_over(subject)
    async with context.recording(subject, f"report #{report}", reason) as transaction:
        await resolve_report(transaction, report)
    context.tell(reporter, Phrase.REPORT_RESOLVED(name=subject.name))
    return Answer(Sentence("Report #{report} is closed.", report=report))


@order(Role.MODERATOR)
async def audit(context: Context, name: str = "all", before: Number | None = None) -> Answer:
    """Show the latest 50 acts of the staff: all, or those by or about a player.

    With a number, those before that entry.
    """
    involving = (
        None if name == "all" else (await context.powers.accounts.named(name, deleted_too=True)).id
    )
    entries = await latest_entries(context.powers.database, _PAGE, before, involving)
    older = entries[-1].number if len(entries) == _PAGE else None
    if not context.holds(Role.ADMINISTRATOR):
        colleagues = {member.name for member in await staff(context.powers.database)}
        entries = [
            _without_address(entry)
            for entry in entries
            if not (entry.action in ABOUT_REPORTS and entry.subject in colleagues)
        ]
    lines = "\n".join(map(_line, entries))
    data = {"entries": [entry._asdict() for entry in entries], "older": older}
    return Answer(lines or "No entries.", data)


async def open_report(context: Context, number: int) -> Report:
    found = await _open_reports(context, number - 1, 1)
    if not found or found[0].number != number:
        raise Refusal(Reason.NO_SUCH_REPORT, number=number)
    return found[0]


async def _open_reports(context: Context, after: int, limit: int) -> list[Report]:
    about_staff = context.holds(Role.ADMINISTRATOR)
    return await open_reports(context.powers.database, after, limit, about_staff=about_staff)


def _without_address(entry: AuditEntry) -> AuditEntry:
    names_network = entry.action in ("ban", "unban") and entry.subject is None
    return entry._replace(detail="a network") if names_network else entry


def _line(entry: AuditEntry) -> str:
    act = " ".join(filter(None, (entry.action, entry.subject, entry.detail)))
    return f"#{entry.number} {in_words(entry.at)} {entry.actor or OPERATOR}: {act}"
