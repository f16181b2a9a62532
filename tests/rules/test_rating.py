import pytest

from gammond.rules.rating import Standing, rate


@pytest.mark.parametrize(
    ("difference", "length", "chance"),
    [(100, 1, "0.529"), (200, 5, "0.626"), (300, 7, "0.714"), (50, 25, "0.571463")],
)
def test_the_favourites_chance_is_as_published_for_fibs(difference, length, chance):
    underdog_chance = rate(Standing(1500 + difference), Standing(1500), length).underdog_chance
    assert f"{1 - underdog_chance:.{len(chance) - 2}f}" == chance


@pytest.mark.parametrize(
    ("winner", "loser", "length", "figures"),
    [
        ((1500, 0), (1500, 0), 1, (0.5, 9.98, -9.98)),
        ((1500, 100), (1700, 2000), 5, (0.625948, 22.114674, -5.598652)),
        ((1700, 2000), (1500, 100), 5, (0.374052, 3.345620, -13.215200)),
    ],
    ids=["newcomers", "upset", "favourite wins"],
)
def test_worked_results(winner, loser, length, figures):
    result = rate(Standing(*winner), Standing(*loser), length)
    assert (result.stake, result.winner.points, result.loser.points) == pytest.approx(
        figures, abs=1e-6
    )
    assert result.winner.after.experience == winner[1] + length
    assert result.loser.after.experience == loser[1] + length


@pytest.mark.parametrize(("experience", "k"), [(0, 4.95), (195, 3), (395, 1), (5000, 1)])
def test_k_falls_to_1_by_400_experience_counting_this_match(experience, k):
    assert rate(Standing(1500, experience), Standing(), 5).winner.k == pytest.approx(k)


def test_between_experienced_players_one_gains_what_the_other_loses():
    result = rate(Standing(1623.4, 400), Standing(1811.9, 9000), 7)
    assert result.winner.points == pytest.approx(-result.loser.points)
