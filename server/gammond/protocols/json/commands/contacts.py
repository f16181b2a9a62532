"""Friends, ignoring, and reading what was said earlier."""

from datetime import datetime

from typing_extensions import TypedDict

from gammond.model.chat import Line, Relation
from gammond.protocols.json import shapes, wire
from gammond.protocols.json.command_table import command
from gammond.protocols.json.commands.company import Switch, Switched
from gammond.protocols.json.commands.lobby import Named
from gammond.protocols.json.connection import JsonConnection
from gammond.protocols.json.requests import Request


class Place(Request):
    match: int | None = None


class Friend(TypedDict):
    name: str
    rating: float
    last_seen: datetime | None
    status: wire.Player | None


class Contacts(TypedDict):
    friends: list[Friend]
    ignored: list[str]


KeptLine = TypedDict(
    "KeptLine", {"channel": str, "from": str, "text": str, "sent_at": datetime, "seq": int | None}
)


class KeptLines(TypedDict):
    lines: list[KeptLine]


class Conversation(TypedDict):
    name: str
    unread: int
    last: KeptLine


class Conversations(TypedDict):
    conversations: list[Conversation]


@command("follow", Switch)
async def follow(connection: JsonConnection, request: Switch) -> Switched:
    """Add a player to your friends, or take them off."""
    return await _relate(connection, Relation.FOLLOWS, request)


@command("ignore", Switch)
async def ignore(connection: JsonConnection, request: Switch) -> Switched:
    """Get no chat, messages or invitations from a player, until you undo it."""
    return await _relate(connection, Relation.IGNORES, request)


@command("contacts", Request)
async def contacts(connection: JsonConnection, request: Request) -> Contacts:
    """The players you follow, with who of them is on, and those you ignore."""
    services, key = connection.services, connection.me.key
    ignored = await services.lobby.related(key, Relation.IGNORES)
    friends: list[Friend] = []
    for account in await services.lobby.related(key, Relation.FOLLOWS):
        status = services.directory.status_of(account.name)
        friends.append(
            {
                "name": account.name,
                "rating": account.rating,
                "last_seen": account.last_logout_at or account.last_login_at,
                "status": shapes.status_json(status) if status else None,
            }
        )
    return {"friends": friends, "ignored": [each.name for each in ignored]}


@command("conversations", Request)
async def conversations(connection: JsonConnection, request: Request) -> Conversations:
    """Your private conversations: the unread ones, and then the latest."""
    found = await connection.services.lobby.conversations(connection.me.key)
    return {
        "conversations": [
            {"name": each.name, "unread": each.unread, "last": _line(each.last)} for each in found
        ]
    }


@command("conversation", Named)
async def conversation(connection: JsonConnection, request: Named) -> KeptLines:
    """What you and one player have written to each other."""
    lines = await connection.services.lobby.conversation(connection.me.key, request.name)
    return {"lines": [_line(each) for each in lines]}


@command("mark_read", Named)
async def mark_read(connection: JsonConnection, request: Named) -> None:
    """You have read what a player wrote."""
    await connection.services.lobby.mark_read(connection.me.key, request.name)


@command("chat_log", Place)
async def chat_log(connection: JsonConnection, request: Place) -> KeptLines:
    """The chat of a match, or the last shouts."""
    lines = await connection.services.lobby.earlier_chat(connection.me.key, request.match)
    return {"lines": [_line(each) for each in lines]}


async def _relate(connection: JsonConnection, kind: Relation, request: Switch) -> Switched:
    name = await connection.services.lobby.relate(connection.me.key, kind, request.name, request.on)
    return {"name": name, "on": request.on}


def _line(line: Line) -> KeptLine:
    return {
        "channel": line.channel,
        "from": line.sender,
        "text": line.text,
        "sent_at": line.sent_at,
        "seq": line.seq,
    }
