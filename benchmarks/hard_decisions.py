"""How players of several strengths do on hard decisions: what benchmarks/fair_play.py models.

python -m benchmarks.hard_decisions [--matches N]

Bots play 5-point matches against themselves, and the server's own analysis judges them.
"""

import argparse
from statistics import fmean, pstdev

from benchmarks.self_play import play_match
from gammond.engine.difficulty import is_hard
from gammond.engine.review import judge_turn, list_turns
from gammond.engine.sage import Sage
from gammond.engine.skills import ROSTER, Skill
from gammond.rules.performance import performance_rating

_MASTER = ROSTER[2]._replace(name="Master", skill=Skill(blur=0.018))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2, help="for each bot")
    matches, sage = parser.parse_args().matches, Sage()
    print("bot          decisions  hard     PR  hard PR  errors  mean error  deviation")
    for bot in (_MASTER, ROSTER[1], ROSTER[3]):
        logs = (play_match(sage, (bot, bot), length=5, seed=seed) for seed in range(matches))
        turns = (turn for log in logs for turn in list_turns(sage, log))
        counted = [each for turn in turns for each in judge_turn(sage, turn) if each.counted]
        hard = [each.loss for each in counted if is_hard(each)]
        errors = [loss for loss in hard if loss] or [0.0]
        pr = performance_rating(sum(each.loss for each in counted), len(counted))
        print(
            f"{bot.name:<12} {len(counted):>9} {len(hard):>5} {pr:>6.2f} "
            f"{performance_rating(sum(hard), len(hard)):>8.2f} {len(errors):>7} "
            f"{fmean(errors):>11.4f} {pstdev(errors):>10.4f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
