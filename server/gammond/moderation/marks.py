"""Marking an account that has not played fair, and lifting the mark."""

from datetime import UTC, datetime, timedelta

from gammond.model.accounts import Account, Role
from gammond.model.facts import AccountChanged
from gammond.model.phrases import Phrase
from gammond.model.refusals import Reason, Refusal
from gammond.moderation.context import Context
from gammond.moderation.orders import Answer, Text, order
from gammond.moderation.results import refresh_rating
from gammond.runtime.sentences import Sentence
from gammond.store import accounts, refunds
from gammond.store.refunds import Correction

RECENT = timedelta(days=90)
"""How far back the evidence looks for players to list, and a mark for wins to take back."""


@order(Role.MODERATOR)
async def mark(context: Context, name: str, reason: Text = "") -> Answer:
    """Stop a player's rated play, and undo what their wins of the last 90 days did to ratings."""
    subject = await context.subject(name)
    if subject.marked_at:
        raise Refusal(Reason.ALREADY_MARKED, subject.name)
    correction = await _set_mark(context, subject, datetime.now(UTC), reason)
    context.tell(subject, Phrase.MARKED().because(reason))
    return _answer(
        Sentence(
            "{name} is marked. Wins taken back: {wins}.", name=subject.name, wins=correction.matches
        ),
        correction,
    )


@order(Role.MODERATOR)
async def unmark(context: Context, name: str, reason: Text = "") -> Answer:
    """Let a marked player play rated matches again, and restore what the mark took back."""
    subject = await context.subject(name)
    if not subject.marked_at:
        raise Refusal(Reason.NO_SANCTION, subject.name)
    correction = await _set_mark(context, subject, None, reason)
    context.tell(subject, Phrase.UNMARKED().because(reason))
    text = Sentence(
        "{name} is no longer marked. Wins restored: {wins}.",
        name=subject.name,
        wins=correction.matches,
    )
    return _answer(text, correction)


async def refund_late_wins(context: Context) -> None:
    """A match that was under way when its player was marked is played out, and rated at first."""
    since = datetime.now(UTC) - RECENT
    for subject in await refunds.marked_winners(context.powers.database, since):
        async with context.recording(subject, "won while marked") as transaction:
            correction = await refunds.refund_wins(transaction, subject.id, since)
        await _publish(context, subject, correction, Phrase.POINTS_REFUNDED)


async def _set_mark(
    context: Context, subject: Account, at: datetime | None, reason: str
) -> Correction:
    async with context.powers.user_locks.hold(subject.id):  # no match of theirs begins meanwhile
        async with context.recording(subject, reason) as transaction:
            correction = await (
                refunds.refund_wins(transaction, subject.id, at - RECENT)
                if at
                else refunds.reinstate_wins(transaction, subject.id)
            )
            await accounts.change_account(transaction, subject.id, {"marked_at": at})
        context.powers.bus.publish(AccountChanged(subject.id, {"marked_at": at}))
    phrase = Phrase.POINTS_REFUNDED if at else Phrase.REFUND_UNDONE
    await _publish(context, subject, correction, phrase)
    return correction


async def _publish(
    context: Context, subject: Account, correction: Correction, phrase: Phrase
) -> None:
    players = await accounts.accounts_by_id(context.powers.database, correction.points)
    for user_id, points in correction.points.items():
        await refresh_rating(context, user_id)
        if user_id != subject.id:
            context.tell(players[user_id], phrase(points=abs(points)))


def _answer(text: str, correction: Correction) -> Answer:
    return Answer(text, {"matches": correction.matches})
