"""Deciding a match that is stuck, and taking back a result that was not earned."""

from gammond.model.accounts import Account, Role
from gammond.model.facts import AccountChanged
from gammond.model.phrases import Phrase, Words
from gammond.model.refusals import Reason, Refusal
from gammond.moderation.context import Context
from gammond.moderation.orders import Answer, Number, Text, order
from gammond.rules.actions import Ending, Forfeit, VoidMatch
from gammond.rules.errors import IllegalAction
from gammond.runtime.sentences import Sentence
from gammond.store import accounts, matches, voiding
from gammond.store.matches import MatchSummary


@order(Role.MODERATOR)
async def adjudicate(context: Context, match: Number, winner: str, reason: Text = "") -> Answer:
    """Give a match that is in play or saved to one of its players. It is rated as usual."""
    summary, players = await _match_to_judge(context, match)
    names = [name.lower() for name in summary.players]
    if winner.lower() not in names:
        raise Refusal(Reason.NOT_IN_MATCH, winner[:40])
    seat = names.index(winner.lower())
    verdict = Forfeit(1 - seat, Ending.ADJUDICATED)
    await _end(context, summary, verdict, players[1 - seat], f"lost match {match}", reason)
    words = Phrase.MATCH_AWARDED(match=match, name=players[seat].name)
    return _announce(context, players, words, reason)


@order(Role.MODERATOR)
async def void(context: Context, match: Number, reason: Text = "") -> Answer:
    """End an unfinished match with no winner, or take back the result of a rated one."""
    summary, players = await _match_to_judge(context, match)
    if summary.winner is None:
        await _end(context, summary, VoidMatch(), None, f"match {match}", reason)
        return _announce(context, players, Phrase.MATCH_VOID(match=match), reason)
    winner, loser = players[summary.winner], players[1 - summary.winner]
    async with context.recording(winner, f"win in match {match}", reason) as transaction:
        changes = await voiding.void_result(transaction, match, winner.id, loser.id)
        if not changes:
            raise Refusal(Reason.NOTHING_TO_VOID, number=match)
    for player in players:
        await refresh_rating(context, player.id)
    first, second = players
    words = Phrase.RESULT_VOID(
        match=match,
        first=first.name,
        first_points=changes[first.id].points,
        second=second.name,
        second_points=changes[second.id].points,
    )
    return _announce(context, players, words, reason)


async def _match_to_judge(context: Context, match_id: int) -> tuple[MatchSummary, list[Account]]:
    summary = await matches.find_match(context.powers.database, match_id)
    if summary is None or not summary.player_ids:
        raise Refusal(Reason.NO_SUCH_MATCH)
    found = [
        await accounts.get_account(context.powers.database, each) for each in summary.player_ids
    ]
    players = [player for player in found if player]
    for player in players:
        context.require_power_over(player)
    return summary, players


async def _end(
    context: Context,
    summary: MatchSummary,
    verdict: Forfeit | VoidMatch,
    subject: Account | None,
    *details: str,
) -> None:
    decided = Refusal(Reason.MATCH_DECIDED, number=summary.id)
    if not summary.is_unfinished:
        raise decided
    try:
        note = context.audit_note(subject, *details)
        await context.powers.matches.decide(summary.id, verdict, note)
    except IllegalAction:
        raise decided from None
    context.log(subject)


async def refresh_rating(context: Context, user_id: int) -> None:
    """Read until two readings agree: a match that is rated meanwhile may be the newer."""
    powers, published = context.powers, None
    async with powers.user_locks.hold(user_id):
        while stored := await accounts.get_account(powers.database, user_id):
            standing = {"rating": stored.rating, "experience": stored.experience}
            if standing == published:
                return
            powers.bus.publish(AccountChanged(user_id, published := standing))


def _announce(context: Context, players: list[Account], words: Words, reason: str) -> Answer:
    for player in players:
        context.tell(player, words.because(reason))
    return Answer(Sentence(words.phrase.template, **words.values))
