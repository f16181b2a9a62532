"""Help: a page for every command, made from the table, and a few on other topics."""

import textwrap
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from gammond.model.accounts import Role
from gammond.moderation.staff import ORDERS
from gammond.protocols.fibs.command_table import (
    COMMANDS,
    Command,
    command,
    complete,
    find_command,
)
from gammond.protocols.fibs.connection import Reply, TextConnection

TOPICS = {
    page.name.removesuffix(".txt"): page.read_text().splitlines()
    for page in files("gammond.protocols.fibs").joinpath("help").iterdir()
}
TOPICS["!!"] = TOPICS.pop("repeat")  # not a name for a file
_HEADINGS = {
    "matchmaking": "Find a match",
    "offers": "Find a match",
    "invitations": "Find a match",
    "play": "Play",
    "variants": "Variants",
    "correspondence": "Slow matches",
    "tournaments": "Tournaments",
    "looking": "Look",
    "company": "Talk",
    "contacts": "Contacts",
    "lobby": "The lobby",
    "players": "Players",
    "dice": "Dice",
    "history": "Past matches",
    "analysis": "Analysis",
    "positions": "Positions",
    "practice": "Practice",
    "settings": "Settings",
    "account": "Your account",
    "notifications": "Your account",
    "second_factor": "Your account",
    "moderation": "Good order",
    "about": "The server",
    "help": "Help",
}
"""By the module that declares a command. One that is missing here comes under "More"."""


@command("help", "[COMMAND|TOPIC]", aliases=("man",), in_fibs=True)
async def show_help(connection: TextConnection, arguments: str) -> Reply:
    """List the commands, or explain one."""
    word = arguments.lower()
    if word in ("", "commands"):
        return _overview(connection.me.account.role)
    if word not in TOPICS and (found := find_command(word)):
        return _page(found)
    if topic := complete(word, TOPICS):
        return [f"  {line}".rstrip() for line in TOPICS[topic]]
    return f"** No help available on {arguments}"


@cache
def _overview(reader: Role) -> tuple[str, ...]:
    groups: dict[str, list[str]] = {heading: [] for heading in _HEADINGS.values()}
    for name, declared in COMMANDS.items():
        role = ORDERS[name].role if name in ORDERS else None
        if role is None or reader.includes(role):
            module = declared.handler.__module__.rpartition(".")[2]
            groups.setdefault(_HEADINGS.get(module, "More"), []).append(name)
    lines = ["Type 'help' and one of these words. New here? Start with 'help beginner'."]
    for heading, words in [*groups.items(), ("Topics", sorted(TOPICS))]:
        lines += textwrap.wrap(
            " ".join(words), 78, initial_indent=f"  {heading:14}", subsequent_indent=" " * 16
        )
    return (*lines, "Most commands can be shortened, and !! repeats the last one.")


def _page(declared: Command) -> Iterator[str]:
    """Indented, so that no client takes a line of it for something that has happened."""
    yield f"  Usage: {declared.usage}"
    summary, *details = declared.help
    yield from textwrap.wrap(summary, 78, initial_indent="  ", subsequent_indent="  ")
    yield from (f"  {line}".rstrip() for line in details)
    if declared.other_names:
        yield f"  Also typed as: {', '.join(declared.other_names)}"
