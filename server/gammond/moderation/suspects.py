"""Evidence of engine help and of traded rating, for the staff to judge. It sanctions nobody."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from gammond.model.accounts import Account, Role
from gammond.model.refusals import Reason, Refusal
from gammond.moderation.context import Context
from gammond.moderation.engine_help import CONFIDENCE, Estimate, Finding, Sign, estimate, find
from gammond.moderation.marks import RECENT
from gammond.moderation.orders import Answer, order
from gammond.moderation.times import in_words
from gammond.moderation.trading import Trade, find_trades
from gammond.store import accounts, meetings, refunds, samples

_REMEMBERED = timedelta(days=365)
_PLAYERS_AT_ONCE = 50
_MOST_LISTED = 50
_NAMES_IN_A_LINE = 5
_SIGNS = {
    Sign.BEYOND_HUMANS: "{name} plays beyond the best humans.",
    Sign.JUMPED: "{name} plays far better than before.",
}


@order(Role.MODERATOR, is_survey=True)
async def suspects(context: Context) -> Answer:
    """List who may have an engine's help or be trading rating, and who is marked.

    It is evidence for you to judge, not proof. Only administrators see that about staff.
    """
    found, trades = await _engine_help(context), await _trades(context, lambda _: True)
    marked = await refunds.marked_accounts(context.powers.database)
    lines = [
        *(line for name, finding in found for line in _finding_lines(name, finding)),
        *map(_trade_line, trades),
        *(line for account in marked for line in _mark_lines(account)),
    ]
    data = {
        "engine_help": [{"name": name, **_finding_data(finding)} for name, finding in found],
        "trades": [trade._asdict() for trade in trades],
        "marked": [{"name": each.name, "marked_at": each.marked_at} for each in marked],
    }
    return Answer("\n".join(lines) or "Nobody is listed.", data)


@order(Role.MODERATOR, is_survey=True)
async def fairplay(context: Context, name: str) -> Answer:
    """Show how a player does on hard decisions, and any sign that they trade rating."""
    account = await context.powers.accounts.named(name)
    if not _may_see(context, account):
        raise Refusal(Reason.OUTRANKED, account.name)
    by_user = await samples.samples_of(context.powers.database, [account.id], _ago(_REMEMBERED))
    played = by_user[account.id]
    overall = estimate(list(played.values()))
    finding = None if account.is_bot else find(list(played.values()))
    trades = await _trades(context, lambda trade: account.name in (trade.winner, *trade.losers))
    lines = [
        f"In the last year: {_figures(overall)}"
        if overall
        else f"No rated match of {account.name} has been analysed in the last year.",
        *(_finding_lines(account.name, finding) if finding else ()),
        *map(_trade_line, trades),
        *_mark_lines(account),
    ]
    data = {
        "name": account.name,
        "marked_at": account.marked_at,
        "overall": overall and overall._asdict(),
        "finding": finding and _finding_data(finding),
        "matches": [
            {"match": match_id, **figures._asdict()}
            for match_id, sample in list(played.items())[:_MOST_LISTED]
            if (figures := estimate([sample]))
        ],
        "trades": [trade._asdict() for trade in trades],
    }
    return Answer("\n".join(lines), data)


async def _engine_help(context: Context) -> list[tuple[str, Finding]]:
    """The lowest PR first."""
    database, found = context.powers.database, []
    people = await samples.sampled_people(database, _ago(RECENT))
    people = [each for each in people if _may_see(context, each) and not each.marked_at]
    for start in range(0, len(people), _PLAYERS_AT_ONCE):
        names = {each.id: each.name for each in people[start : start + _PLAYERS_AT_ONCE]}
        by_user = await samples.samples_of(database, list(names), _ago(_REMEMBERED))
        for user_id, played in by_user.items():
            if finding := find(list(played.values())):
                found.append((names[user_id], finding))
    return sorted(found, key=lambda each: each[1].recent.high)[:_MOST_LISTED]


async def _trades(context: Context, is_wanted: Callable[[Trade], bool]) -> list[Trade]:
    database = context.powers.database
    met = await meetings.meetings_since(database, _ago(RECENT))
    user_ids = {user_id for each in met for user_id in (each.winner_id, each.loser_id)}
    players = await accounts.accounts_by_id(database, user_ids)
    hidden = {each.name for each in players.values() if not _may_see(context, each)}
    trades = await asyncio.to_thread(find_trades, met, players)
    return [each for each in trades if each.winner not in hidden and is_wanted(each)][:_MOST_LISTED]


def _ago(time: timedelta) -> datetime:
    return datetime.now(UTC) - time


def _may_see(context: Context, account: Account) -> bool:
    return not account.is_staff or context.holds(Role.ADMINISTRATOR)


def _finding_data(finding: Finding) -> dict[str, Any]:
    sign, recent, earlier = finding
    return {"sign": sign, "recent": recent._asdict(), "earlier": earlier and earlier._asdict()}


def _finding_lines(name: str, finding: Finding) -> list[str]:
    lines = [_SIGNS[finding.sign].format(name=name), f"  Lately: {_figures(finding.recent)}"]
    return [*lines, f"  Before: {_figures(finding.earlier)}"] if finding.earlier else lines


def _figures(of: Estimate) -> str:
    times = (
        ""
        if of.hard_seconds is None or of.easy_seconds is None
        else f" Hard plays take {of.hard_seconds:.1f} s, easy ones {of.easy_seconds:.1f} s."
    )
    return (
        f"PR {of.pr:.1f} ({CONFIDENCE:.0%}: {of.low:.1f} to {of.high:.1f}). "
        f"Hard decisions: {of.decisions}. Matches: {of.matches}.{times}"
    )


def _trade_line(trade: Trade) -> str:
    names = ", ".join(trade.losers[:_NAMES_IN_A_LINE])
    if more := trade.losers[_NAMES_IN_A_LINE:]:
        names = f"{names} and {len(more)} more"
    return (
        f"{trade.winner} gained {trade.points:.0f} points from {names}. "
        f"Won {trade.wins}, lost {trade.losses}. Given away: {trade.given_away}. "
        f"At the same address: {trade.same_address}."
        + (" Their ratings make that very unlikely." if trade.lopsided else "")
    )


def _mark_lines(account: Account) -> list[str]:
    at = account.marked_at
    return [f"{account.name} is marked since {in_words(at)}."] if at else []
