"""The benchmark at its smallest: a kill loses nothing. Its timings are not judged here."""

from benchmarks import tournament
from gammond.model.pairings import Format


async def test_a_small_swiss_survives_a_kill(postgres_url):
    report = await tournament.run(postgres_url, Format.SWISS, players=8, kills=1, turns=2, seed=1)
    assert (report.matches, report.problems) == (12, [])
