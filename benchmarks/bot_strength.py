"""Each house bot's PR according to GNU Backgammon 2-ply, from 5-point matches against itself.

python -m benchmarks.bot_strength [--decisions N] [--seed N] [BOT ...]
"""

import argparse
import time

from benchmarks.self_play import Tally, ask_gnubg, play_match
from gammond.engine.sage import Sage
from gammond.engine.skills import ROSTER


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", metavar="BOT", help="default: all")
    parser.add_argument("--decisions", type=int, default=2000, help="at least this many per bot")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sage = Sage()
    print(f"{'bot':<12} {'aim':>5} {'PR':>6} {'decisions':>10} {'matches':>8} {'ms each':>8}")
    for bot in (bot for bot in ROSTER if not options.bots or bot.name in options.bots):
        total, matches, thinking = Tally(), 0, 0.0
        while total.decisions < options.decisions:
            started = time.process_time()
            log = play_match(sage, (bot, bot), length=5, seed=options.seed + matches)
            thinking += time.process_time() - started
            matches += 1
            for tally in ask_gnubg(log):
                total = total.plus(tally)
        print(
            f"{bot.name:<12} {bot.pr:>5} {total.pr:>6.2f} {total.decisions:>10} {matches:>8} "
            f"{1000 * thinking / total.decisions:>8.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
