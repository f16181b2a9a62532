"""What is public about a match's dice: every commitment and nonce, and the seeds of ended games."""

from typing import NamedTuple

from gammond.club.tasks import in_slices
from gammond.model.refusals import Reason, Refusal
from gammond.store import matches
from gammond.store.database import Database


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


async def dice_of(database: Database, match_id: int) -> MatchDice:
    summary = await matches.find_match(database, match_id)
    if summary is None or not summary.player_ids:
        raise Refusal(Reason.NO_SUCH_MATCH)
    log = await matches.load_log(database, summary)
    games = {g.number: g async for each in in_slices(log.replay()) if (g := each.after.game)}
    seeds = {number: seed.hex() for number, seed in log.seeds.items()}
    return MatchDice(
        log.players,
        [GameDice(n, g.commitment, g.nonces, g.rolls, seeds.get(n)) for n, g in games.items()],
    )
