"""What the dearest rolls of each variant cost the event loop: fifteen blots, and a small doublet.

python -m benchmarks.variant_search
"""

import time
from collections.abc import Iterator
from itertools import pairwise

from gammond.formats.notation import format_turn
from gammond.rules.position import side_of
from gammond.rules.turn import Turn
from gammond.rules.variants.layout import Layout
from gammond.rules.variants.names import Variant
from gammond.rules.variants.rulesets import RULESETS

SPREAD = side_of(dict.fromkeys((24, 23, 21, 20, 18, 17, 15, 14, 12, 11, 9, 8, 7, 6, 4), 1))
TRIES = 5


def dearest_turns(variant: Variant) -> Iterator[Turn]:
    rules = RULESETS[variant]
    opponent = {1: 15} if rules.same_direction else {24: 13, 22: 1, 20: 1}
    for die in (1, 2):
        # The count borne off differs from try to try, so that no answer is remembered.
        for off in range(TRIES):
            other = bytes([off]) + side_of(opponent)[1:]
            yield Turn(rules, Layout(SPREAD, other), (die, die))


def milliseconds(turn: Turn) -> list[float]:
    times = [time.process_time()]
    plays = turn.plays()
    times.append(time.process_time())
    turn.step_graph()
    times.append(time.process_time())
    for play in plays:
        format_turn(turn, play)
    times.append(time.process_time())
    return [1000 * (end - start) for start, end in pairwise(times)]


def main() -> None:
    print(f"{'ms of CPU':<12} {'roll':>6} {'steps':>6} {'plays':>6}")
    for variant, rules in RULESETS.items():
        if variant is Variant.STANDARD or not rules.moves_as_standard:
            costs = [milliseconds(turn) for turn in dearest_turns(variant)]
            worst = (max(min(row[:TRIES]), min(row[TRIES:])) for row in zip(*costs, strict=True))
            print(f"{variant:<12}", *(f"{each:6.0f}" for each in worst))


if __name__ == "__main__":
    main()
