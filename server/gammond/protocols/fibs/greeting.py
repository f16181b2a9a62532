"""What a member is told on logging in, and the lists that `motd` and `who` repeat."""

from collections.abc import Iterator
from datetime import UTC, datetime

from gammond.gateway.directory import Listing
from gammond.gateway.session import Session
from gammond.model.accounts import Account
from gammond.model.text import printable
from gammond.protocols.fibs.connection import TextConnection
from gammond.protocols.fibs.presence import END_OF_STATUSES, shelf_lines, status_lines
from gammond.rules.terms import UNLIMITED_REDOUBLES

_STATUSES_AT_ONCE = 100
_BYTES_AT_ONCE = 24_000
_FRESH_STATUSES_PER_SECOND = 200


async def greet(connection: TextConnection, before: Account, again: bool) -> None:
    """`before` is the account as it stood before this login."""
    last_login = (before.last_login_at or datetime.now(UTC)).astimezone(UTC)
    host = before.last_address or "-"
    if connection.is_clip:
        welcome = f"1 {before.name} {int(last_login.timestamp())} {host}"
        connection.say(welcome, _own_info(connection.me), *motd_lines(connection))
        await _list_everyone(connection)
    else:
        connection.say(
            f"** User {before.name} authenticated.",
            f"** Last login: {last_login.ctime()}  from {host}",
            *motd_lines(connection),
        )
    if again:  # last, since a bot takes any line before the welcome for a failed login
        connection.say(connection.habits.remark("** Warning: You are already logged in."))


def motd_lines(connection: TextConnection) -> list[str]:
    """In a frame, so that no line of it can pass for a numbered message."""
    lines = [printable(line) for line in connection.services.house_rules.motd.splitlines()]
    width = max(map(len, lines), default=0)
    edge = f"+{'-' * (width + 2)}+"
    framed = [edge, *(f"| {line:{width}} |" for line in lines), edge]
    return ["3", *framed, "4"] if connection.is_clip else framed


async def list_statuses(connection: TextConnection, listings: list[Listing]) -> None:
    idle_lag = len(listings) / _FRESH_STATUSES_PER_SECOND
    parts = (
        listings[at : at + _STATUSES_AT_ONCE] for at in range(0, len(listings), _STATUSES_AT_ONCE)
    )
    reader, hidden = connection.me, connection.habits.hidden_host
    await _send_run(connection, (status_lines(part, reader, idle_lag, hidden) for part in parts))


async def _list_everyone(connection: TextConnection) -> None:
    directory = connection.services.directory
    idle_lag = len(directory) / _FRESH_STATUSES_PER_SECOND
    filled = (shelf for shelf in directory.shelves if shelf.listings)
    reader, hidden = connection.me, connection.habits.hidden_host
    await _send_run(connection, (shelf_lines(shelf, reader, idle_lag, hidden) for shelf in filled))


async def _send_run(connection: TextConnection, parts: Iterator[bytes]) -> None:
    """One unbroken run of `5` lines and its `6`, at the pace of the reader."""
    connection.hold_events()
    unsent = 0
    for lines in parts:
        connection.terminal.show(lines)
        unsent += len(lines)
        if unsent > _BYTES_AT_ONCE:
            unsent = 0
            await connection.drain()
        if connection.closed:
            return
    connection.say(END_OF_STATUSES)


def _own_info(member: Session) -> str:
    own, account = member.preferences, member.account
    redoubles = "unlimited" if own.redoubles == UNLIMITED_REDOUBLES else own.redoubles
    return (
        f"2 {member.name} {own.allowpip:d} {own.autoboard:d} {own.autodouble:d} {own.automove:d} "
        f"{member.listing.status.away is not None:d} {own.bell:d} {own.crawford:d} {own.double:d} "
        f"{account.experience} {own.greedy:d} {own.moreboards:d} {own.moves:d} {own.notify:d} "
        f"{account.rating:.2f} {own.ratings:d} {own.ready:d} {redoubles} {own.report:d} "
        f"{own.silent:d} {own.timezone}"
    )
