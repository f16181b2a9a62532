"""The games other than standard backgammon."""

from gammond.model import commands
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.variants import GAMES

_LISTED = 20


@command("variants", "[on|VARIANT]")
async def variants(connection: TextConnection, arguments: str) -> Reply:
    """List the other games, turn them on until you log out, or rank one's players.

    A FIBS client would misread their boards, so nobody is seated at one or shown
    one before 'variants on'. They are always drawn, whatever your boardstyle.
    """
    if (word := arguments.lower()) in GAMES:
        return await _leaderboard(connection, word)
    if word not in ("", "on"):
        return "** usage: variants [on|VARIANT]"
    if arguments:
        await connection.services.sessions.allow_variants(connection.me)
        return "** Variants are on until you log out. Try 'invite NAME 5 tavli'."
    is_on = connection.me.arrival.variants
    return [
        *(f"  {variant:13}{summary}" for variant, summary in GAMES.items()),
        "To play one, type 'invite NAME 5 tavli'." if is_on else "To play, type 'variants on'.",
    ]


@command("choose", "DIE")
async def choose(connection: TextConnection, arguments: str) -> Reply:
    """Name the doublet that a 1-2 earns in acey-deucey."""
    if arguments not in tuple("123456"):
        return "** Type 'choose' and a number from 1 to 6."
    await connection.play(commands.Choose(int(arguments)))
    return None


async def _leaderboard(connection: TextConnection, pool: str) -> Reply:
    ranked = await connection.services.players.ranks(1, _LISTED, pool=pool)
    if not ranked:
        return f"** Nobody has finished a rated match of {pool} yet."
    rows = (f" {row.rank:>4} {row.name:20} {row.rating:7.2f} {row.experience:8}" for row in ranked)
    return [" rank name                 rating    Experience", *rows]
