"""The analysis board beside GNU Backgammon: quick answers, deep answers and rollouts.

python -m benchmarks.positions MATCH_FILE... [--positions N] [--rollouts N] [--cpu-seconds N]

Positions are drawn at random from the files' unforced plays and from their doubles. Deep answers
are judged until the count or the CPU limit is reached. Times leave out starting either program.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean, median
from time import process_time
from typing import Any

from gammond.engine import rollout
from gammond.engine.positions import (
    Effort,
    PositionAnalysis,
    ProperAction,
    analyse_position,
    situation_of,
)
from gammond.engine.sage import Sage
from gammond.formats.gnu_ids import match_id, position_id
from gammond.formats.notation import parse_play
from gammond.formats.reading import read_match_file
from gammond.rules import actions
from gammond.rules.game import Game
from gammond.rules.match import Match, apply
from gammond.rules.plays import legal_plays

_AT_ONCE = 20
_TRIALS = 216
_SETTINGS = [
    "set threads 1",
    "set automatic game off",
    "set player 0 human",
    "set player 1 human",
    "set output mwc off",
    "set evaluation chequerplay evaluation plies 3",
    "set rollout chequerplay plies 0",
    "set rollout cubedecision plies 0",
    "set rollout truncation enable on",
    f"set rollout truncation plies {rollout.TRUNCATED_TURNS}",
    "set rollout truncation chequerplay plies 0",
    "set rollout truncation cubedecision plies 0",
    f"set rollout trials {_TRIALS}",
    "set rollout seed 1",
    "new match 7",
]
_SCRIPT = """
import json
settings, questions = json.load(open("questions.json"))
for command in settings:
    gnubg.command(command)
answers = []
for kind, position, match in questions:
    gnubg.command("set matchid " + match)
    gnubg.command("set board " + position)
    if kind == "plays":
        answers.append([(h["move"], h["equity"], h["context"]["plies"])
                        for h in gnubg.hint(20)["hint"]])
    else:
        context = dict(gnubg.evalcontext(), plies=3, cubeful=1)
        answers.append(gnubg.cfevaluate(gnubg.board(), gnubg.cubeinfo(), context)[:4])
json.dump(answers, open("answers.json", "w"))
"""
_ROLLED_OUT = re.compile(r"CL +[-+]?[0-9.]+ +CF +([-+]?[0-9.]+)\s+\[.*CF +([0-9.]+)\]")


def run_gnubg(*arguments: str, typed: list[str], folder: str | None = None) -> tuple[str, float]:
    """What it printed, and its CPU time."""
    gnubg = shutil.which("gnubg", path=f"{os.environ['PATH']}:/usr/games")
    if gnubg is None:
        raise SystemExit("This benchmark needs GNU Backgammon (gnubg).")
    command, lines = [gnubg, "-t", "-q", "-r", *arguments], "".join(f"{line}\n" for line in typed)
    started = sum(os.times()[2:4])
    printed = subprocess.check_output(command, cwd=folder, input=lines, text=True, timeout=900)
    return printed, sum(os.times()[2:4]) - started


def ask_gnubg(questions: list[tuple[str, Match]]) -> list[Any]:
    ids = [(kind, position_id(situation_of(m).position), match_id(m)) for kind, m in questions]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "questions.json").write_text(json.dumps([_SETTINGS, ids]))
        Path(folder, "script.py").write_text(_SCRIPT)
        run_gnubg("-p", "script.py", typed=[], folder=folder)
        return list(json.loads(Path(folder, "answers.json").read_text()))


def roll_out_in_gnubg(match: Match) -> tuple[float, float, float]:
    """The equity with no double, its standard error, and the CPU time of the rollout alone."""
    board = position_id(situation_of(match).position)
    set_up = [*_SETTINGS, f"set matchid {match_id(match)}", f"set board {board}", "hint"]
    printed, spent = run_gnubg(
        typed=[*set_up, "cmark cube set rollout", "analyse rollout cube", "hint"]
    )
    equity, error = map(float, _ROLLED_OUT.findall(printed)[0])
    return equity, error, spent - run_gnubg(typed=set_up)[1]


def game_of(match: Match) -> Game:
    assert match.game is not None
    return match.game


def decisions_in(file: Path) -> Iterator[Match]:
    for transition in read_match_file(file.read_bytes()).log.replay():
        match, game = transition.before, transition.before.game
        if isinstance(transition.action, actions.Double):
            yield match
        elif isinstance(transition.action, actions.Move) and game and game.dice:
            yield from [match] * (len(legal_plays(game.position(game.turn), game.dice)) > 1)


def timed(sage: Sage, match: Match, effort: Effort) -> tuple[PositionAnalysis, float]:
    started = process_time()
    analysis = analyse_position(sage, match, effort)
    analysis.model_dump_json()
    return analysis, process_time() - started


def play_loss(match: Match, ours: PositionAnalysis, hints: list[Any]) -> float:
    game = game_of(match)
    assert ours.plays
    assert game.dice
    position, (_, best, best_plies) = game.position(game.turn), hints[0]
    for notation, equity, plies in hints:
        play = parse_play(notation, position, game.dice)
        if position.after(play) == position.after(ours.plays[0].steps) and plies == best_plies:
            return float(best - equity)
    # Its filter dropped our play before the third ply, so both are valued afresh.
    plays = parse_play(hints[0][0], position, game.dice), ours.plays[0].steps
    replies = ask_gnubg([("cube", apply(match, actions.Move(game.turn, p))) for p in plays])
    return max(0.0, float(replies[1][0] - replies[0][0]))


def cube_loss(ours: PositionAnalysis, equities: list[float]) -> float:
    """The doubler's error and the taker's together."""
    assert ours.cube
    _, kept, taken, passed = equities
    doubles = ours.cube.action in (ProperAction.DOUBLE_TAKE, ProperAction.DOUBLE_PASS)
    takes = ours.cube.action in (ProperAction.DOUBLE_TAKE, ProperAction.NO_DOUBLE)
    doubled = min(taken, passed)
    wrong_double = max(kept, doubled) - (doubled if doubles else kept)
    return wrong_double + (taken if takes else passed) - doubled


def report_times(label: str, seconds: list[float]) -> None:
    figures = median(seconds), sorted(seconds)[len(seconds) * 95 // 100], max(seconds)
    print(label, "median {:.0f}, 95% {:.0f}, most {:.0f} ms".format(*(1000 * f for f in figures)))


def compare_deep(sage: Sage, sample: list[Match], cpu_seconds: float) -> None:
    losses: list[float] = []
    seconds = []
    while (part := sample[len(losses) :][:_AT_ONCE]) and sum(os.times()[:4]) < cpu_seconds:
        answers = ask_gnubg([("plays" if game_of(m).dice else "cube", m) for m in part])
        for match, theirs in zip(part, answers, strict=True):
            ours, spent = timed(sage, match, Effort.DEEP)
            seconds.append(spent)
            losses.append(cube_loss(ours, theirs) if ours.cube else play_loss(match, ours, theirs))
        print(f"  {len(losses)} judged, mean loss {fmean(losses):.4f}", flush=True)
    if losses:
        report_times("Deep answer:", seconds)
        cubes = sum(not game_of(match).dice for match in sample[: len(losses)])
        print(
            f"Loss by gnubg 3-ply over {len(losses)} decisions ({cubes} of the cube): mean "
            f"{fmean(losses):.4f}, most {max(losses):.3f}, {sum(x > 0 for x in losses)} differ"
        )


def compare_rollouts(sage: Sage, sample: list[Match]) -> None:
    """The cube decision of each position, for which both programs play every game twice over."""
    rows = []
    turns, rounds = rollout.TRUNCATED_TURNS, range(1, _TRIALS // rollout.GAMES_A_ROUND + 1)
    rollout.play_round(sage, situation_of(sample[0]), turns, 0)  # loads it
    for decision in sample:
        match = decision._replace(game=game_of(decision)._replace(dice=None))
        started = process_time()
        tally = [rollout.play_round(sage, situation_of(match), turns, number) for number in rounds]
        spent, (ours, _) = process_time() - started, rollout.estimate_cube(tally)
        equity, error, theirs = roll_out_in_gnubg(match)
        rows.append((spent, theirs, abs(ours.equity - equity), ours.margin, 1.96 * error))
        print(f"  ours {ours.equity:+.3f} in {spent:.1f} s, gnubg {equity:+.3f} in {theirs:.1f} s")
    print(
        "Rollout of {} trials, means: ours {:.2f} s, gnubg {:.2f} s; no-double equities differ by "
        "{:.3f}; 95% margins {:.3f} and {:.3f}".format(
            _TRIALS, *map(fmean, zip(*rows, strict=True))
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--positions", type=int, default=200)
    parser.add_argument("--rollouts", type=int, default=6)
    parser.add_argument("--cpu-seconds", type=float, default=3600)
    options = parser.parse_args()
    sample = [match for file in options.files for match in decisions_in(file)]
    Random(1).shuffle(sample)
    sage, sample = Sage(), sample[: options.positions]
    timed(sage, sample[0], Effort.QUICK)
    report_times(f"Quick answer, {len(sample)}:", [timed(sage, m, Effort.QUICK)[1] for m in sample])
    contested = [
        m for m in sample if (s := situation_of(m)).has_live_cube and s.position.has_contact()
    ]
    if options.rollouts:
        compare_rollouts(sage, contested[: options.rollouts])
    compare_deep(sage, sample, options.cpu_seconds)


if __name__ == "__main__":
    main()
