"""Which players may be trading rating: in pairs, or from a ring of accounts that feed one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import exp, lgamma, log, sqrt
from typing import NamedTuple

from gammond.accounts.bans import parse_network
from gammond.model.accounts import Account
from gammond.model.fair_play import Meetings
from gammond.model.refusals import Refusal

_FEWEST_GIVEN = 3
_FEWEST_AT_ONE_ADDRESS = 5
_ONE_SIDED = 0.8
_UNLIKELY = 0.001
_LOWEST_CHANCE = 0.25
"""A strong newcomer is underrated, so no winner is held to have had less of a chance."""
_FEWEST_FEEDERS = 4
_FEWEST_FEEDERS_WITHOUT_SIGNS = 10


class Trade(NamedTuple):
    winner: str
    losers: list[str]
    """One for a pair, more for a ring."""
    wins: int
    losses: int
    points: float
    given_away: int
    same_address: int
    """How many of the losers last logged in from the winner's address."""
    lopsided: bool
    """Whether the ratings make a pair's results very unlikely."""


def find_trades(meetings: Sequence[Meetings], players: Mapping[int, Account]) -> list[Trade]:
    """The largest gain first. Wins by and over house bots, and by marked accounts, are left out."""
    wins = Counter({(each.winner_id, each.loser_id): each.wins for each in meetings})
    by_winner = defaultdict(list)
    for each in meetings:
        winner, loser = players[each.winner_id], players[each.loser_id]
        if not (winner.is_house_bot or loser.is_house_bot or winner.marked_at):
            by_winner[winner.id].append(each)
    trades = (trade for won in by_winner.values() for trade in _trades(won, wins, players))
    return sorted(trades, key=lambda trade: -trade.points)


def _trades(
    won: Sequence[Meetings], wins: Counter[tuple[int, int]], players: Mapping[int, Account]
) -> Iterator[Trade]:
    winner = players[won[0].winner_id]

    def trade(group: Sequence[Meetings]) -> Trade:
        losers = [players[each.loser_id] for each in group]
        losses = sum(wins[loser.id, winner.id] for loser in losers)
        return Trade(
            winner=winner.name,
            losers=sorted(loser.name for loser in losers),
            wins=sum(each.wins for each in group),
            losses=losses,
            points=sum(each.points for each in group),
            given_away=sum(each.given_away for each in group),
            same_address=sum(_share_address(winner, loser) for loser in losers),
            lopsided=len(group) == 1 and _chance_of(group[0], losses) < _UNLIKELY,
        )

    feeders = [each for each in won if _does_little_else(players[each.loser_id], each)]
    if len(feeders) >= _FEWEST_FEEDERS and _is_ring(ring := trade(feeders)):
        yield ring
        won = list(set(won) - set(feeders))
    yield from filter(_is_pair, (trade([each]) for each in won if each.wins >= _FEWEST_GIVEN))


def _does_little_else(loser: Account, lost: Meetings) -> bool:
    return lost.wins >= _ONE_SIDED * (loser.wins + loser.losses)


def _is_ring(trade: Trade) -> bool:
    signs = max(trade.given_away, trade.same_address)
    return signs >= _FEWEST_FEEDERS or len(trade.losers) >= _FEWEST_FEEDERS_WITHOUT_SIGNS


def _is_pair(trade: Trade) -> bool:
    one_sided = trade.wins >= max(_FEWEST_AT_ONE_ADDRESS, _ONE_SIDED * (trade.wins + trade.losses))
    given = trade.given_away >= max(_FEWEST_GIVEN, trade.wins / 2)
    return trade.lopsided or given or (one_sided and trade.same_address > 0)


def _chance_of(won: Meetings, losses: int) -> float:
    """Of winning at least that many of the pair's matches, by the rating formula."""
    chance = 1 / (1 + 10 ** (-won.lead * sqrt(won.length) / 2000))
    chance, played = min(max(chance, _LOWEST_CHANCE), 1 - 1e-9), won.wins + losses
    return sum(
        exp(
            lgamma(played + 1)
            - lgamma(wins + 1)
            - lgamma(played - wins + 1)
            + wins * log(chance)
            + (played - wins) * log(1 - chance)
        )
        for wins in range(won.wins, played + 1)
    )


def _share_address(first: Account, second: Account) -> bool:
    with suppress(Refusal):  # one of them has no address
        return parse_network(first.last_address or "") == parse_network(second.last_address or "")
    return False
