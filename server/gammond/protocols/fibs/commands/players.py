"""What is known of players, whether or not they are here."""

import re
import time
from collections.abc import Iterator

from gammond.gateway.session import Session
from gammond.model.accounts import Account
from gammond.model.profile import Profile
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Status
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.protocols.fibs.presence import host_for
from gammond.protocols.fibs.wording import long_date, minutes

_RANKED_FROM = 50
_LISTED = 20
_WIDEST_RANGE = 100
_RANGE = re.compile(r"(?:from +)?([0-9]{1,9}) +to +([0-9]{1,9})", re.IGNORECASE)


@command(
    "whois",
    "NAME",
    in_fibs=True,
    refusals={Reason.UNKNOWN_USER: "No information found on user {name}."},
)
async def whois(connection: TextConnection, arguments: str) -> Reply:
    """Show a player's rating, and how reliably they finish their matches."""
    if not arguments:
        return "** please give a name as an argument."
    services = connection.services
    try:
        account = await services.accounts.named(arguments, deleted_too=True)
    except Refusal:
        account = await services.accounts.named(services.directory.complete(arguments))
    found = await services.lobby.profile(account)
    return _whois(found, services.directory.status_of(account.name), connection.me)


@command("last", "[NAME]", in_fibs=True)
async def last(connection: TextConnection, arguments: str) -> Reply:
    """Show when a player last logged in, or the latest logins."""
    services = connection.services
    if arguments:
        listed = [await services.accounts.named(arguments)]
    else:
        listed = await services.accounts.recent_logins(_LISTED)
    return ["Last logins:", *(f"  {a.name:20} {_last_login(a, connection.me)}" for a in listed)]


@command("ratings", "[NAME|from A to B]", in_fibs=True)
async def ratings(connection: TextConnection, arguments: str) -> Reply:
    """List the best players, one player, or a range of ranks.

    Your own row has a star. A rank needs an experience of 50.
    """
    services, reader = connection.services, connection.me
    subjects = [reader.account]
    first, last = 1, _LISTED
    if span := _RANGE.fullmatch(arguments):
        first, last = sorted(map(int, span.groups()))
        if last - first > _WIDEST_RANGE:
            return f"** range currently limited to {_WIDEST_RANGE}."
    elif " " in arguments:
        return "** usage: ratings [<name>|from <rank> to <rank>]"
    elif arguments:
        subjects.append(await services.accounts.named(arguments))
        last = 0
    listed = await services.players.ranks(first, last, min_experience=_RANKED_FROM)
    rows: dict[str, tuple[int | None, float, int]] = {
        row.name: (row.rank, row.rating, row.experience) for row in listed
    }
    for account in subjects:
        if account.name not in rows:
            ranked = await services.players.rank_of(account.id, min_experience=_RANKED_FROM)
            rows[account.name] = ranked.rank if ranked else None, account.rating, account.experience
    lines = [" rank name            rating    Experience"]
    for name in sorted(rows, key=lambda name: rows[name][0] or float("inf")):
        rank, rating, experience = rows[name]
        star = "*" if name == reader.name else " "
        lines.append(f"{star}{rank or '-':>4} {name:15} {rating:7.2f} {experience:8}")
    return lines


def _last_login(account: Account, reader: Session) -> str:
    if account.last_login_at is None:
        return "never"
    host = host_for(reader, account.name, account.last_address)
    return f"{long_date(account.last_login_at, reader)} from {host}"


def _whois(found: Profile, status: Status | None, reader: Session) -> Iterator[str]:
    account = found.account
    yield f"Information about {account.name}:"
    yield f"  Last login:  {_last_login(account, reader)}"
    if status:
        yield f"  Still logged in. {minutes(time.time() - status.active_at)} minutes idle."
        yield f"  {account.name} is {_activity(status)}."
        if status.away is not None:
            yield f"  {account.name} is away: {status.away}"
    else:
        if account.last_logout_at:
            yield f"  Last logout: {long_date(account.last_logout_at, reader)}"
        yield "  Not logged in right now."
    yield f"  Rating: {account.rating:.2f} Experience: {account.experience}"
    if account.is_provisional:  # on a line of its own, since clients parse the one above
        yield "  The rating is provisional."
    rate = "-" if found.completion_rate is None else f"{found.completion_rate:.0%}"
    yield f"  Completion rate: {rate}  Saved matches: {len(found.saved)} ({found.blamed} to blame)"
    if account.is_bot:
        yield "  A program plays on this account."
    # KBackgammon swallows all output until it has seen this line.
    yield f"  Email address: {account.email}" if account.email else "  No email address."


def _activity(status: Status) -> str:
    if status.opponent:
        return f"playing with {status.opponent}"
    watching = f"watching {status.watching}" if status.watching else "not watching"
    return f"{'' if status.ready else 'not '}ready to play, {watching}, not playing"
