"""Matches between house bots, played without a server, and GNU Backgammon's opinion of them."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from gammond.bots.strategy import decide
from gammond.engine.sage import Sage
from gammond.engine.skills import HouseBot
from gammond.formats.sgf import format_sgf
from gammond.rules import actions
from gammond.rules.journal import Entry, MatchLog
from gammond.rules.match import Match, apply
from gammond.rules.performance import performance_rating
from gammond.rules.terms import Terms

_GNUBG_SCRIPT = """
import json
for command in [
    "set threads 1",
    "set analysis chequerplay evaluation plies 2",
    "set analysis cubedecision evaluation plies 2",
    "load match match.sgf",
    "analyse match",
]:
    gnubg.command(command)
match = gnubg.match(statistics=1)
with open("verdict.json", "w") as verdict:
    json.dump({match["match-info"][side]["name"]: match["stats"][side] for side in "XO"}, verdict)
"""


class Tally(NamedTuple):
    """Normalised equity lost, and the decisions it was lost in."""

    loss: float = 0.0
    decisions: int = 0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.loss + other.loss, self.decisions + other.decisions)

    @property
    def pr(self) -> float:
        return performance_rating(self.loss, self.decisions) or 0.0


def play_match(sage: Sage, bots: tuple[HouseBot, HouseBot], length: int, seed: int) -> MatchLog:
    random, terms = Random(seed), Terms(length)
    match, entries = Match.start(terms), []
    while match.outcome is None:
        dice = random.randint(1, 6), random.randint(1, 6)
        action: actions.Action
        if match.game_in_play is None:
            action = actions.StartGame()
        elif (seat := match.game_in_play.awaited) is None:
            action = actions.OpeningRoll(dice)
        else:
            choice = decide(sage, match, seat, bots[seat].skill, random.getrandbits(64))
            action = choice or actions.Roll(seat, dice)
        match = apply(match, action)
        entries.append(Entry(action))
    return MatchLog((f"{bots[0].name}_0", f"{bots[1].name}_1"), terms, entries)


def ask_gnubg(log: MatchLog) -> list[Tally]:
    """By seat, at 2-ply: all errors, over unforced plays and close or actual cube decisions."""
    gnubg = shutil.which("gnubg", path=f"{os.environ['PATH']}:/usr/games")
    if gnubg is None:
        raise SystemExit("This benchmark needs GNU Backgammon (gnubg).")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "match.sgf").write_text(format_sgf(log))
        Path(folder, "script.py").write_text(_GNUBG_SCRIPT)
        command = [gnubg, "-t", "-q", "-r", "-p", "script.py"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, input=b"")
        verdict = json.loads(Path(folder, "verdict.json").read_text())
    return [_tally(**verdict[name]) for name in log.players]


def _tally(moves: dict[str, Any], cube: dict[str, Any], **_: object) -> Tally:
    # The cube's own "error-skill" is a rate, unlike that of the moves, so its parts are added up.
    cube_loss = sum(cube[key] for key in cube if key.startswith("err-") and key.endswith("-skill"))
    return Tally(moves["error-skill"] + cube_loss, moves["unforced-moves"] + cube["close-cube"])
