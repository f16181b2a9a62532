"""Toggles and variables."""

import textwrap
from typing import NamedTuple

from gammond.model.preferences import Preferences, timezones
from gammond.model.refusals import Refusal
from gammond.protocols.fibs.command_table import command, complete, split_word
from gammond.protocols.fibs.connection import Reply, TextConnection
from gammond.rules.terms import MAX_REDOUBLES, UNLIMITED_REDOUBLES


class Toggle(NamedTuple):
    yes: str
    no: str


def _unless(negative: str, positive: str, sentence: str) -> Toggle:
    return Toggle(sentence.format(positive), sentence.format(negative))


TOGGLES = {
    "allowpip": Toggle(
        "You allow the use the server's 'pip' command.",  # the missing "of" is FIBS's
        "You don't allow the use of the server's 'pip' command.",
    ),
    "autoboard": _unless("won't", "will", "The board {} be refreshed after every move."),
    "autodouble": _unless(
        "don't agree", "agree", "You {} that doublets during opening double the cube."
    ),
    "automove": _unless("won't", "will", "Forced moves {} be done automatically."),
    "bell": _unless(
        "won't", "will", "Your terminal {} ring the bell if someone talks to you or invites you"
    ),
    "crawford": Toggle(
        "You insist on playing with the Crawford rule.",
        "You would like to play without using the Crawford rule.",
    ),
    "double": _unless("won't", "will", "You {} be asked if you want to double."),
    "greedy": _unless("Won't", "Will", "{} use automatic greedy bearoffs."),
    "moreboards": _unless("Won't", "Will", "{} send rawboards after rolling."),
    "moves": _unless("won't see", "want", "You {} a list of moves after this game."),
    "notify": _unless("You won't", "You'll", "{} be notified when new users log in."),
    "ratings": _unless("You won't", "You'll", "{} see how the rating changes are calculated."),
    "ready": Toggle(
        "You're now ready to invite or join someone.", "You're now refusing to play with someone."
    ),
    "report": _unless("won't", "will", "You {} be informed about starting and ending matches."),
    "silent": _unless("will", "won't", "You {} hear what other players shout."),
    "telnet": Toggle(
        "You use telnet and don't need extra 'newlines'.",
        "You use a client program and will receive extra 'newlines'.",
    ),
    "wrap": Toggle(
        "The server will wrap long lines.", "Your terminal knows how to wrap long lines."
    ),
}
_BAD_VALUES = {
    "boardstyle": "Valid arguments are the numbers 1 to 3.",
    "linelength": "Valid arguments are the numbers 0 to 999. Use 0 for no linelength.",
    "pagelength": "Valid arguments are the numbers 0 to 999. Use 0 for no pagelength.",
    "redoubles": "Valid arguments are 'none', 'unlimited' and the numbers 1 to 99.",
    "sortwho": "Unknown value '{}'. Try 'login', 'name', 'rating' or 'rrating'.",
    "timezone": "Can't find timezone '{}'. Try one of:",
}
_REDOUBLE_WORDS = {"none": 0, "unlimited": UNLIMITED_REDOUBLES}
_SOME_ZONES = (
    "UTC America/Los_Angeles America/Chicago America/New_York America/Sao_Paulo Europe/London "
    "Europe/Berlin Europe/Istanbul Asia/Tehran Asia/Kolkata Asia/Tokyo Australia/Sydney"
)


@command("toggle", "[NAME ...]", in_fibs=True)
async def toggle(connection: TextConnection, arguments: str) -> Reply:
    """Show your toggles, or flip some.

    allowpip    allow pip counts in your matches
    autoboard   show the board after every move
    autodouble  tied opening rolls double the cube in unlimited matches
    automove    play forced moves for you
    bell        ring when someone talks to you or invites you
    crawford    insist on the Crawford rule
    double      ask before rolling, when you could double (for this game)
    greedy      bear off for you when there is no choice to make (for this game)
    moreboards  show a board after each roll too
    moves       list the moves when this game ends
    notify      tell of logins and logouts
    ratings     show how your rating changed
    ready       be open to invitations
    report      tell of matches that start and end
    silent      hear no shouts
    telnet      when off, end the prompt with a new line
    wrap        wrap long lines at your linelength
    """
    own = connection.me.preferences
    if not arguments:
        rows = [f"{name:16}{'YES' if getattr(own, name) else 'NO'}" for name in TOGGLES]
        return ["The current settings are:", *rows]
    changes: dict[str, bool] = {}
    lines = []
    for word in arguments.split():
        if name := _toggle_named(word):
            changes[name] = not changes.get(name, getattr(own, name))
            lines.append(f"** {TOGGLES[name].yes if changes[name] else TOGGLES[name].no}")
        else:
            lines.append(f"** Don't know how to toggle {word}")
    if changes:
        await _change(connection, **changes)
    return lines


@command("set", "[NAME [VALUE]]", in_fibs=True)
async def set_variable(connection: TextConnection, arguments: str) -> Reply:
    """Show your variables, or set one.

    boardstyle  1 or 2 draw the board; 3 is one line, for programs
    linelength  where 'toggle wrap' wraps; 0 means 80
    pagelength  pause long replies after this many lines; 0 never pauses
    redoubles   instant redoubles that you allow: none, unlimited or 1 to 99
    sortwho     the order of 'who': login, name, rating or rrating
    timezone    a name such as Europe/Berlin
    """
    if not arguments:
        rows = [f"{name + ':':12}{_value(connection, name)}" for name in _BAD_VALUES]
        return ["Settings of variables:", *rows]
    word, typed = split_word(arguments)
    name = complete(word, _BAD_VALUES)
    if name is None:
        return "** Invalid argument. Type 'help set'."
    if not typed:
        return f"Value of '{name}' is {_value(connection, name)}"
    try:
        connection.me.preferences.changed(**{name: (value := _parse_value(name, typed))})
    except Refusal:
        return [f"** {_BAD_VALUES[name].format(typed)}", *(_zones(typed) * (name == "timezone"))]
    await _change(connection, **{name: value})
    if name == "boardstyle":
        connection.boardstyle = connection.me.preferences.boardstyle
    shown = _value(connection, name)
    return f"Value of '{name}' set to {repr(shown) if shown in _REDOUBLE_WORDS else shown}."


@command("save", in_fibs=True)
async def save(connection: TextConnection, arguments: str) -> Reply:
    """Store your settings. Changing one stores them too."""
    await _change(connection)
    return "Settings saved."


async def _change(connection: TextConnection, **changes: object) -> None:
    connection.hold_events()
    await connection.services.accounts.set_preferences(connection.me.account, **changes)
    connection.terminal.suit(connection.mode, connection.me.preferences)


def _toggle_named(word: str) -> str | None:
    # Bots get ready with `toggle r`, which would otherwise be ambiguous.
    name = "ready" if "ready".startswith(word.lower()) else complete(word, [*TOGGLES, "autoroll"])
    return "double" if name == "autoroll" else name


def _value(connection: TextConnection, name: str) -> str:
    if name == "boardstyle":
        return str(connection.boardstyle)
    value = getattr(connection.me.preferences, name)
    words = {count: word for word, count in _REDOUBLE_WORDS.items() if name == "redoubles"}
    return words.get(value, str(value))


def _parse_value(name: str, typed: str) -> int | str:
    if name == "redoubles" and (word := complete(typed, _REDOUBLE_WORDS)):
        return _REDOUBLE_WORDS[word]
    if Preferences.model_fields[name].annotation is int and typed.isascii() and typed.isdigit():
        return int(typed) if name != "redoubles" or int(typed) <= MAX_REDOUBLES else typed
    return "UTC" if typed.upper() == "UTC" and name == "timezone" else typed.lower()


def _zones(typed: str) -> list[str]:
    """The zones whose names hold what was typed, or else some well-known ones."""
    like = sorted(name for key, name in timezones().items() if typed.lower() in key)
    names = " ".join(like[:40]) or _SOME_ZONES
    return textwrap.wrap(names, 78, initial_indent="  ", subsequent_indent="  ")
