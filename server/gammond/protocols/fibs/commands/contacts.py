"""Friends, ignoring, and reading what was said earlier."""

from gammond.model.accounts import Account
from gammond.model.chat import Line, Relation
from gammond.model.views import Status
from gammond.protocols.fibs.command_table import command
from gammond.protocols.fibs.connection import Reply, TextConnection

_LINES_SHOWN = 40
_NOTHING = "** Nothing has been said."


@command("follow", "NAME")
async def follow(connection: TextConnection, arguments: str) -> Reply:
    """Add a player to your friends."""
    if not arguments:
        return "** Follow whom?"
    return f"** You follow {await _relate(connection, Relation.FOLLOWS, arguments, True)}."


@command("unfollow", "NAME")
async def unfollow(connection: TextConnection, arguments: str) -> Reply:
    """Take a player off your friends."""
    if not arguments:
        return "** Unfollow whom?"
    return f"** You do not follow {await _relate(connection, Relation.FOLLOWS, arguments, False)}."


@command("friends")
async def friends(connection: TextConnection, arguments: str) -> Reply:
    """List the players you follow, and who of them is on."""
    services = connection.services
    followed = await services.lobby.related(connection.me.key, Relation.FOLLOWS)
    listed = [(each, services.directory.status_of(each.name)) for each in followed]
    listed.sort(key=lambda pair: pair[1] is None)
    return [_friend(*pair) for pair in listed] or "** You follow nobody. Type 'follow NAME'."


@command("ignore", "[NAME]")
async def ignore(connection: TextConnection, arguments: str) -> Reply:
    """Get no chat, messages or invitations from a player, until you unignore them."""
    if arguments:
        return f"** You ignore {await _relate(connection, Relation.IGNORES, arguments, True)}."
    ignored = await connection.services.lobby.related(connection.me.key, Relation.IGNORES)
    return f"** Ignored users: {', '.join(each.name for each in ignored) or 'none'}."


@command("unignore", "NAME")
async def unignore(connection: TextConnection, arguments: str) -> Reply:
    """Stop ignoring a player."""
    if not arguments:
        return "** Unignore whom?"
    return f"** You do not ignore {await _relate(connection, Relation.IGNORES, arguments, False)}."


@command("messages", "[NAME]")
async def messages(connection: TextConnection, arguments: str) -> Reply:
    """List your private conversations, or read the one with a player."""
    lobby, key = connection.services.lobby, connection.me.key
    if arguments:
        lines = await lobby.conversation(key, arguments)
        await lobby.mark_read(key, arguments)
        return transcript(lines) or _NOTHING
    return [
        f"** With {each.name}: {each.unread} unread, last on {each.last.sent_at:%Y-%m-%d}."
        for each in await lobby.conversations(key)
    ] or "** You have no conversations."


@command("chatlog", "[MATCH]")
async def chatlog(connection: TextConnection, arguments: str) -> Reply:
    """Read the last shouts, or the chat of the match with that number."""
    if arguments and not (arguments.isdecimal() and len(arguments) < 19):
        return "** usage: chatlog [match number]"
    match_id = int(arguments) if arguments else None
    lines = await connection.services.lobby.earlier_chat(connection.me.key, match_id)
    return transcript(lines) or _NOTHING


async def _relate(connection: TextConnection, kind: Relation, name: str, on: bool) -> str:
    return await connection.services.lobby.relate(connection.me.key, kind, name, on)


def _friend(account: Account, status: Status | None) -> str:
    if status and status.opponent:
        return f"** Friend {account.name}: playing {status.opponent}."
    if status:
        return f"** Friend {account.name}: on."
    if seen := account.last_logout_at or account.last_login_at:
        return f"** Friend {account.name}: last here {seen:%Y-%m-%d %H:%M} UTC."
    return f"** Friend {account.name}: not on."


def transcript(lines: list[Line]) -> list[str]:
    """In none of FIBS's words, so that no client takes an old line for a new one."""
    return [
        f"** {line.sent_at:%Y-%m-%d %H:%M} UTC <{line.sender}> {line.text}"
        for line in lines[-_LINES_SHOWN:]
    ]
