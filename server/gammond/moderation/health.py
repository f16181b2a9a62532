"""How the server is doing, in plain words; and its backups."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, NamedTuple

from pydantic import Field

from gammond.accounts.house_rules import BACKUP_SCHEDULE
from gammond.model.accounts import Role
from gammond.model.notifications import Deliveries, Medium
from gammond.moderation.backups import Backups
from gammond.moderation.context import Context
from gammond.moderation.house import set_rule
from gammond.moderation.orders import Answer, order
from gammond.moderation.times import in_words
from gammond.runtime.languages import N_, _, ngettext
from gammond.runtime.sentences import Sentence
from gammond.store.activity import JobQueue, job_queue, latest_days

_DAYS = 30
_LONG_WAIT = timedelta(hours=1)
_RECENT = timedelta(days=1)
_SUBJECTS = {Medium.MAIL: N_("Mail"), Medium.PUSH: N_("Push")}


class Finding(NamedTuple):
    subject: str
    is_well: bool
    text: str


@order(Role.MODERATOR)
async def activity(context: Context) -> Answer:
    """Count the players, matches and sign-ups of each of the last 30 days."""
    days = await latest_days(context.powers.database, _DAYS)
    lines = [f"{'Day':10} {'Players':>8} {'Matches':>8} {'Sign-ups':>8}"]
    lines += [f"{day} {players:8} {matches:8} {new:8}" for day, players, matches, new in days]
    return Answer("\n".join(lines), {"days": [each._asdict() for each in days]})


@order(Role.ADMINISTRATOR)
async def health(context: Context) -> Answer:
    """Say how play, analysis, mail and backups are doing."""
    context.require_server()
    powers = context.powers
    people = sum(not account.is_house_bot for account, _from in await powers.lobby.logged_in())
    tables = await powers.lobby.count_live_matches()
    deliveries = await powers.notifications.deliveries()
    findings = [
        Finding(
            N_("Matches"),
            True,
            _(
                "Players logged in: {people}. Matches in play: {tables}.",
                people=people,
                tables=tables,
            ),
        ),
        _analysis(await job_queue(powers.database)),
        *(_delivery(_SUBJECTS[medium], counts) for medium, counts in deliveries.items()),
        _backups(powers.backups, powers.house_rules.backup_hours),
    ]
    lines = "\n".join(f"{each.subject}: {each.text}" for each in findings)
    return Answer(lines, {"findings": [each._asdict() for each in findings]})


@order(Role.ADMINISTRATOR)
async def backup(context: Context) -> Answer:
    """Start a backup into the server's folder of backups."""
    context.require_server()
    context.powers.backups.start()
    await context.record(None)
    return Answer(Sentence("The backup has started."))


@order(Role.ADMINISTRATOR)
async def backups(
    context: Context,
    hours: Annotated[int, Field(ge=0, le=8760)] | None = None,
    keep: Annotated[int, Field(ge=1, le=1000)] | None = None,
) -> Answer:
    """List the backups, or set the hours between them (0 for none) and how many are kept."""
    rules, folder = context.powers.house_rules, context.powers.backups
    if hours is not None or keep is not None:
        hours = rules.backup_hours if hours is None else hours
        await set_rule(context, BACKUP_SCHEDULE, f"{hours} {keep or rules.backups_kept}")
    hours, keep, kept = rules.backup_hours, rules.backups_kept, folder.kept()
    schedule = Sentence.counted(
        "A backup is made every hour. Backups kept: {keep}.",
        "A backup is made every {number} hours. Backups kept: {keep}.",
        hours,
        keep=keep,
    )
    text = schedule if hours else Sentence("No backups are scheduled.")
    data = {
        "hours": hours,
        "keep": keep,
        "folder": str(folder.folder),
        "under_way": folder.under_way,
        "failure": folder.failure and folder.failure._asdict(),
        "backups": [each._asdict() for each in kept],
    }
    if kept:
        latest = str(folder.folder / kept[0].name)
        text = Sentence("{schedule}\nThe latest is {path}.", schedule=text, path=latest)
    return Answer(text, data)


def _analysis(queue: JobQueue) -> Finding:
    is_stuck = queue.oldest_at is not None and _age(queue.oldest_at) > _LONG_WAIT
    waiting = ngettext("{number} match waits.", "{number} matches wait.", queue.pending)
    sentences = [waiting if queue.pending else _("No match waits.")]
    if is_stuck:
        sentences.append(_("The oldest has waited over an hour. Is a worker running?"))
    if queue.failed:
        sentences.append(_("Failures in the last day: {failed}.", failed=queue.failed))
    return Finding(N_("Analysis"), not (is_stuck or queue.failed), " ".join(sentences))


def _delivery(subject: str, counts: Deliveries) -> Finding:
    if not counts.configured:
        return Finding(subject, True, _("Not set up, so none is sent."))
    text = _(
        "Since the server started: {sent} sent, {failed} failed. Waiting: {waiting}.",
        **counts._asdict(),
    )
    if not (failed_at := counts.last_failed_at):
        return Finding(subject, True, text)
    failure = _(
        "The last failure, at {time}: {cause}", time=in_words(failed_at), cause=counts.last_failure
    )
    return Finding(subject, _age(failed_at) > _RECENT, f"{text} {failure}")


def _backups(folder: Backups, hours: int) -> Finding:
    kept = folder.kept()
    sentences = [
        _("The last backup was made at {time}.", time=in_words(kept[0].at))
        if kept
        else _("The server has made no backup of itself yet.")
    ]
    if folder.failure:
        sentences.append(_("The latest attempt failed: {cause}", cause=folder.failure.cause))
    elif not hours:
        sentences.append(_("No backups are scheduled."))
    is_fresh = bool(kept) and _age(kept[0].at) < timedelta(hours=2 * hours)
    return Finding(N_("Backups"), is_fresh and not folder.failure, " ".join(sentences))


def _age(moment: datetime) -> timedelta:
    return datetime.now(UTC) - moment
