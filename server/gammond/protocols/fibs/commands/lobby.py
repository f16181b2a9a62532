"""Who is here, and what they are doing."""

import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from gammond.gateway.session import Session
from gammond.model.views import Status
from gammond.protocols.fibs.command_table import command, complete, split_word
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.greeting import list_statuses
from gammond.protocols.fibs.presence import host_for
from gammond.protocols.fibs.wording import counted, local_time, match_name, minutes

_WHO_ARGUMENTS = "[NAME|ready|playing|away|from HOST|count]"
_FILTERS: dict[str, Callable[[Status], bool]] = {
    "ready": lambda user: user.ready and user.has_free_seat,
    "playing": lambda user: user.playing,
    "away": lambda user: user.away is not None,
}
_ORDERS: dict[str, Callable[[Status], float | str]] = {
    "login": lambda user: user.logged_in_at,
    "name": lambda user: user.name.lower(),
    "rating": lambda user: user.rating,
    "rrating": lambda user: -user.rating,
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
    directory = connection.services.directory
    user = directory.require(
        directory.complete(arguments) if arguments else connection.me.name
    ).status
    host = host_for(connection.me, user.name, user.address)
    return f"The address of {user.name} is {host}."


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
            return await _games(connection)
        case "watchers":
            return _watchers(connection)
        case "saved":
            return await _saved(connection)
        case "savedcount":
            return await _saved_count(connection, name or connection.me.name)
        case "away":
            return away_list(connection)
        case "max":
            most = connection.services.settings.max_connections
            return f"max_logins is {most} (maximum: {most})"
        case _:
            return f"** Don't know how to show {word}"


def away_list(connection: TextConnection) -> Reply:
    rows = [f"{m.name}: {m.away}" for m in _everyone(connection) if m.away is not None]
    return ["The following users are away:", *rows] if rows else "None of the users is away."


async def _who(
    connection: TextConnection,
    arguments: str,
    table: Callable[[list[Status], Session], Iterator[str]],
) -> Reply:
    directory, reader = connection.services.directory, connection.me
    word, host = split_word(arguments.lower())
    if word == "count":
        return f"There are {len(directory)} users logged on."
    if not word:
        listings = list(directory)
    elif word in _FILTERS:
        listings = [each for each in directory if _FILTERS[word](each.status)]
    elif word == "from" and host:
        listings = [
            each
            for each in directory
            if host in host_for(reader, each.status.name, each.status.address)
        ]
    else:
        name = directory.complete(split_word(arguments)[0])
        listings = (
            [] if connection.is_clip and not directory.get(name) else [directory.require(name)]
        )
    order = _ORDERS[reader.preferences.sortwho]
    listings.sort(key=lambda each: order(each.status))
    if not connection.is_clip:
        return table([each.status for each in listings], reader)
    await list_statuses(connection, listings)
    return None


def _everyone(connection: TextConnection) -> Iterator[Status]:
    return (listing.status for listing in connection.services.directory)


def _who_table(users: list[Status], reader: Session) -> Iterator[str]:
    yield "No  S  username        rating   exp login  idle from"
    for number, user in enumerate(users, 1):
        standing = f"{user.name[:14]:14} {user.rating:7.2f} {user.experience:5}"
        yield f"{number:2} {_flags(user, ' ')} {standing} {_session(user, reader)}"


def _raw_who_table(users: list[Status], reader: Session) -> Iterator[str]:
    for number, user in enumerate(users, 1):
        standing = f"{user.name} {user.rating:.2f} {user.experience}"
        yield f"who: {number:2} {_flags(user, '-')} {standing} {_session(user, reader)}"
    yield "who:end"


def _flags(user: Status, blank: str) -> str:
    first = "P" if not user.has_free_seat else "R" if user.ready else "-"
    return first + ("W" if user.watching else blank) + (blank if user.away is None else "A")


def _session(user: Status, reader: Session) -> str:
    login = local_time(datetime.fromtimestamp(user.logged_in_at, UTC), reader)
    idle = minutes(time.time() - user.active_at)
    return f"{login:%H:%M} {idle:>5} {host_for(reader, user.name, user.address)}"


async def _games(connection: TextConnection) -> Reply:
    lobby, rows = connection.services.lobby, ["List of games:"]
    for info, score, _ in reversed(
        await lobby.live_matches(None, await lobby.count_live_matches())
    ):
        first, second = info.players
        rows.append(f"{first:15} - {second:>15} ({match_name(info.terms)} {score[0]}-{score[1]})")
    return rows


def _watchers(connection: TextConnection) -> Reply:
    rows = [f"{s.name} is watching {s.watching}." for s in _everyone(connection) if s.watching]
    return ["Watching players:", *rows] if rows else "Watching players: none."


async def _saved(connection: TextConnection) -> Reply:
    services, me, rows = connection.services, connection.me, []
    for saved in await services.lobby.saved(me.key):
        name, seat = saved.opponent_of(me.id), saved.info.seat_of(me.id)
        opponent = services.directory.status_of(name)
        mark = "  " if opponent is None else "**" if _FILTERS["ready"](opponent) else " *"
        length = saved.info.terms.length or "unlimited"
        rows.append(
            f"{mark}{name:20} {length:>4} {saved.score[seat]:16} - {saved.score[1 - seat]:2}"
        )
    heading = "  opponent          matchlength   score (your points first)"
    return [heading, *rows] if rows else "no saved games."


async def _saved_count(connection: TextConnection, name: str) -> Reply:
    account = await connection.services.accounts.named(name)
    count = len((await connection.services.lobby.profile(account)).saved)
    return f"{account.name} has {counted(count, 'saved game') if count else 'no saved games'}."
