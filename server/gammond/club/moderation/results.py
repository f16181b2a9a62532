"""Deciding a match that is stuck, and taking back a result that was not earned."""

from gammond.club.moderation.desk import Desk
from gammond.club.moderation.orders import Answer, Number, Text, order
from gammond.model.refusals import Reason, Refusal
from gammond.rules.actions import Action, Ending, Forfeit, VoidMatch
from gammond.rules.errors import IllegalAction
from gammond.store import accounts, matches, voiding
from gammond.store.accounts import Account, Role
from gammond.store.matches import MatchSummary


@order(Role.MODERATOR)
async def adjudicate(desk: Desk, match: Number, winner: str, reason: Text = "") -> Answer:
    """Give a match that is in play or saved to one of its players. It is rated as usual."""
    summary, players = await _match_to_judge(desk, match)
    names = [name.lower() for name in summary.players]
    if winner.lower() not in names:
        raise Refusal(Reason.NOT_IN_MATCH, winner[:40])
    seat = names.index(winner.lower())
    await _end(desk, summary, Forfeit(1 - seat, Ending.ADJUDICATED))
    await desk.record(players[1 - seat], f"lost match {match}", reason)
    return _announce(desk, players, f"Match {match} is awarded to {players[seat].name}.", reason)


@order(Role.MODERATOR)
async def void(desk: Desk, match: Number, reason: Text = "") -> Answer:
    """End an unfinished match with no winner, or take back the result of a rated one."""
    summary, players = await _match_to_judge(desk, match)
    if summary.winner is None:
        await _end(desk, summary, VoidMatch())
        await desk.record(None, f"match {match}", reason)
        return _announce(desk, players, f"Match {match} is void.", reason)
    winner, loser = players[summary.winner], players[1 - summary.winner]
    async with desk.recording(winner, f"win in match {match}", reason) as transaction:
        changes = await voiding.void_result(transaction, match, winner.id, loser.id)
        if not changes:
            raise Refusal(Reason.NOTHING_TO_VOID, number=match)
    for player in players:
        await _refresh_rating(desk, player.id)
    moves = ", ".join(f"{player.name} {changes[player.id].points:+.2f}" for player in players)
    return _announce(desk, players, f"The result of match {match} is void: {moves}.", reason)


async def _match_to_judge(desk: Desk, match_id: int) -> tuple[MatchSummary, list[Account]]:
    summary = await matches.find_match(desk.club.database, match_id)
    if summary is None or not summary.player_ids:
        raise Refusal(Reason.NO_SUCH_MATCH)
    found = [await accounts.get_account(desk.club.database, each) for each in summary.player_ids]
    players = [player for player in found if player]
    for player in players:
        desk.require_power_over(player)
    return summary, players


async def _end(desk: Desk, summary: MatchSummary, action: Action) -> None:
    decided = Refusal(Reason.MATCH_DECIDED, number=summary.id)
    if not summary.is_unfinished:
        raise decided
    async with desk.club.hall.borrow(summary.id) as table:
        try:
            await table.perform(lambda _: action)
        except IllegalAction:
            raise decided from None


async def _refresh_rating(desk: Desk, user_id: int) -> None:
    """Read again if a match of the member's is rated meanwhile: either may be the newer."""
    club = desk.club
    async with club.member_locks.hold(user_id):
        while member := club.roster.with_id(user_id):
            shown = member.account.rating
            stored = await accounts.get_account(club.database, user_id)
            if stored and member.account.rating == shown:
                member.account.rating, member.account.experience = stored.rating, stored.experience
                club.news.status_changed(member)
                return


def _announce(desk: Desk, players: list[Account], sentence: str, reason: str) -> Answer:
    for player in players:
        desk.tell(player, sentence, reason)
    return Answer(sentence)
