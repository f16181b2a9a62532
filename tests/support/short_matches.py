"""Short matches, for tests that need one to be over."""

from tests.support.json_play import play_until, resign_game, start_match

BLUNDERS = """\
 {length} point match

 Game 1
 alice : 0                       bob : 0
  1) 31: 8/5 6/5                 61: 8/2 6/5
  2)  Doubles => 2                Drops
      Wins 1 point
"""


async def finished_match(first, second, turns=2):
    """A one-point match, resigned after a few plays. Returns its id."""
    match_id = await start_match(first, second, length=1)
    await play_until(first, second, lambda state: state["seq"] > 2 + 2 * turns)
    await resign_game(first, second)
    return match_id
