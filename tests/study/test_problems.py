import pytest

from gammond.engine.review import list_turns
from gammond.formats.xgid import format_xgid
from gammond.rules.terms import Terms
from gammond.study.problems import Problem
from tests.support.random_matches import random_match

TERMS = [
    Terms(1),
    Terms(3),
    Terms(5, crawford=False),
    Terms(3, cube=False),
    Terms(0, jacoby=True, redoubles=1, auto_doubles=2),
]


@pytest.mark.parametrize("terms", TERMS)
def test_a_card_asks_what_the_match_asked(terms):
    questions = [
        q for n in range(3) for turn in list_turns(None, random_match(n, terms)) for q in turn
    ]
    assert questions
    for question in questions:
        if not (question.game.offer and question.game.offer.redoubles):
            problem = Problem.of(format_xgid(question.match))
            assert (problem.seat, problem.question.situation) == (question.seat, question.situation)
