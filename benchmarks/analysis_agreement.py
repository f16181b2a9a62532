"""Our PRs and CPU time beside GNU Backgammon 2-ply's, on matches between every pair of house bots.

python -m benchmarks.analysis_agreement [--length N] [--seed N]

CPU time includes starting each program anew for every match.
"""

import argparse
import asyncio
import os
from itertools import combinations_with_replacement
from statistics import fmean

from benchmarks.self_play import ask_gnubg, play_match
from gammond.engine.analysis import analyse_match
from gammond.engine.pool import EnginePool
from gammond.engine.report import Analysis
from gammond.engine.sage import Sage
from gammond.engine.skills import ROSTER
from gammond.rules.journal import MatchLog


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    return sum(os.times()[:4])


async def analyse(log: MatchLog) -> Analysis:
    async with EnginePool(1) as pool:
        return await analyse_match(pool, log, lambda *_: None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=int, default=5)
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    sage, differences, our_seconds, their_seconds = Sage(), [], 0.0, 0.0
    print(f"{'player':<14} {'our PR':>7} {'gnubg':>7} {'decisions':>10} {'gnubg':>6}")
    for seed, bots in enumerate(combinations_with_replacement(ROSTER, 2), options.seed):
        log = play_match(sage, bots, options.length, seed)
        started = cpu_seconds()
        analysis = asyncio.run(analyse(log))
        between = cpu_seconds()
        tallies = ask_gnubg(log)
        our_seconds += between - started
        their_seconds += cpu_seconds() - between
        for player, theirs in zip(analysis.players, tallies, strict=True):
            ours = player.overall.pr or 0.0
            differences.append(abs(ours - theirs.pr))
            print(
                f"{player.name:<14} {ours:>7.2f} {theirs.pr:>7.2f} "
                f"{player.overall.decisions:>10} {theirs.decisions:>6}",
                flush=True,
            )
    print(f"PR difference: mean {fmean(differences):.2f}, largest {max(differences):.2f}")
    print(f"CPU time: ours {our_seconds:.0f} s, gnubg {their_seconds:.0f} s")


if __name__ == "__main__":
    main()
