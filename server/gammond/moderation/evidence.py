"""What staff need to judge a player: the chat and matches around a report, and their notes."""

from datetime import timedelta

from gammond.model.accounts import Account, Role
from gammond.model.chat import Line
from gammond.model.events import Channel
from gammond.model.names import OPERATOR
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import spoken
from gammond.moderation.context import Context
from gammond.moderation.orders import Answer, Number, Text, order
from gammond.moderation.oversight import open_report
from gammond.moderation.times import in_words
from gammond.runtime.sentences import Sentence
from gammond.store import accounts, chat, history, staff_notes
from gammond.store.history import MatchFilter
from gammond.store.matches import MatchSummary
from gammond.store.reports import Report

_MARGIN = timedelta(days=1)
_MOST_LINES = 100
_MOST_MATCHES = 3
_MOST_FOUND = 50


@order(Role.MODERATOR)
async def evidence(context: Context, report: Number) -> Answer:
    """Show an open report with the matches before it, and the chat within a day of it.

    The chat may be private, so the audit log says that you read it.
    """
    found = await open_report(context, report)
    named = context.powers.accounts.named
    reporter, subject = await named(found.reporter), await named(found.subject, deleted_too=True)
    context.require_power_over(subject)
    played = await _matches_before(context, found, reporter, subject)
    said = await _chat_around(context, found, reporter, subject, played)
    await context.record(subject, f"report #{report}")
    lines = [
        f"#{report} {in_words(found.at)} {reporter.name} about {subject.name}: {found.text}",
        *(f"Match {each.id}: {' - '.join(each.players)}, {each.status}" for each in played),
        *(f"{in_words(each.sent_at)} {each.sender} ({each.channel}): {each.text}" for each in said),
    ]
    shown = ("channel", "sender", "text", "sent_at", "match_id")
    data = {
        "report": found._asdict(),
        "matches": [match_row(each) for each in played],
        "chat": [{name: getattr(line, name) for name in shown} for line in said],
    }
    return Answer("\n".join(lines), data)


@order(Role.MODERATOR)
async def findplayer(context: Context, text: Text = "") -> Answer:
    """List 50 accounts by any part of their name or display name; with no text, the newest.

    An administrator may also give the address of their last login.
    """
    by_address = context.holds(Role.ADMINISTRATOR)
    found = await accounts.search_accounts(
        context.powers.database, text.strip(), _MOST_FOUND, by_address=by_address
    )
    shown = ("name", "display_name", "kind", "role", "created_at")
    rows = [{name: getattr(each, name) for name in shown} for each in found]
    lines = "\n".join(f"{each.name}: {each.kind}, {each.role}" for each in found)
    return Answer(lines or "Nobody was found.", {"players": rows})


@order(Role.MODERATOR)
async def note(context: Context, name: str, text: str) -> Answer:
    """Note something about a player for the other staff. It is in the player's export too."""
    subject, line = await context.subject(name), spoken(text)
    async with context.recording(subject) as transaction:
        author_id = context.actor.id if context.actor else None
        await staff_notes.add_note(transaction, author_id, subject.id, line)
    return Answer(Sentence("Your note about {name} is kept.", name=subject.name))


@order(Role.MODERATOR)
async def unnote(context: Context, name: str, number: Number) -> Answer:
    """Remove a note about a player."""
    subject = await context.subject(name)
    async with context.recording(subject, f"note #{number}") as transaction:
        if not await staff_notes.remove_note(transaction, subject.id, number):
            raise Refusal(Reason.NO_SUCH_NOTE, subject.name, number)
    return Answer(Sentence("The note is removed."))


@order(Role.MODERATOR)
async def notes(context: Context, name: str) -> Answer:
    """Show the staff's notes about a player."""
    subject = await context.subject(name)
    kept = await staff_notes.notes_about(context.powers.database, subject.id)
    lines = "\n".join(
        f"#{number} {in_words(at)} {author or OPERATOR}: {text}"
        for number, at, author, text in kept
    )
    return Answer(lines or "No notes.", {"notes": [each._asdict() for each in kept]})


def match_row(match: MatchSummary) -> dict[str, object]:
    shown = ("id", "players", "score", "winner", "status", "voided", "started_at", "is_unfinished")
    return {name: getattr(match, name) for name in shown} | {"rated": match.terms.rated}


async def _matches_before(
    context: Context, report: Report, reporter: Account, subject: Account
) -> list[MatchSummary]:
    """The latest of the two or, since a watcher may report too, the subject's last."""
    for opponent_id, most in ((reporter.id, _MOST_MATCHES), (None, 1)):
        wanted = MatchFilter(opponent_id, until=report.at.date())
        page = await history.matches_of(
            context.powers.database, subject.id, wanted, before=None, limit=_MOST_FOUND
        )
        if earlier := [match for match in page.items if match.started_at <= report.at]:
            return earlier[:most]
    return []


async def _chat_around(
    context: Context,
    report: Report,
    reporter: Account,
    subject: Account,
    played: list[MatchSummary],
) -> list[Line]:
    """Nothing that was private between the subject and a third player."""
    database, around = context.powers.database, (report.at, _MARGIN)
    said = {
        *await chat.said_between(database, reporter.id, subject.id, *around),
        *await chat.shouted_by(database, subject.id, *around),
    }
    for match in played:
        if not (context.actor and context.actor.id in match.player_ids):  # whispers would coach
            at_table = await chat.said_in_match(database, match.id, *around)
            said.update(line for line in at_table if line.channel != Channel.SAY)
    nearest = sorted(said, key=lambda line: abs(line.sent_at - report.at))[:_MOST_LINES]
    return sorted(nearest, key=lambda line: line.sent_at)
