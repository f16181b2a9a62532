"""Each quirk of the .mat dialects, in a few rows."""

import re

import pytest

from gammond.formats.fingerprint import fingerprint
from gammond.formats.mat import format_mat
from gammond.formats.reading import MatchFileError, read_match_file
from gammond.formats.sheets import Turn, sheets_of
from gammond.rules.actions import Ending
from gammond.rules.match import Outcome
from gammond.rules.plays import greedy_bearoff, legal_plays
from gammond.rules.terms import Terms
from tests.support.match_files import MAT, SCORE, changed
from tests.support.random_matches import PLAIN, random_match

OPENING = "31: 8/5 6/5|42: 8/4 6/4"


def game(*rows, score=(0, 0)):
    """Each row is `left|right`."""
    cells = (row.split("|") for row in rows)
    lines = [f"{n:3}) {left:30} {right}" for n, (left, right) in enumerate(cells, 1)]
    return "\n".join([" Game 1", f" alice : {score[0]:<25} bob : {score[1]}", *lines, ""])


def mat(*games, length=5, **tags):
    header = [f'; [{name} "{value}"]' for name, value in tags.items()]
    return "\n".join([*header, f"{length} point match", *games])


def cut_off(line, number):
    return (
        f"Line {line}: The file ends in the middle of game {number}, so it may be cut off; "
        "the match is read as unfinished."
    )


def read(text):
    """The final state and the warnings."""
    log, warnings = read_match_file(text.encode())
    return log.final_state(), warnings


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("25/21", "Bar/21"),
        ("13/7*", "13/7"),
        ("24/18 18/13", "24/13"),
        ("13/8 13/8 8/3 8/3", "13/3(2)"),
        ("64: 24/18 13/9", "46: 13/9, 24/18"),
        ("66:            ", "66: Cannot Move"),
        ("Doubles => 2", "Doubles ==> 2"),
        ("62: ????", "62:"),
        ("62: ????", "00: ????"),
        ("62: ????", "Resigned Game"),
        ("62: ????", " Losses 2 point"),
        ("13/9                    61", "13/9 61"),
        ("13/9                    61", "13/961"),
        ("24/21                    Wins", "24/21Wins"),
        (" Zoë : 0                               bob : 0", " Zoë:0 bob:0"),
        (" Zoë : 1                               bob", " Zoë : 1bob"),
        ("  1)                                   31", "  1)\t31"),
        ("      Wins 1 point", "  2) Wins 1 points\n  3)"),
        ("      Wins 1 point\n", ""),
        ("      Wins 1 point", " " * 40 + "Wins 1 point"),
        (" Zoë : ", " Zoë,1650.25: "),
        ("\n Game 2", "\n; a comment\nA fine game.\n Game 2"),
        ("and the match\n", "and the match\n\n Game 4\n Zoë : 1      bob : 4\n"),
        ('; [Player 1 "Zoë"]', '; [Player 1 "bob"]'),
    ],
)
def test_a_dialect_makes_no_difference(old, new):
    log, warnings = read_match_file(changed(MAT, old, new).encode())

    assert (log.players, log.final_state().score, warnings) == (("Zoë", "bob"), SCORE, ())


@pytest.mark.parametrize("name", ["agent:007 x", "012345", "Wins", "a : b", "; [x]"])
def test_a_name_may_look_like_anything(name):
    log, _ = read_match_file(MAT.replace("Zoë", name).encode())
    assert (log.players, log.final_state().score) == ((name, "bob"), SCORE)


def test_players_may_change_columns_between_games():
    second = (
        game(OPENING, "Wins 2 points|", score=(0, 1))
        .replace("alice", "BOB")
        .replace("bob", "alice")
    )
    assert read(mat(game(OPENING, "Wins 1 point|"), second))[0].score == (1, 2)


@pytest.mark.parametrize(
    ("rows", "score", "ending"),
    [
        (["|Wins 2 points"], (0, 2), Ending.RESIGNED),
        (["Losses 3 point|"], (0, 3), Ending.RESIGNED),
        (["Doubles => 2|Drops", "Wins 1 point|"], (1, 0), Ending.DROPPED),
        (["Doubles => 2|????", "Wins 2 points|"], (2, 0), Ending.RESIGNED),
        (["Doubles => 2|Passes"], (1, 0), Ending.DROPPED),
        (["Doubles => 2|", "Wins 1 point|"], (1, 0), Ending.DROPPED),
        (["Doubles => 2|Takes", "|Wins 5 points and the match"], (0, 6), Ending.RESIGNED),
        (["|Wins 5 points and the match"], (0, 5), Ending.CONCEDED),
    ],
)
def test_a_stated_result_decides_what_the_plays_cannot(rows, score, ending):
    match, warnings = read(mat(game(OPENING, *rows)))

    assert (match.score, match.game.result.ending, warnings) == (score, ending, ())


@pytest.mark.parametrize(
    ("rows", "score", "warning"),
    [
        (["65: ????|Wins 4016 point"], (0, 5), "Line 5: The game counts 5, not the 4016 stated."),
        (["|Wins 4 point"], (0, 3), "Line 5: The game counts 3, not the 4 stated."),
        (["Wins 1 point and the match|"], (5, 0), "Line 5: The game counts 5, not the 1 stated."),
        (
            ["65: 24/18|Wins 1 point"],
            (0, 1),
            "Line 5: '65: 24/18' is only part of a play, and is left out.",
        ),
        (
            ["65: 9/3 9/4|Wins 1 point"],
            (0, 1),
            "Line 5: '65: 9/3 9/4' is not a legal play, and is left out.",
        ),
        (["Doubles => 8|Drops"], (1, 0), "Line 5: This double is to 2, not to 8."),
    ],
)
def test_what_cannot_be_right_is_corrected_with_a_warning(rows, score, warning):
    match, warnings = read(mat(game(OPENING, *rows)))

    assert (match.score, warnings) == (score, (warning,))


def test_the_next_score_outranks_absurd_points():
    match, warnings = read(mat(game(OPENING, "|Wins 1004 point"), game(OPENING, score=(0, 2))))
    assert match.score == (0, 2)
    assert warnings == ("Line 5: The game counts 2, not the 1004 stated.", cut_off(9, 2))


@pytest.mark.parametrize("tab", [1, 2, 4, 8, 99])
def test_a_match_given_up_before_a_roll_is_a_forfeit_whatever_a_tab_stands_for(tab):
    text = mat(game("|Losses 3 point") + "\n      Wins 3 point and the match\n", length=3)
    match, _ = read(text.replace(" " * tab, "\t"))
    assert match.outcome == Outcome(0, Ending.CONCEDED)


class TestTheLastPlay:
    log = random_match(0, Terms(1), habits=PLAIN)
    *body, last_row, result = format_mat(log).splitlines()

    @pytest.mark.parametrize(
        "rewrite", [lambda row: row + " 0/0", lambda row: row[: row.rindex(":")] + ": ???"]
    )
    def test_may_be_padded_or_withheld(self, rewrite):
        match, warnings = read("\n".join([*self.body, rewrite(self.last_row), self.result]))
        assert (match.outcome, warnings) == (self.log.final_state().outcome, ())

    def test_may_be_mistyped(self):
        row = self.last_row[: self.last_row.rindex(":")] + ": 24/1"
        match, (warning,) = read("\n".join([*self.body, row, self.result]))
        assert match.outcome == self.log.final_state().outcome
        assert warning.endswith("is not a legal play, and is read as the last bear-off.")

    def test_outranks_a_result_in_the_wrong_column(self):
        winner = self.log.final_state().outcome.winner
        match, warnings = read(
            "\n".join([*self.body, self.last_row, " " * (6 if winner else 40) + "Wins 1 point"])
        )
        assert match.outcome.winner == winner
        assert "loser's column" in warnings[0]


@pytest.mark.parametrize("end", ["", "  2) 65: \n", "  2) 65:\n", "  2)  Doubles => 2\n", "  2)\n"])
def test_a_file_that_stops_in_mid_game_is_read_as_unfinished_with_a_warning(end):
    match, warnings = read(mat(game(OPENING)) + end)

    assert (match.outcome, match.game.result, match.game.has_played) == (None, None, (True, True))
    assert warnings == (cut_off(5 if end[4:].strip() else 4, 1),)


@pytest.mark.parametrize(
    "end",
    [
        "  2",
        "  2) 6",
        "  2) 65:",
        "  2) 65: 24",
        "  2) 65: 24/",
        "  2) 65: 24/18",
        "  2)  Doubles =>",
        "  2)  Dou",
        "   Wins 1",
        "   Wins 5 points and the",
    ],
)
def test_a_cut_off_line_is_refused(end):
    with pytest.raises(MatchFileError, match="cut off") as caught:
        read(mat(game(OPENING)) + end)

    assert caught.value.line == 5


class TestRules:
    doubled = game(OPENING, "Doubles => 2|Takes", score=(0, 4))
    to_crawford = game(OPENING, "Doubles => 2|Takes", "|Wins 4 points")

    def test_a_file_may_start_at_any_score_even_after_the_crawford_game(self):
        match, _ = read(mat(self.doubled, Crawford="On"))
        assert (match.terms.head_start, match.game.cube.value) == ((0, 4), 2)

    @pytest.mark.parametrize("tags", [{}, {"Crawford": "Off"}])
    def test_a_double_at_match_point_shows_that_crawford_was_off(self, tags):
        assert not read(mat(self.to_crawford, self.doubled, **tags))[0].terms.crawford

    def test_a_double_in_a_declared_crawford_game_is_refused(self):
        with pytest.raises(MatchFileError, match=r"Line 12: .* Crawford game"):
            read(mat(self.to_crawford, self.doubled, Crawford="On"))

    def test_a_resignation_of_more_than_can_be_lost_counts_as_it_was_scored(self):
        text = format_mat(random_match(0, Terms(5), habits=PLAIN))
        first_game = text[: text.index("\n Game 2")].splitlines()
        bearing_off = "\n".join(row for row in first_game[:-2] if "Wins" not in row)
        loser = 0 if "/0" in first_game[-3][:38] else 1
        score = (0, 3) if loser == 0 else (3, 0)
        match, warnings = read(f"{bearing_off}\n{game(OPENING, score=score)}")
        assert (match.score, match.terms.capped_resignations) == (score, False)
        assert warnings == (cut_off(53, 2),)

    @pytest.mark.parametrize(
        ("rows", "score"),
        [(["Doubles => 2|Drops"], (1, 0)), (["Doubles => 2|Takes", "|Wins 1 point"], (0, 1))],
    )
    def test_a_double_in_a_one_point_match_is_left_out(self, rows, score):
        match, (warning,) = read(mat(game(OPENING, *rows), length=1))
        assert (match.score, match.game.cube.value) == (score, 1)
        assert warning.startswith("Line 5: A double means nothing")

    def test_money_rules_in_a_match_are_ignored(self):
        assert read(mat(game(OPENING), Jacoby="On", Beaver="On"))[0].terms == Terms(5)

    def test_jacoby_is_deduced_from_a_gammon_that_counts_one(self):
        logs = (random_match(seed, Terms(0), habits=PLAIN, session_games=1) for seed in range(99))
        text = format_mat(next(log for log in logs if sum(log.final_state().score) == 2))
        match, warnings = read(changed(text, "Wins 2", "Wins 1").replace("Jacoby", "Weather"))
        assert (match.terms.jacoby, sum(match.score), warnings) == (True, 1, ())

    @pytest.mark.parametrize(
        "then", ["65: 24/13|Wins 4 points", "|Wins 4 points", "Takes|Wins 4 points"]
    )
    def test_a_beaver_is_taken_without_a_word(self, then):
        match, _ = read(mat(game(OPENING, "Doubles => 2|Beavers => 4", then), length=0))
        assert (match.game.cube, match.score, match.terms.redoubles) == ((4, 1), (0, 4), 1)

    @pytest.mark.parametrize("offer", [2, 4])
    def test_an_automatic_double_is_deduced(self, offer):
        rows = OPENING, f"Doubles => {offer}|Drops", "Wins 2 points|"
        match, warnings = read(mat(game(*rows), length=0))
        assert (match.score, warnings) == (
            (2, 0),
            ("Line 3: The cube is taken to start at 2 in this game.",),
        )


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("64: 24/18 13/9", "64: 24/18 13/8", 14, "No die is left to move 5 pips"),
        ("64: 24/18 13/9", "64:           ", 14, "must be played in 2"),
        ("64: 24/18 13/9", "64: ????      ", 14, "is missing"),
        ("64: 24/18 13/9", "74: 24/17 13/9", 14, "Cannot read"),
        ("64: 24/18 13/9", "64: Illegal play (3;0;1)", 14, "illegal play"),
        ("61: 13/7* 8/7", "", 15, "not your turn"),
        ("31: 8/5 6/5", "33: 8/5(2) 6/3(2)", 13, "doublet"),
        ("  4)  Takes ", "  4)  Drops ", 16, "after the end of the game"),
        ("  4)  Takes ", "  4)  Beavers", 16, "no further instant redouble"),
        ('"Backgammon"', '"HyperGammon (2)"', 6, "'HyperGammon .2.' is not supported"),
        ("31: 8/5 6/5", "12: Illegal play (3;0;1;0;0;a;b;0;)", 13, "an illegal play"),
        ("  5) 43", "; Set Pos=-A----------------------a-/0\n  5) 43", 17, "set-up position"),
        (
            "Zoë : 1                               bob : 2",
            "Zoë : 1     bob : 1",
            25,
            "given as 1-1",
        ),
        ("Zoë : 1 ", "eve : 1 ", 25, "other players"),
        (" Zoë : 0                               bob : 0\n", "", 12, "Expected the players"),
        (" Game 1\n", "", 12, "no 'Game 1' line"),
        (" Game 2\n", "", 20, "after the game's result"),
        (" 3 point", " 100 point", 12, "1 to 99 points"),
        ("and the match\n", "and the match\n 3 point match\n", 29, "second match"),
    ],
)
def test_a_wrong_file_is_refused_with_its_line_and_cause(old, new, line, cause):
    with pytest.raises(MatchFileError, match=cause) as caught:
        read(changed(MAT, old, new))

    assert caught.value.line == line


def test_without_spacing_wins_below_losses_is_still_on_the_left():
    text = "3 point match\nGame 1\nalice : 0 bob : 0\n1) Losses 3 point\nWins 3 point and the match"
    assert read(text)[0].score == (3, 0)


def test_one_tab_in_a_spaced_file_stands_for_the_empty_left_column():
    assert read(mat(game(OPENING) + "  2)\tWins 1 point\n"))[0].score == (0, 1)


def test_a_resignation_that_could_be_either_players_is_not_guessed():
    trimmed = "\n".join(map(str.strip, mat(game(OPENING) + " " * 40 + "Wins 1 point").splitlines()))

    with pytest.raises(MatchFileError, match="does not show who won"):
        read(trimmed)


def test_a_forfeit_row_may_follow_the_last_play_on_its_line():
    row = "  2) 66: 24/18(2) 13/7(2)      2)  Losses 3 point       Wins 3 point and the match\n"
    match, warnings = read(mat(game(OPENING), length=3) + row)

    assert (match.score, match.game.sides[0][7], warnings) == ((0, 3), 2, ())


class TestABlankPlay:
    @staticmethod
    def blanked(is_automatic):
        """A game, and its file without the plays, other than the last, that pass the test."""
        log = random_match(1, Terms(1), habits=PLAIN)
        (sheet,) = sheets_of(log)
        turns = [row for row in sheet.rows if isinstance(row, Turn)]
        blanks = [bool(turn.play) and is_automatic(turn) for turn in turns[:-1]]
        assert any(blanks)
        blank = iter([*blanks, False])
        cell = r"([1-6]{2}:)(?: [0-9]+/[0-9]+\*?)*"
        return log, re.sub(
            cell, lambda c: c[1].ljust(len(c[0])) if next(blank) else c[0], format_mat(log)
        )

    def test_is_the_only_legal_play(self):
        log, text = self.blanked(lambda turn: len(legal_plays(turn.position, turn.dice)) == 1)
        again, warnings = read_match_file(text.encode())
        assert (fingerprint(again), warnings) == (fingerprint(log), ())

    def test_is_the_greedy_bear_off(self):
        def is_greedy_by_choice(turn):
            greedy = greedy_bearoff(turn.position, turn.dice) or ()
            has_choice = len(legal_plays(turn.position, turn.dice)) > 1
            return has_choice and sorted(greedy) == sorted(turn.play)

        log, text = self.blanked(is_greedy_by_choice)
        again, warnings = read_match_file(text.encode())
        assert (fingerprint(again), warnings) == (fingerprint(log), ())

    def test_is_not_made_up_where_the_file_says_that_there_was_none(self):
        rows = "64: 24/18 13/9|61: 13/7* 8/7", "61: {}|21: 13/11 13/12"
        with pytest.raises(MatchFileError, match="Line 5"):
            read(mat(game(rows[0], rows[1].format("Cannot Move"))))


class TestGalaxyMoneyGames:
    dropped = game(OPENING, "Doubles => 2|Drops", "Wins 1 point|")

    @pytest.mark.parametrize("length", [4, 8, 16])
    def test_one_game_to_a_limit_is_for_money_with_jacoby(self, length):
        match, warnings = read(mat(self.dropped, length=length, Site="BackgammonGalaxy"))
        assert (match.terms, match.score, warnings) == (Terms(0, jacoby=True), (1, 0), ())
        assert match.outcome == Outcome(0, Ending.ENDED)

    @pytest.mark.parametrize(
        ("site", "length", "games"),
        [
            ("Elsewhere", 16, [dropped]),
            ("BackgammonGalaxy", 7, [dropped]),
            ("BackgammonGalaxy", 4, [dropped, game(OPENING, "Wins 1 point|", score=(1, 0))]),
        ],
    )
    def test_any_other_file_is_a_match(self, site, length, games):
        assert read(mat(*games, length=length, Site=site))[0].terms == Terms(length)
