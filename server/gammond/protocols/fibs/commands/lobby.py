"""Who is here, and what they are doing."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from gammond.club.member import Member
from gammond.club.saved import resumable
from gammond.protocols.fibs.command_table import Reply, command, complete, split_word
from gammond.protocols.fibs.greeting import list_statuses
from gammond.protocols.fibs.presence import host_for
from gammond.protocols.fibs.wording import counted, local_time, match_name, minutes

if TYPE_CHECKING:
    from gammond.protocols.fibs.connection import TextConnection

_WHO_ARGUMENTS = "[NAME|ready|playing|away|from HOST|count]"
_FILTERS: dict[str, Callable[[Member], bool]] = {
    "ready": lambda member: member.preferences.ready and member.is_free,
    "playing": lambda member: bool(member.tables),
    "away": lambda member: member.away is not None,
}
_ORDERS: dict[str, Callable[[Member], float | str]] = {
    "login": lambda member: member.logged_in_at,
    "name": lambda member: member.name.lower(),
    "rating": lambda member: member.account.rating,
    "rrating": lambda member: -member.account.rating,
}
_TOPICS = ("away", "games", "max", "saved", "savedcount", "watchers")


@command("who", _WHO_ARGUMENTS, in_fibs=True)
async def who(connection: TextConnection, arguments: str) -> Reply:
    """List the players who are here.

    In the column S, R is ready, P playing, W watching and A away.
    """
    return await _who(connection, arguments, _who_table)


@command("rawwho", _WHO_ARGUMENTS, in_fibs=True)
async def rawwho(connection: TextConnection, arguments: str) -> Reply:
    """As 'who', in a form for programs."""
    return await _who(connection, arguments, _raw_who_table)


@command("where", "[NAME]", in_fibs=True)
async def where(connection: TextConnection, arguments: str) -> Reply:
    """Show the address from which you are connected. Others' are hidden."""
    roster = connection.club.roster
    member = roster.require(roster.complete(arguments)) if arguments else connection.me
    host = host_for(connection.me, member.name, member.arrival.address)
    return f"The address of {member.name} is {host}."


@command("show", "games|watchers|saved|savedcount [NAME]|away|max", in_fibs=True)
async def show(connection: TextConnection, arguments: str) -> Reply:
    """List the matches in play, the watchers, or your saved matches.

    In 'show saved', ** marks an opponent who is ready, and * one who is here.
    """
    word, name = split_word(arguments)
    if not word:
        return "** show what?"
    # Every start of "saved" is one of "savedcount" too, and means the shorter word.
    match "saved" if "saved".startswith(word.lower()) else complete(word, _TOPICS):
        case "games":
            return _games(connection)
        case "watchers":
            return _watchers(connection)
        case "saved":
            return _saved(connection)
        case "savedcount":
            return await _saved_count(connection, name or connection.me.name)
        case "away":
            return away_list(connection)
        case "max":
            most = connection.club.settings.max_connections
            return f"max_logins is {most} (maximum: {most})"
        case _:
            return f"** Don't know how to show {word}"


def away_list(connection: TextConnection) -> Reply:
    rows = [f"{m.name}: {m.away}" for m in connection.club.roster if m.away is not None]
    return ["The following users are away:", *rows] if rows else "None of the users is away."


async def _who(
    connection: TextConnection,
    arguments: str,
    table: Callable[[list[Member], Member], Iterator[str]],
) -> Reply:
    roster, reader = connection.club.roster, connection.me
    word, host = split_word(arguments.lower())
    if word == "count":
        return f"There are {len(roster)} users logged on."
    if not word:
        members = list(roster)
    elif word in _FILTERS:
        members = list(filter(_FILTERS[word], roster))
    elif word == "from" and host:
        members = [m for m in roster if host in host_for(reader, m.name, m.arrival.address)]
    else:
        name = roster.complete(split_word(arguments)[0])
        members = [] if connection.is_clip and not roster.get(name) else [roster.require(name)]
    members.sort(key=_ORDERS[reader.preferences.sortwho])
    if not connection.is_clip:
        return table(members, reader)
    await list_statuses(connection, members)
    return None


def _who_table(members: list[Member], reader: Member) -> Iterator[str]:
    yield "No  S  username        rating   exp login  idle from"
    for number, member in enumerate(members, 1):
        account = member.account
        standing = f"{member.name[:14]:14} {account.rating:7.2f} {account.experience:5}"
        yield f"{number:2} {_flags(member, ' ')} {standing} {_session(member, reader)}"


def _raw_who_table(members: list[Member], reader: Member) -> Iterator[str]:
    for number, member in enumerate(members, 1):
        standing = f"{member.name} {member.account.rating:.2f} {member.account.experience}"
        yield f"who: {number:2} {_flags(member, '-')} {standing} {_session(member, reader)}"
    yield "who:end"


def _flags(member: Member, blank: str) -> str:
    first = (
        "P" if member.tables and not member.is_free else "R" if member.preferences.ready else "-"
    )
    return first + ("W" if member.watching else blank) + (blank if member.away is None else "A")


def _session(member: Member, reader: Member) -> str:
    login = local_time(datetime.fromtimestamp(member.logged_in_at, UTC), reader)
    idle = minutes(time.time() - member.active_at)
    return f"{login:%H:%M} {idle:>5} {host_for(reader, member.name, member.arrival.address)}"


def _games(connection: TextConnection) -> Iterator[str]:
    yield "List of games:"
    for table in connection.club.hall.in_play():
        (first, second), score = table.info.players, table.match.score
        yield f"{first:15} - {second:>15} ({match_name(table.info.terms)} {score[0]}-{score[1]})"


def _watchers(connection: TextConnection) -> Reply:
    roster = connection.club.roster
    rows = [f"{each.name} is watching {each.watching.name}." for each in roster if each.watching]
    return ["Watching players:", *rows] if rows else "Watching players: none."


def _saved(connection: TextConnection) -> Reply:
    member, rows = connection.me, []
    for saved in resumable(member.id, member.saved):
        name, seat = saved.opponent_of(member.id), saved.info.seat_of(member.id)
        opponent = connection.club.roster.get(name)
        mark = "  " if opponent is None else "**" if _FILTERS["ready"](opponent) else " *"
        length = saved.info.terms.length or "unlimited"
        rows.append(
            f"{mark}{name:20} {length:>4} {saved.score[seat]:16} - {saved.score[1 - seat]:2}"
        )
    heading = "  opponent          matchlength   score (your points first)"
    return [heading, *rows] if rows else "no saved games."


async def _saved_count(connection: TextConnection, name: str) -> Reply:
    account = await connection.club.accounts.named(name)
    count = len(await connection.club.saved.of(account))
    return f"{account.name} has {counted(count, 'saved game') if count else 'no saved games'}."
