"""How often the casual bot beats random play, in single games of each variant.

python -m benchmarks.variant_bots [--games N] [--seed N] [VARIANT ...]
"""

import argparse
import time
from random import Random

from gammond.bots.casual import decide_casually
from gammond.engine.sage import Sage
from gammond.rules import actions
from gammond.rules.game import Phase
from gammond.rules.match import Match, apply
from gammond.rules.terms import Seat, Terms
from gammond.rules.variants.names import Variant

GAMES = [each for each in Variant if not each.is_backgammon and each is not Variant.TAVLI]


def bot_wins(sage: Sage, variant: Variant, bot: Seat, random: Random) -> bool:
    """A tie counts as a loss."""
    match = apply(Match.start(Terms(1, cube=False, variant=variant)), actions.StartGame())
    while game := match.game_in_play:
        dice = random.randint(1, 6), random.randint(1, 6)
        action: actions.Action | None
        if game.phase is Phase.OPENING:
            action = actions.OpeningRoll(dice)
        elif game.phase is Phase.ROLL:
            action = actions.Roll(game.turn, dice)
        elif game.turn == bot:
            action = decide_casually(sage, match, bot)
        elif game.phase is Phase.CHOOSE:
            action = actions.Choose(game.turn, dice[0])
        else:
            action = actions.Move(game.turn, random.choice(game.plays()))
        assert action is not None
        match = apply(match, action)
    return match.score[bot] > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", type=Variant, metavar="VARIANT", default=GAMES)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sage, games = Sage(), options.games
    for variant in options.variants:
        random, started = Random(options.seed), time.process_time()
        won = sum(bot_wins(sage, variant, number % 2, random) for number in range(games))
        each = 1000 * (time.process_time() - started) / games
        print(f"{variant:<12} won {won} of {games}, {each:.0f} ms of CPU a game", flush=True)


if __name__ == "__main__":
    main()
