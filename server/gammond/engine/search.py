"""Plays, cube actions and rolls, valued by looking ahead. Depth 0 is the network's first glance."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations_with_replacement
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from gammond.engine.situation import (
    Chances,
    CubeAction,
    CubeEquities,
    Evaluation,
    RankedPlay,
    Situation,
)
from gammond.rules.game import redouble_fault
from gammond.rules.match import Match
from gammond.rules.plays import legal_plays
from gammond.rules.position import OFF, Dice, Play, Position, pips

if TYPE_CHECKING:
    from gammond.engine.sage import Sage

ROLLS: tuple[Dice, ...] = tuple(
    (high, low) for low, high in combinations_with_replacement(range(1, 7), 2)
)
_WAYS = tuple(1 if high == low else 2 for high, low in ROLLS)


class Filter(NamedTuple):
    """Which plays deserve a deeper look: the best few, if they are close to the best."""

    plays: int
    window: float


def rank_plays(
    sage: Sage,
    situation: Situation,
    dice: Dice,
    filters: Sequence[Filter] = (),
    keep: Position | None = None,
) -> list[RankedPlay]:
    """Every legal play, best first. Each filter sends its survivors one roll deeper.

    The play that leads to `keep` always survives. Deeper plays rank above shallower ones.
    """
    plays = legal_plays(situation.position, dice)
    ranked = _best_first(_valued(sage, situation, plays, depth=0))
    for play_filter in filters:
        ranked = deepen(sage, situation, ranked, play_filter, keep)
    return ranked


def deepen(
    sage: Sage,
    situation: Situation,
    ranked: list[RankedPlay],
    play_filter: Filter,
    keep: Position | None = None,
) -> list[RankedPlay]:
    """`ranked` with its contenders valued one roll deeper, unless one stands alone."""
    best = ranked[0]
    contenders = {
        play.after: play.play
        for rank, play in enumerate(ranked)
        if play.after == keep
        or (
            rank < play_filter.plays
            and play.depth == best.depth
            and best.equity - play.equity <= play_filter.window
        )
    }
    if len(contenders) == 1:
        return ranked
    others = [play for play in ranked if play.after not in contenders]
    return _best_first([*_valued(sage, situation, contenders, best.depth + 1), *others])


def rank_by_equity(
    sage: Sage,
    situation: Situation,
    dice: Dice,
    filters: Sequence[Filter],
    keep: Position | None = None,
) -> list[RankedPlay]:
    """As `rank_plays`, but in order of equity alone. The best, and `keep`, have the full depth."""
    ranked, depth = rank_plays(sage, situation, dice, filters, keep), len(filters)
    while True:
        ranked.sort(key=lambda play: -round(play.equity, 5))
        owed = [play for play in ranked if play is ranked[0] or play.after == keep]
        shallow = {play.after: play.play for play in owed if play.depth < depth}
        if not shallow:
            return ranked
        others = [play for play in ranked if play.after not in shallow]
        ranked = [*_valued(sage, situation, shallow, depth), *others]


def best_plays(sage: Sage, situation: Situation) -> dict[Dice, RankedPlay]:
    """The best play of each of the 21 rolls, at depth 0."""
    best = {}
    for dice in ROLLS:
        plays = _valued(sage, situation, legal_plays(situation.position, dice), depth=0)
        best[dice] = max(plays, key=lambda play: (play.equity, play.chances.points))
    return best


def over_all_rolls(values: Iterable[float]) -> float:
    """The mean of one value for each of `ROLLS`."""
    return fmean(list(values), _WAYS)


def cube_equities(
    sage: Sage, situation: Situation, depth: int, plays: dict[Dice, RankedPlay] | None = None
) -> CubeEquities:
    """The mover's cube decision at depth 1 or 2. Pass `best_plays` if they are at hand."""
    outcomes = list((plays or best_plays(sage, situation)).values())
    if depth > 1:
        outcomes = [
            _valued(sage, situation, {play.after: play.play}, depth - 1)[0] for play in outcomes
        ]
    chances = zip(*(play.chances for play in outcomes), strict=True)
    return CubeEquities(
        no_double=over_all_rolls(play.equity for play in outcomes),
        taken=after_take(sage, situation, depth).equity,
        chances=Chances(*map(over_all_rolls, chances)),
        beavers=situation.beavers,
    )


def after_take(sage: Sage, situation: Situation, depth: int) -> Evaluation:
    """The mover's prospects once a double is taken, in units of the cube before it."""
    doubled = situation.doubled()
    equity, chances = sage.evaluate(doubled, depth)
    return Evaluation(sage.rescale(equity, doubled, situation), chances)


def cube_answers(sage: Sage, match: Match, depth: int) -> tuple[dict[CubeAction, float], Chances]:
    """The equity of each answer to the double on offer, and the answerer's chances."""
    game = match.game_in_play
    assert game is not None
    assert game.offer is not None
    taken = after_take(sage, Situation.of(match, game.turn), depth)
    equity, chances = taken.flipped() if game.offer.by == game.turn else taken
    answers = {CubeAction.TAKE: equity, CubeAction.DROP: -1.0}
    if redouble_fault(game._replace(resignation=None), match.terms, 1 - game.offer.by) is None:
        answers[CubeAction.REDOUBLE] = 2 * min(equity, 1.0)
    return answers, chances


def _valued(
    sage: Sage, situation: Situation, plays: Mapping[Position, Play], depth: int
) -> list[RankedPlay]:
    _, *stakes = situation.flipped()
    valued = []
    for after, play in plays.items():
        reply = Situation._make((after.flipped(), *stakes))
        equity, chances = sage.evaluate(reply, depth, origin=situation.position)
        valued.append(RankedPlay(play, after, -equity, chances.flipped(), depth))
    return valued


def _best_first(plays: Iterable[RankedPlay]) -> list[RankedPlay]:
    # Equities tie when every play is followed by a double and a drop, or the game is decided.
    return sorted(
        plays,
        key=lambda play: (
            -play.depth,
            -round(play.equity, 5),
            -round(play.chances.points, 5),
            -play.after.mover[OFF],
            pips(play.after.mover),
        ),
    )
