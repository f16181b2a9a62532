"""Checking the dice."""

import math
from collections import Counter
from collections.abc import Iterator

from gammond.archive.fair_dice import MatchDice
from gammond.model import commands
from gammond.model.refusals import Reason
from gammond.protocols.fibs.command_table import command, is_number, split_word
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.wording import counted
from gammond.store.dice_statistics import MATCHES_COUNTED

_FACES = range(1, 7)


@command(
    "fairdice",
    "[MATCH|NONCE]",
    refusals={Reason.NOT_PLAYING: "** You're not playing. Type 'fairdice' and a match's number."},
)
async def fairdice(connection: TextConnection, arguments: str) -> Reply:
    """Show what proves a match's dice, or add a nonce to them.

    Before each game the server commits to a secret seed, from which every roll
    follows. It reveals the seed when the game ends, and 'gammond verify' then
    checks every roll. See 'help nonce' too.
    """
    word, rest = split_word(arguments)
    if arguments and not is_number(arguments):
        return await nonce(connection, rest if word.lower() == "nonce" else arguments)
    match_id = int(arguments) if arguments else await connection.match_in_mind()
    return _proofs(match_id, await connection.services.library.dice(match_id, pay=connection.pay))


@command("nonce", "TEXT")
async def nonce(connection: TextConnection, arguments: str) -> Reply:
    """Mix a word of your own into this game's dice.

    Note the game's commitment, which 'fairdice' shows, and give your word before
    your first play of the game. From then on, not even the server can have
    picked the rolls in advance.
    """
    await connection.play(commands.AddNonce(arguments))
    return None


@command("dicetest", in_fibs=True)
async def dicetest(connection: TextConnection, arguments: str) -> Reply:
    """Show how the dice have really fallen on this server."""
    rolls = await connection.services.history.recent_rolls()
    total = rolls.total()
    if not total:
        return "No dice have been rolled here yet."
    faces = Counter(
        {face: sum(n * dice.count(face) for dice, n in rolls.items()) for face in _FACES}
    )
    doublets = sum(rolls[face, face] for face in _FACES)
    expected = total / 3
    chi_square = sum((faces[face] - expected) ** 2 / expected for face in _FACES)
    return [
        f"Dice test over {counted(total, 'roll')} in the last {MATCHES_COUNTED} matches:",
        *(f"  face {face}   {faces[face]:9} {faces[face] / (2 * total):7.2%}" for face in _FACES),
        f"  doublets {doublets:9} {doublets / total:7.2%}",
        "Fair dice tend to 16.67% in every row.",
        f"Chi-square of the faces: {chi_square:.2f}.",
        f"Fair dice are at least this uneven {_chance_of_exceeding(chi_square):.0%} of the time.",
    ]


def _proofs(match_id: int, dice: MatchDice) -> Iterator[str]:
    yield f"Dice of match {match_id}, {' against '.join(dice.players)}:"
    for game in dice.games:
        yield f"  game {game.game}, {counted(game.rolls, 'roll')}"
        yield f"    commitment {game.commitment}"
        for name, given in zip(dice.players, game.nonces, strict=True):
            if given:
                yield f"    nonce      {given} from {name}"
        yield f"    seed       {game.seed or 'secret until the game ends'}"
    yield f"To check them, run 'gammond verify' on this server's /api/v1/matches/{match_id}"


def _chance_of_exceeding(chi_square: float) -> float:
    """For five degrees of freedom.

    >>> round(_chance_of_exceeding(11.07), 3)
    0.05
    """
    tail = math.sqrt(2 * chi_square / math.pi) * math.exp(-chi_square / 2) * (1 + chi_square / 3)
    return math.erfc(math.sqrt(chi_square / 2)) + tail
