"""GNU Backgammon reads what we write, and we read what it writes."""

import json
import os
import re
import subprocess
from dataclasses import replace

import pytest

from gammond.formats.fingerprint import fingerprint
from gammond.formats.gnu_ids import match_id, position_id
from gammond.formats.mat import format_mat
from gammond.formats.oldmoves import format_oldmoves
from gammond.formats.reading import read_match_file
from gammond.formats.sgf import format_sgf
from gammond.formats.sheets import Offer, Turn, sheets_of
from gammond.formats.xgid import format_xgid
from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.journal import Entry
from gammond.rules.terms import Terms
from tests.support.programs import require_program
from tests.support.random_matches import Habits, random_match

MATCHES = int(os.environ.get("GNUBG_MATCHES", "20"))
LIVELY = Habits(double=0.06, resign=0.006, redouble=0.5)
PRELUDE = """
import json, os, sys, gnubg

def tell(value):
    sys.stdout.flush()
    os.write(1, b"\\n@@" + json.dumps(value).encode() + b"\\n")

def tell_match():
    gnubg.command("show score")
    games = gnubg.match(analysis=0)["games"]
    tell(sum(action["action"] == "move" for game in games for action in game["game"]))
"""


def run_gnubg(folder, lines):
    """The values that the script told, and everything else that GNU Backgammon printed."""
    script = folder / "script.py"
    script.write_text(PRELUDE + "\n".join(lines))
    done = subprocess.run(
        [require_program("gnubg"), "-t", "-q", "-r", "-p", script],
        input="",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, "HOME": str(folder), "LC_ALL": "C.UTF-8"},
        check=True,
    )
    told = [json.loads(line[2:]) for line in done.stdout.splitlines() if line.startswith("@@")]
    return told, done.stdout


def command(text):
    return f"gnubg.command({text!r})"


def plays(log):
    rows = [row for sheet in sheets_of(log) for row in sheet.rows]
    return sum(isinstance(row, Turn) and row.play is not None for row in rows)


def scores(output):
    """Each score that `tell_match` showed."""
    shown = re.findall(r"is: (\w+) (\d+), \w+ (\d+).*\s+@@", output)
    return [(int(a), int(b)) if first == "alice" else (int(b), int(a)) for first, a, b in shown]


def complaints(output):
    words = ("warning", "unrecognised", "invalid", "illegal", "error", "doesn't", "not a valid")
    return [line for line in output.splitlines() if any(word in line.lower() for word in words)]


def sound_copies(log, write):
    """The formats in which GNU Backgammon saves this match without a mistake of its own."""
    # It reads every .mat match as Crawford, and would save an SGF that breaks its own rule.
    if log.terms.crawford or write is format_sgf:
        yield "sgf"
    # Its .mat export scores an unanswered double as taken, and forgets the Jacoby rule.
    ends_doubled = any(sheet.rows and isinstance(sheet.rows[-1], Offer) for sheet in sheets_of(log))
    if not (ends_doubled or log.terms.jacoby):
        yield "mat"


@pytest.fixture(scope="module")
def logs():
    return [random_match(seed, habits=LIVELY) for seed in range(MATCHES)]


def test_the_sample_covers_every_way_to_score(logs):
    done = {type(entry.action) for log in logs for entry in log.entries}
    assert {actions.Drop, actions.Redouble, actions.AcceptResignation} <= done
    assert any(sheet.crawford for log in logs for sheet in sheets_of(log))
    assert {log.terms.jacoby for log in logs if log.terms.unlimited} == {True, False}


@pytest.mark.parametrize(
    ("write", "load"), [(format_mat, "import mat"), (format_sgf, "load match")]
)
def test_it_imports_our_matches_and_we_import_its_copies(logs, tmp_path, write, load):
    script = []
    for index, log in enumerate(logs):
        (tmp_path / f"{index}").write_text(write(log))
        script += [
            # It takes the Jacoby rule of a .mat file from its own settings.
            command(f"set jacoby {'on' if log.terms.jacoby else 'off'}"),
            command(f"{load} {tmp_path}/{index}"),
            "tell_match()",
            command(f"save match {tmp_path}/{index}.sgf"),
            command(f"export match mat {tmp_path}/{index}.mat"),
        ]

    told, output = run_gnubg(tmp_path, script)

    assert complaints(output) == []
    assert scores(output) == [log.final_state().score for log in logs]
    for index, log in enumerate(logs):
        assert told[index] >= plays(log)  # it makes a forced play that was left unplayed
        for suffix in sound_copies(log, write):
            copy = read_match_file((tmp_path / f"{index}.{suffix}").read_bytes())
            assert copy.warnings == (), (index, suffix)
            assert copy.log.final_state().score == log.final_state().score, (index, suffix)


def forfeits():
    """Long matches that either player gives up, between games and at any stage of one."""
    for seed in range(max(2, MATCHES // 10)):
        log = random_match(seed, Terms(11, crawford=seed % 3 != 2), habits=LIVELY)
        for transition in log.replay():
            match = transition.after
            is_telling = transition.game_result or isinstance(transition.action, actions.Double)
            if not match.outcome and (is_telling or transition.number % 97 == 1):
                forfeit = Entry(actions.Forfeit(transition.number % 2, Ending.CONCEDED))
                yield replace(log, entries=[*log.entries[: transition.number], forfeit])
    yield replace(log, entries=[forfeit])


@pytest.mark.parametrize(
    ("write", "load"), [(format_mat, "import mat"), (format_sgf, "load match")]
)
def test_it_sees_the_true_result_of_a_forfeit(tmp_path, write, load):
    logs, script = list(forfeits()), []
    for index, log in enumerate(logs):
        (tmp_path / f"{index}").write_text(write(log))
        script += [command(f"{load} {tmp_path}/{index}"), "tell_match()"]

    _, output = run_gnubg(tmp_path, script)

    assert complaints(output) == []
    for log, score in zip(logs, scores(output), strict=True):
        match = log.final_state()
        # It scores no game below the cube, so a winner may pass the match length.
        assert tuple(min(points, 11) for points in score) == match.score
        again, warnings = read_match_file(write(log).encode())
        assert (again.final_state().outcome, warnings) == (match.outcome, ())
        assert fingerprint(again) == fingerprint(log)


def test_it_sees_the_true_score_of_a_session_with_its_own_settings(tmp_path):
    played = (
        random_match(seed, Terms(0, auto_doubles=2), habits=Habits(double=0), session_games=1)
        for seed in range(16)
    )
    logs, script = list(played), []
    assert {(True, 2), (False, 2)} <= {
        (bool(s.auto_doubles), s.points) for log in logs for s in sheets_of(log)
    }
    for index, log in enumerate(logs):
        (tmp_path / f"{index}").write_text(format_mat(log))
        script += [command(f"import mat {tmp_path}/{index}"), "tell_match()"]

    _, output = run_gnubg(tmp_path, script)

    assert complaints(output) == []
    assert scores(output) == [log.final_state().score for log in logs]


def test_it_imports_oldmoves(tmp_path):
    logs = [random_match(seed, Terms(5), habits=Habits(resign=0)) for seed in range(3)]
    script = []
    for index, log in enumerate(logs):
        (tmp_path / f"{index}").write_text("\n".join(format_oldmoves(log, 1)) + "\n")
        script += [command(f"import oldmoves {tmp_path}/{index}"), "tell_match()"]
        script += [command(f"save match {tmp_path}/{index}.sgf")]

    told, output = run_gnubg(tmp_path, script)

    assert complaints(output) == []
    assert told == [plays(log) for log in logs]
    assert scores(output) == [log.final_state().score for log in logs]
    for index, log in enumerate(logs):
        copy = read_match_file((tmp_path / f"{index}.sgf").read_bytes())
        assert fingerprint(copy.log) == fingerprint(log)


def test_it_sees_the_same_table_in_our_ids(tmp_path):
    logs = [random_match(1, Terms(7)), random_match(2, Terms(0, jacoby=True))]
    after = [t.after for log in logs for t in log.replay() if isinstance(t.action, actions.Roll)]
    states = after[::7]
    tell = "tell([gnubg.positionid(), gnubg.matchid(), gnubg.cubeinfo(), gnubg.posinfo()['dice']])"
    script = []
    for match in states:
        game = match.game
        script += [
            command(f"set gnubgid {position_id(game.position(game.turn))}:{match_id(match)}"),
            tell,
        ]

    told, _ = run_gnubg(tmp_path, script)

    for match, (position, state, cube, dice) in zip(states, told, strict=True):
        game = match.game
        assert (position, state) == (position_id(game.position(game.turn)), match_id(match))
        assert sorted(dice) == sorted(game.dice)
        assert (cube["move"], cube["cube"]) == (game.turn, game.cube.value)
        assert cube["cubeowner"] == (-1 if game.cube.owner is None else game.cube.owner)
        assert cube["matchto"] == match.terms.length
        assert tuple(cube["score"]) == match.score or match.terms.unlimited
        assert (cube["crawford"], cube["jacoby"]) == (game.crawford, match.terms.jacoby)


def test_it_sees_the_same_table_in_our_xgids(tmp_path):
    log = random_match(3, Terms(7))
    states = [t.after for t in log.replay() if isinstance(t.action, actions.Roll)][::7]
    tell = "tell([gnubg.positionid(), gnubg.cubeinfo()])"
    script = [line for m in states for line in (command(f"set xgid {format_xgid(m)}"), tell)]

    told, _ = run_gnubg(tmp_path, script)

    for match, (position, cube) in zip(states, told, strict=True):
        game, mover = match.game, cube["move"]
        assert position == position_id(game.position(game.turn))
        assert cube["score"][mover] == match.score[game.turn]
        assert cube["cube"] == game.cube.value
        assert (cube["cubeowner"] == mover) == (game.cube.owner == game.turn)
