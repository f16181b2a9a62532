"""Which decisions are hard, and how a player did on them."""

from collections.abc import Mapping, Sequence

from gammond.engine.report import Decision
from gammond.model.fair_play import Sample
from gammond.rules.terms import Seat

_SLIGHTEST, _PLAINEST = 0.01, 0.12
_OPTIONS_WEIGHED = 5  # a sixth is listed only if it was chosen, which must not decide this
_LONGEST_THOUGHT_MS = 120_000  # beyond that, the player was probably away


def is_hard(decision: Decision) -> bool:
    """Whether it has a wrong answer that is close enough to tempt."""
    losses = (option.loss for option in decision.options[:_OPTIONS_WEIGHED])
    return decision.counted and any(_SLIGHTEST <= loss <= _PLAINEST for loss in losses)


def sample_of(decisions: Sequence[Decision], seat: Seat, thought_ms: Mapping[int, int]) -> Sample:
    """From all the decisions of a match. `thought_ms` has the timed ones, by number."""
    own = [each for each in decisions if each.seat == seat]
    losses = [each.loss for each in own if is_hard(each)]
    times: dict[bool, list[int]] = {True: [], False: []}
    for each in own:
        if each.counted and each.number in thought_ms:
            times[is_hard(each)].append(min(thought_ms[each.number], _LONGEST_THOUGHT_MS))
    return Sample(
        hard=len(losses),
        loss=sum(losses),
        squared_loss=sum(loss**2 for loss in losses),
        hard_timed=len(times[True]),
        hard_ms=sum(times[True]),
        easy_timed=len(times[False]),
        easy_ms=sum(times[False]),
        last_chance=own[-1].chances.win if own and own[-1].game == decisions[-1].game else None,
    )
