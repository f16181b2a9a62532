"""Asking a member for a password without showing it."""

from gammond.protocols.fibs.connection import Handler, Reply, TextConnection
from gammond.protocols.fibs.terminal import Mode

HOW_TO_CANCEL = "Your typing is hidden. An empty line cancels."


def can_ask(connection: TextConnection) -> bool:
    """A client program gets no prompts, and its next command would be taken for the answer."""
    return connection.mode is Mode.TELNET and connection.me.preferences.telnet


def ask_password(connection: TextConnection, prompt: str, then: Handler) -> None:
    async def unless_empty(connection: TextConnection, password: str) -> Reply:
        return await then(connection, password) if password else "** Nothing was changed."

    connection.ask_secret(prompt, unless_empty)
