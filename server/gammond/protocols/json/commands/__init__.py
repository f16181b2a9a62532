"""Every JSON request. Importing a module enters its requests in the table."""

from gammond.protocols.json.command_table import COMMANDS
from gammond.protocols.json.commands import (  # noqa: F401
    account,
    analysis,
    company,
    contacts,
    correspondence,
    lobby,
    login,
    matchmaking,
    moderation,
    notifications,
    personal_data,
    play,
    positions,
    second_factor,
    tournaments,
)

__all__ = ["COMMANDS"]
