"""What is public about a match's dice: every commitment and nonce, and the seeds of ended games."""

from typing import NamedTuple

from gammond.rules.journal import MatchLog


class GameDice(NamedTuple):
    game: int
    commitment: str
    nonces: tuple[str, str]
    rolls: int
    seed: str | None
    """In hex; None until the game has ended."""


class MatchDice(NamedTuple):
    players: tuple[str, str]
    games: list[GameDice]


def dice_of(log: MatchLog) -> MatchDice:
    games = {game.number: game for each in log.replay() if (game := each.after.game)}
    seeds = {number: seed.hex() for number, seed in log.seeds.items()}
    return MatchDice(
        log.players,
        [GameDice(n, g.commitment, g.nonces, g.rolls, seeds.get(n)) for n, g in games.items()],
    )
