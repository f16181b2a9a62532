"""Correspondence matches. Once one is opened, the commands of any match apply to it."""

from contextlib import suppress
from datetime import UTC, datetime

from gammond.model.correspondence import OpenMatch
from gammond.model.refusals import Reason, Refusal
from gammond.protocols.fibs.command_table import command, is_number
from gammond.protocols.fibs.commands.contacts import transcript
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.wording import short_date
from gammond.runtime.wording import duration

_DECISIONS = {
    "roll": "roll or double",
    "move": "move",
    "choose": "name a doublet",
    "double": "take or drop",
    "resignation": "answer",
}
_CHAT_LINES = 5
_ROW = "{:>7} {:<20} {:<10} {:<15} {}"


@command("turns")
async def turns(connection: TextConnection, arguments: str) -> Reply:
    """List your correspondence matches, the most urgent first.

    Start one with 'invite NAME 5 3days', and play it with 'open'.
    """
    matches = await connection.services.matches.correspondence_of(connection.me.id)
    if not matches:
        return "** You have no correspondence matches. To start one, type 'invite NAME 5 3days'."
    heading = _ROW.format("match", "opponent", "score", "you must", "time left")
    return [heading, *(_row(match, connection.me.id) for match in matches)]


@command("open", "[MATCH]", refusals={Reason.ALREADY_PLAYING: "** Leave your live match first."})
async def open_match(connection: TextConnection, arguments: str) -> Reply:
    """Open a correspondence match; by default, the most urgent that waits for you.

    You see what has happened since your last turn, and play as in any match.
    'leave' closes it, at no cost. Other players' matches open for watching.
    """
    me, services = connection.me, connection.services
    if me.tables:
        raise Refusal(Reason.ALREADY_PLAYING)
    if arguments and not is_number(arguments):
        return "** usage: open [MATCH]"
    waiting = [int(arguments)] if arguments else await services.matches.awaiting(me.id)
    if not waiting:
        return "** No correspondence match waits for you."
    connection.hold_events()
    await connection.open_match(waiting[0])
    if me.listing.status.watching:
        connection.watched = None
        await services.lobby.unwatch(me.key)
    said = []
    with suppress(Refusal):  # a finished match's chat is its players' alone
        said = await services.lobby.earlier_chat(me.key, waiting[0])
    return [f"** You open correspondence match {waiting[0]}.", *transcript(said[-_CHAT_LINES:])]


@command("holiday", "[DAYS|off]")
async def holiday(connection: TextConnection, arguments: str) -> Reply:
    """Stop all your correspondence clocks for some days, or start them again.

    You have 21 days a year. Coming back early keeps the rest for later.
    """
    me, matches = connection.me, connection.services.matches
    if arguments:
        days = "0" if arguments.lower() == "off" else arguments
        if not is_number(days):
            return "** usage: holiday [DAYS|off]"
        state = await matches.take_holiday(me.id, int(days))
    else:
        state = await matches.holiday(me.id)
    lines = [f"** Holiday left this year: {duration(state.seconds_left)}."]
    if state.until and not arguments:
        lines.append(f"** You are on holiday until {short_date(state.until, me)}.")
    return lines


@command("autobearoff", "[on|off]")
async def autobearoff(connection: TextConnection, arguments: str) -> Reply:
    """Have the server play out your correspondence bear-offs once contact is over."""
    me, word = connection.me, arguments.lower()
    if word not in ("", "on", "off"):
        return "** usage: autobearoff [on|off]"
    if word:
        await connection.services.accounts.set_preferences(me.account, autobearoff=word == "on")
    if me.preferences.autobearoff:
        return "** The server plays out your correspondence bear-offs."
    return "** You play your correspondence bear-offs yourself."


def _row(match: OpenMatch, user_id: int) -> str:
    info = match.info
    seat = info.seat_of(user_id)
    score = f"{match.score[seat]}-{match.score[1 - seat]}/{info.terms.length}"
    task = _DECISIONS[match.glance.decision] if match.awaited == seat else "wait"
    seconds = max(0, int((match.deadline - datetime.now(UTC)).total_seconds()))
    left = "on holiday" if match.holidays[match.awaited] else duration(seconds)
    return _ROW.format(info.id, info.players[1 - seat], score, task, left)
