import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from gammond.formats.reading import read_match_file
from gammond.formats.record import MatchRecord
from gammond.formats.verify import verify_record
from gammond.rules import actions, dice
from gammond.rules.actions import Ending
from gammond.rules.terms import Terms
from tests.support.match_files import MAT
from tests.support.random_matches import Habits, random_match

DOC = (Path(__file__).parents[2] / "docs" / "dice.md").read_text(encoding="utf-8")
LOG = random_match(5, Terms(0), habits=Habits(nonce=0.6, resign=0.05), session_games=2)
NONCE = next(e.action.nonce for e in LOG.entries if isinstance(e.action, actions.AddNonce))


def record_of(log):
    return json.loads(MatchRecord.of(log).model_dump_json())


def verify(record, **noted):
    return verify_record(MatchRecord.model_validate(record), **noted)


def of_type(game, kind):
    return [action for action in game["actions"] if action["type"] == kind]


def alter_a_listed_roll(game):
    game["dice"]["rolls"][3]["dice"][0] = game["dice"]["rolls"][3]["dice"][0] % 6 + 1


def reverse_a_roll_everywhere(game):
    index, roll = next(
        (i, r) for i, r in enumerate(of_type(game, "roll")) if len(set(r["dice"])) == 2
    )
    game["dice"]["rolls"][index + len(of_type(game, "opening_roll"))]["dice"].reverse()
    roll["dice"].reverse()
    of_type(game, "move")[index + 1]["dice"].reverse()


def swap_the_seed_and_its_commitment(game):
    game["dice"]["seed"] = "00" * 32
    game["dice"]["commitment"] = game["actions"][0]["commitment"] = dice.commitment(bytes(32))


def give_a_nonce_late(game):
    nonce = of_type(game, "nonce")[0]
    game["actions"].remove(nonce)
    game["actions"].insert(-2, nonce)


def disown_the_commitment(game):
    game["dice"].update(commitment=None, seed=None)
    game["actions"][0]["commitment"] = ""


TAMPERINGS = {
    "was played": alter_a_listed_roll,
    "seed and nonces give": reverse_a_roll_everywhere,
    "roll 0 is|roll 1 is": swap_the_seed_and_its_commitment,
    "one nonce a game": give_a_nonce_late,
    "seed is missing": disown_the_commitment,
    "has ended, but": lambda game: game["dice"].update(seed=None),
    "does not match the commitment": lambda game: game["dice"].update(seed="ab" * 32),
    "not the one that the game started with": lambda game: game["dice"].update(
        commitment="ab" * 32
    ),
    "it lists": lambda game: game["dice"]["rolls"].pop(),
    "other nonces": lambda game: game["dice"]["rolls"][-1].update(nonces=["x", "y"]),
    "lists other nonces": lambda game: of_type(game, "nonce")[0].update(nonce="x"),
    "shows other dice": lambda game: of_type(game, "move")[0].update(dice=[1, 1]),
    "its result does not follow": lambda game: game["result"].update(winner="eve"),
    "games are not those": lambda game: game.update(number=9),
}


def test_an_honest_record_passes():
    record = record_of(LOG)
    verification = verify(
        record, commitments=[dice.commitment(LOG.seeds[2]).upper()], nonces=[NONCE]
    )

    assert verification.passed
    assert verification.checked == {g["number"]: len(g["dice"]["rolls"]) for g in record["games"]}


@pytest.mark.parametrize("problem", TAMPERINGS)
def test_any_alteration_fails(problem):
    record = record_of(LOG)
    TAMPERINGS[problem](record["games"][0])

    verification = verify(record)

    assert not verification.passed
    assert re.search(problem, " ".join(verification.problems))


def test_an_altered_score_fails():
    assert "score" in verify({**record_of(LOG), "score": [90, 0]}).problems[0]


def test_a_seed_used_twice_fails():
    game = random_match(5, Terms(0), session_games=1)
    twice = replace(game, entries=[*game.entries] * 2, seeds={1: game.seeds[1], 2: game.seeds[1]})

    assert "share a seed" in verify(record_of(twice)).problems[0]


@pytest.mark.parametrize("noted", [{"commitments": ["ab" * 32]}, {"nonces": ["ignored"]}])
def test_what_a_player_noted_must_be_in_the_record(noted):
    assert "No game has" in verify(record_of(LOG), **noted).problems[0]


def test_a_game_in_play_is_named_and_does_not_vouch_for_its_commitment():
    record = record_of(replace(LOG, entries=LOG.entries[:-1]))

    assert verify(record).passed
    assert verify(record).unchecked == {2: "its seed is secret until it ends"}
    assert not verify(record, commitments=[dice.commitment(LOG.seeds[2])]).passed


@pytest.mark.parametrize(
    "log",
    [
        read_match_file(MAT.encode()).log,
        random_match(5, Terms(1), stop_after=0),
        random_match(5, Terms(1), stop_after=6),
        random_match(5, Terms(1), stop_after=1, forfeit=Ending.TIMEOUT),
    ],
    ids=["imported", "not started", "in play", "forfeited before a roll"],
)
def test_a_record_with_nothing_to_check_does_not_pass(log):
    verification = verify(record_of(log))

    assert (verification.passed, verification.problems) == (False, [])


class TestTheManual:
    checker = re.search(r"```python\n(.*?)```", DOC, re.DOTALL)[1]

    def run_checker(self, record):
        command = [sys.executable, "-I", "-c", self.checker]
        return subprocess.run(command, input=json.dumps(record), text=True, capture_output=True)

    def test_its_ten_line_checker_accepts_an_honest_record(self):
        done = self.run_checker(record_of(LOG))

        assert len(self.checker.splitlines()) <= 10
        assert (done.returncode, done.stdout.count("ok")) == (0, 2)

    @pytest.mark.parametrize(
        "problem", ["was played", "does not match the commitment", "other nonces"]
    )
    def test_its_checker_rejects_an_altered_one(self, problem):
        record = record_of(LOG)
        TAMPERINGS[problem](record["games"][0])

        assert "AssertionError" in self.run_checker(record).stderr

    def test_its_vector_is_what_the_server_rolls(self):
        seed, commitment = re.findall(r"\b[0-9a-f]{64}\b", DOC)
        rows = re.findall(r"\| `(\d+):(\w*):(\w*)` \|.*\| (\d) (\d) \|", DOC)

        assert dice.commitment(bytes.fromhex(seed)) == commitment
        assert len(rows) == 5
        for index, first, second, *faces in rows:
            assert dice.roll(bytes.fromhex(seed), int(index), (first, second)) == tuple(
                map(int, faces)
            )
