"""GNU Backgammon must list the same legal plays. GAMMOND_TEST_POSITIONS sets how many to try."""

import json
import os
import random
import subprocess

import pytest

from gammond.rules.plays import legal_plays
from tests.rules.boards import random_turn
from tests.support.programs import require_program

POSITIONS = int(os.environ.get("GAMMOND_TEST_POSITIONS", "300"))

# Runs inside GNU Backgammon, whose boards are (opponent, mover) without the checkers off.
LIST_PLAYS = """
import json
import gnubg

for command in (
    "set player 0 human",
    "set display off",
    "set evaluation chequerplay evaluation plies 0",
    "new game",
    "set turn 1",
):
    gnubg.command(command)
answers = []
for mover, opponent, dice in json.load(open("turns.json")):
    gnubg.command("set board " + gnubg.positionid((opponent[1:], mover[1:])))
    gnubg.command("set dice %d %d" % tuple(dice))
    answers.append([gnubg.parsemove(hint["move"]) for hint in gnubg.hint(5000)["hint"]])
with open("plays.json", "w") as file:
    json.dump(answers, file)
"""


def plays_by_gnubg(turns, folder):
    questions = [(list(mover), list(opponent), dice) for (mover, opponent), dice in turns]
    (folder / "turns.json").write_text(json.dumps(questions))
    (folder / "list_plays.py").write_text(LIST_PLAYS)
    # It exits 0 even if the script fails, but then leaves no answers to read.
    subprocess.run(
        [require_program("gnubg"), "--tty", "--quiet", "--no-rc", "--python", "list_plays.py"],
        cwd=folder,
        env={"HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return json.loads((folder / "plays.json").read_text())


@pytest.mark.timeout(120 + POSITIONS // 5)
def test_legal_plays_agree_with_gnu_backgammon(tmp_path):
    rng = random.Random(1)
    turns = [random_turn(rng) for _ in range(POSITIONS)]
    for (position, dice), plays in zip(turns, plays_by_gnubg(turns, tmp_path), strict=True):
        theirs = {position.after(play) for play in plays or [()]}
        assert set(legal_plays(position, dice)) == theirs, (position, dice, plays)
