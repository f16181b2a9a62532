import pickle

import pytest

from gammond.formats.absolute import Colour, colour_of, format_steps, parse_board_play, signed_board
from gammond.formats.notation import AmbiguousPlay, UnreadablePlay, format_play, parse_play
from gammond.rules import actions
from gammond.rules.errors import Fault, IllegalAction
from gammond.rules.plays import legal_plays
from gammond.rules.position import STARTING_POSITION as START
from gammond.rules.position import Position
from gammond.rules.terms import Terms
from tests.support.random_matches import PLAIN, random_match

BLOT_ON_18 = Position.of({24: 2, 6: 13}, {7: 1, 2: 14})
ON_THE_BAR = Position.of({25: 1, 13: 5}, {3: 1, 6: 5})
BEARING_OFF = Position.of({6: 2, 2: 1}, {1: 5})


@pytest.mark.parametrize(
    ("text", "position", "dice", "standard"),
    [
        ("8/5 6/5", START, (3, 1), "8/5 6/5"),
        ("6-5, 8 - 5", START, (1, 3), "8/5 6/5"),
        ("8 5 6 5", START, (3, 1), "8/5 6/5"),
        ("24/13", START, (5, 6), "24/13"),
        ("24/18/13", START, (6, 5), "24/13"),
        ("18/13 24/18", START, (6, 5), "24/13"),
        ("13/7(2)", START, (3, 3), "13/7(2)"),
        ("13/10 (2) 24/21(2)", START, (3, 3), "24/21(2) 13/10(2)"),
        ("13/9 Bar/22", ON_THE_BAR, (4, 3), "bar/22* 13/9"),
        ("25/22*/18", ON_THE_BAR, (4, 3), "bar/22*/18"),
        ("24/18*(2)", Position.of({24: 2}, {7: 1, 13: 2}), (6, 6), "24/18*(2)"),
        ("24/13*", BLOT_ON_18, (6, 5), "24/18*/13"),
        ("24/19/13", BLOT_ON_18, (6, 5), "24/19/13"),
        ("6/off 2/0", BEARING_OFF, (6, 2), "6/off 2/off"),
        ("6/off", BEARING_OFF, (4, 2), "6/off"),
        ("", ON_THE_BAR, (6, 6), ""),
    ],
)
def test_plays_are_read_as_typed_and_written_in_standard_form(text, position, dice, standard):
    assert format_play(position, parse_play(text, position, dice)) == standard


def test_joined_steps_that_could_hit_or_not_list_both_ways():
    with pytest.raises(AmbiguousPlay) as caught:
        parse_play("24/13", BLOT_ON_18, (6, 5))

    assert pickle.loads(pickle.dumps(caught.value)).ways == ("24/18*/13", "24/19/13")


@pytest.mark.parametrize(
    ("text", "position", "dice", "fault", "number", "step"),
    [
        ("8/5", START, (3, 1), Fault.TOO_FEW_STEPS, 2, 0),
        ("24/13 8/2", START, (6, 5), Fault.TOO_MANY_STEPS, 2, 0),
        ("6/5(4) 8/7", START, (1, 1), Fault.TOO_MANY_STEPS, 4, 0),
        ("20/19 8/5", START, (3, 1), Fault.NO_CHECKER, 20, 0),
        ("24/18 13/9", START, (3, 3), Fault.WRONG_DISTANCE, 4, 1),
        ("24/14", START, (5, 5), Fault.BLOCKED, 19, 0),
        ("13/6", ON_THE_BAR, (4, 3), Fault.MUST_ENTER, 0, 0),
        ("6/off 6/1", START, (6, 5), Fault.NOT_ALL_HOME, 0, 0),
    ],
)
def test_an_illegal_play_gets_its_most_telling_fault(text, position, dice, fault, number, step):
    with pytest.raises(IllegalAction) as caught:
        parse_play(text, position, dice)

    assert (caught.value.fault, caught.value.number, caught.value.step) == (fault, number, step)


@pytest.mark.parametrize(
    "text", ["8", "8/", "8/5 6", "26/20", "up/5", "8/5(9)", "\u0668/\u0665", "8/5 " * 99]
)
def test_text_that_is_no_play_is_refused(text):
    with pytest.raises(UnreadablePlay):
        parse_play(text, START, (3, 1))


def test_every_legal_play_reads_back_in_every_notation():
    for transition in random_match(1, Terms(2), habits=PLAIN).replay():
        if isinstance(transition.action, actions.Roll):
            game = transition.after.game
            position = game.position(game.turn)
            for after, play in legal_plays(position, game.dice).items():
                text = format_play(position, play)
                assert position.after(parse_play(text, position, game.dice)) == after
                for colour in Colour:
                    for typed in (text, format_steps(play, colour)):
                        read = parse_board_play(typed, position, game.dice, colour)
                        assert position.after(read) == after


def test_a_fault_in_the_boards_numbers_is_not_blamed_on_the_other_numbering():
    with pytest.raises(IllegalAction) as caught:
        parse_board_play("1-6 12-18", START, (6, 5), Colour.X)

    assert (caught.value.fault, Colour.X.absolute(caught.value.number)) == (Fault.BLOCKED, 6)


def test_colours_swap_every_game():
    assert [colour_of(1, 1, game) for game in (1, 2, 3)] == [Colour.O, Colour.X, Colour.O]
    assert colour_of(0, 1, 1) is Colour.X


def test_the_signed_board_is_the_same_from_both_sides():
    board = signed_board(ON_THE_BAR, Colour.X)

    assert {point: n for point, n in enumerate(board) if n} == {0: -1, 3: 1, 6: 5, 12: -5}
    assert signed_board(ON_THE_BAR.flipped(), Colour.O) == board
