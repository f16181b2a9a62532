from dataclasses import replace
from itertools import takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gammond.formats.fingerprint import fingerprint
from gammond.formats.mat import format_mat
from gammond.formats.oldmoves import format_oldmoves
from gammond.formats.reading import read_match_file
from gammond.formats.record import MatchRecord
from gammond.formats.sgf import format_sgf
from gammond.formats.sheets import sheets_of
from gammond.rules import actions
from gammond.rules.actions import Ending
from gammond.rules.journal import Entry
from gammond.rules.terms import Terms
from tests.support.match_files import MAT, OLDMOVES, SGF, changed
from tests.support.random_matches import PLAIN, Habits, random_match, random_terms

SHORT = read_match_file(MAT.encode()).log


def reread(text):
    log, warnings = read_match_file(text.encode())
    assert warnings == ()
    return log


def test_each_format_is_written_exactly():
    assert format_mat(SHORT) == MAT
    assert format_sgf(SHORT) == SGF
    assert format_oldmoves(SHORT, 1) == OLDMOVES.splitlines()


def test_oldmoves_can_give_only_the_last_game():
    assert format_oldmoves(SHORT, 1, last_only=True) == OLDMOVES.split("\n\n")[-1].splitlines()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    habits=st.sampled_from([Habits(), Habits(double=0.3, redouble=0.5, resign=0.08)]),
    stop_after=st.none() | st.integers(0, 200),
    forfeit=st.sampled_from([None, Ending.TIMEOUT, Ending.ABANDONED, Ending.VOID]),
)
def test_export_then_import_gives_the_same_match(seed, habits, stop_after, forfeit):
    terms = random_terms(seed, auto_doubles=True)
    log = random_match(seed, terms, habits=habits, stop_after=stop_after, forfeit=forfeit)
    match = log.final_state()

    assert reread(MatchRecord.of(log).model_dump_json()) == log
    for write in (format_mat, format_sgf):
        again = reread(write(log))
        assert again.players == log.players
        assert again.final_state().score == match.score
        assert fingerprint(again) == fingerprint(log)
        assert (again.terms.length, again.terms.jacoby) == (terms.length, terms.jacoby)
        if terms.length and forfeit in (Ending.TIMEOUT, Ending.ABANDONED):
            assert again.final_state().outcome.winner == match.outcome.winner


@pytest.mark.parametrize("seed", range(8))
def test_oldmoves_reads_back_as_the_same_match(seed):
    log = random_match(seed)

    again = read_match_file("\n".join(format_oldmoves(log, seed % 2)).encode()).log

    assert fingerprint(again) == fingerprint(log)


@pytest.mark.parametrize("write", [format_mat, format_sgf])
class TestWhatTheFormatsHaveNoWordFor:
    def test_a_timeout_stays_a_timeout(self, write):
        log = random_match(1, Terms(7), habits=PLAIN, stop_after=20, forfeit=Ending.TIMEOUT)
        assert reread(write(log)).final_state().outcome == log.final_state().outcome

    def test_a_concession_between_games_comes_back_with_no_roll_added(self, write):
        game = takewhile(lambda t: not t.before.score[1], SHORT.replay())
        played = [transition.entry for transition in game]
        forfeit = Entry(actions.Forfeit(1, Ending.CONCEDED))
        log = replace(SHORT, terms=Terms(9), entries=[*played, forfeit])

        assert reread(write(log)).entries == [*played, Entry(actions.StartGame()), forfeit]

    def test_automatic_doubles_are_kept(self, write):
        entries = [SHORT.entries[0], Entry(actions.OpeningRoll((4, 4))), *SHORT.entries[1:5]]
        log = replace(SHORT, terms=Terms(0, auto_doubles=1), entries=entries)
        assert reread(write(log)).final_state().game.cube.value == 2

    def test_a_void_game_is_left_out(self, write):
        log = replace(
            SHORT, entries=[*SHORT.entries[:5], Entry(actions.VoidGame()), *SHORT.entries]
        )
        assert write(log) == write(SHORT)

    def test_a_match_without_the_cube_stays_so(self, write):
        assert not reread(write(random_match(1, Terms(2, cube=False)))).terms.cube

    def test_names_cannot_break_the_format(self, write):
        again = reread(write(replace(SHORT, players=('; a] : 1 "b"\\', "Game 1\n(;W[take])"))))
        assert sheets_of(again) == sheets_of(SHORT)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("42: 8/4 6/4", "42: 13/7"),
        ("42: 8/4 6/4", "51: 13/7"),
        ("bob", "rob"),
        (" 3 point", " 4 point"),
    ],
)
def test_another_match_has_another_fingerprint(old, new):
    assert fingerprint(reread(changed(MAT, old, new))) != fingerprint(SHORT)
