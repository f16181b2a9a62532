"""Variants in match files: ours, GNU Backgammon's and DailyGammon's."""

import pytest

from gammond.formats.diagram import draw_svg
from gammond.formats.fingerprint import fingerprint
from gammond.formats.reading import read_match_file
from gammond.formats.sheets import NotExportable
from gammond.formats.writing import Format, write_match
from gammond.rules.terms import Terms
from gammond.rules.variants.names import Variant
from tests.formats.test_gnubg import command, complaints, run_gnubg, scores
from tests.support.random_matches import Habits, random_match

START = "Illegal play (1;0;1;0;1;a;b;0;0;0;1;0;0;-2;-2;0;0;0;4;0;3;0;0;0;-4;4;0;0;0;-3;0;-4;0;0;0;2;2;0;6;4;)"  # noqa: E501


@pytest.mark.parametrize("variant", [Variant.TAVLI, Variant.NARDY, Variant.ACEY_DEUCEY])
def test_only_the_json_record_holds_the_other_games(variant):
    log = random_match(1, Terms(5, cube=False, variant=variant), stop_after=400)
    copy = read_match_file(write_match(log, Format.JSON, positions=True)).log
    assert (copy.terms, list(copy.entries)) == (log.terms, log.entries)
    assert fingerprint(copy) == fingerprint(log)
    for to in (Format.MAT, Format.SGF):
        with pytest.raises(NotExportable, match="JSON"):
            write_match(log, to)
    with pytest.raises(NotExportable, match="diagram"):
        draw_svg(log.final_state())


@pytest.mark.parametrize("variant", [Variant.NACKGAMMON, Variant.HYPERGAMMON])
def test_gnu_backgammon_opens_our_files_and_we_read_its(variant, tmp_path):
    script, logs = [], []
    for to, load in ((Format.MAT, "import mat"), (Format.SGF, "load match")) * 2:
        name = tmp_path / str(len(logs))
        logs.append(random_match(len(logs), Terms(3, variant=variant), habits=Habits(resign=0)))
        name.write_bytes(write_match(logs[-1], to))
        script += [
            command(f"{load} {name}"),
            "tell_match()",
            command(f"save match {name}.sgf"),
            command(f"export match mat {name}.mat"),
        ]

    _, output = run_gnubg(tmp_path, script)

    assert complaints(output) == []
    assert scores(output) == [log.final_state().score for log in logs]
    for index, log in enumerate(logs):
        for suffix in ("", ".sgf", ".mat"):
            copy = read_match_file((tmp_path / f"{index}{suffix}").read_bytes()).log
            assert (copy.terms.variant, fingerprint(copy)) == (variant, fingerprint(log))


@pytest.mark.parametrize(
    ("rows", "starter"),
    [
        (f"  1) {'':31} 12: {START}\n  2) {'64: 24/18 18/14':31} 43: 24/20 23/20\n", 0),
        (f"  1) 12: {START} 64: 24/18 18/14\n  2) 43: 24/20 23/20\n", 1),
    ],
)
def test_dailygammons_untagged_nackgammon(rows, starter):
    log = read_match_file(f" 1 point match\n\n Game 1\n {'a : 0':35} b : 0\n{rows}".encode()).log
    game = log.final_state().game
    assert log.terms.variant is Variant.NACKGAMMON
    assert (game.sides[starter][14], game.sides[1 - starter][20]) == (1, 2)
