"""Legal plays against a reference and GNU Backgammon. GAMMOND_TEST_POSITIONS sets how many."""

import os
import random

import pytest

from gammond.formats.notation import format_turn, parse_segments, resolve_turn
from gammond.rules.turn import Turn
from gammond.rules.variants.layout import Layout, Marks
from gammond.rules.variants.names import Variant
from gammond.rules.variants.rulesets import RULESETS
from tests.rules.test_gnubg_agreement import plays_by_gnubg
from tests.variants import reference

POSITIONS = int(os.environ.get("GAMMOND_TEST_POSITIONS", "200"))


def theirs(game, point):
    return (point + 11) % 24 + 1 if game in reference.SAME_WAY else 25 - point


def dealt(game, rng):
    """A board in the reference's form, often with a bear-off, a near prime or a full head."""
    board, checkers = [""] * 26, 3 if game == "hypergammon" else 15
    low = rng.randint(1, 18)
    own = rng.choice(
        [
            rng.sample(range(1, 25), rng.randint(1, 7)),
            rng.sample(range(1, 8), rng.randint(1, 5)) + [0] * rng.choice([0, 1, 9]),
            rng.sample(range(low, low + 7), rng.randint(5, 6)),
            [24, *rng.sample(range(10, 24), rng.randint(0, 1))],
        ]
    )
    for point in [max(own), *rng.choices(own, k=checkers - 1)]:
        board[point] += "X"
    free = [point for point in range(1, 25) if not board[point]]
    behind = [point for point in free if board[point - 1]] or free
    other = rng.choice([rng.sample(free, rng.randint(1, 12)), [rng.choice(behind)]])
    for point in rng.choices(other, k=checkers):
        board[point] += "O"
    if game == "plakoto":
        for point in rng.sample(range(1, 25), 6):
            if board[point] in ("X", "O"):
                top = "O" if board[point] == "X" else "X"
                if spare := next((p for p in range(1, 25) if board[p].startswith(top * 2)), None):
                    board[spare], board[point] = board[spare][1:], board[point] + top
    elif game not in reference.SAME_WAY and rng.random() < 0.4:
        for point in rng.sample(range(1, 25), 12):
            if "X" in board[point]:
                board[point] = board[point][1:]
                board[25] += rng.choice("XXH") if game == "acey_deucey" else "H"
        board[25] = "".join(sorted(board[25], reverse=True))
    return tuple(board)


def layout_of(game, board, hits=0):
    mover, opponent = bytes(s.count("X") + s.count("H") for s in board), bytearray(26)
    for point in range(1, 25):
        opponent[theirs(game, point)] = board[point].count("O")
    opponent[25] = hits
    counts_hits = game == "acey_deucey"
    pinned = frozenset(p for p, stack in enumerate(board) if stack.startswith("XO"))
    pins = frozenset(25 - p for p, stack in enumerate(board) if stack.startswith("OX"))
    marks = Marks(pinned, board[25].count("H") * counts_hits), Marks(pins, hits * counts_hits)
    return Layout(mover, bytes(opponent), *marks)


@pytest.mark.timeout(120 + POSITIONS)
@pytest.mark.parametrize("variant", [each for each in RULESETS if each is not Variant.STANDARD])
def test_legal_plays_agree_with_the_reference(variant):
    rng, game, checked = random.Random(variant.value), variant.value, 0
    while checked < POSITIONS:
        board, dice = dealt(game, rng), (rng.randint(1, 6), rng.randint(1, 6))
        turn = Turn(RULESETS[variant], layout_of(game, board), dice)
        if turn.rules.forbidden(turn.layout):  # no game reaches it
            continue
        checked += 1
        expected = {layout_of(game, *end) for end in reference.results(game, board, dice)}
        outcomes = turn.outcomes()
        assert set(outcomes) == expected, (board, dice)
        if checked % 10 == 0:
            layout, play = rng.choice(list(outcomes.items()))
            written = format_turn(turn, play)
            assert turn.check(resolve_turn(parse_segments(written), turn)) == layout, (board, dice)
            graph, node, walked = turn.step_graph(), 0, []
            while graph[node]:
                step = rng.choice(graph[node])
                node, walked = step.next, [*walked, (step.start, step.end)]
            assert turn.check(tuple(walked)) in expected


@pytest.mark.timeout(120 + POSITIONS // 5)
@pytest.mark.parametrize("variant", [Variant.NACKGAMMON, Variant.HYPERGAMMON])
def test_legal_plays_agree_with_gnu_backgammon(variant, tmp_path):
    rng, game = random.Random(1), variant.value
    layouts = [layout_of(game, dealt(game, rng)) for _ in range(POSITIONS)]
    turns = [
        Turn(RULESETS[variant], layout, (rng.randint(1, 6), rng.randint(1, 6)))
        for layout in layouts
        if any(layout.mover[1:])
    ]
    listed = plays_by_gnubg([(turn.layout.position, turn.dice) for turn in turns], tmp_path)
    for turn, plays in zip(turns, listed, strict=True):
        expected = {Layout(*turn.layout.position.after(play)) for play in plays or [()]}
        assert set(turn.outcomes()) == expected, turn
