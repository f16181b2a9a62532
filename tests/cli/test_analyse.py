import pytest

from gammond.engine.report import Analysis
from tests.support.command_line import gammond, gammond_on_a_terminal
from tests.support.engine import needs_engine
from tests.support.short_matches import BLUNDERS

pytestmark = needs_engine


def test_every_decision_then_the_summary_with_a_progress_bar_on_the_terminal():
    result = gammond_on_a_terminal("analyse", "-", "--all", stdin=BLUNDERS.format(length=3))
    assert result.returncode == 0
    assert "Analysing" in result.stderr
    assert "Game 1, bob, 61: 8/2 6/5 (very bad)" in result.stdout
    assert "Worst errors of bob:" in result.stdout


def test_json_is_all_that_a_pipe_gets():
    result = gammond("analyse", "-", "--json", stdin=BLUNDERS.format(length=3))
    assert result.stderr == ""
    assert Analysis.model_validate_json(result.stdout).players[0].checker.pr == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [(BLUNDERS.format(length=27), "up to 25 points"), ("hello", "not a match file")],
)
def test_a_file_that_cannot_be_analysed_gets_one_line(text, cause):
    result = gammond("analyse", "-", stdin=text)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1
