"""Every JSON request. Importing a module enters its requests in the table."""

from gammond.protocols.json.commands import (
    account,
    analysis,
    company,
    lobby,
    login,
    matchmaking,
    moderation,
    personal_data,
    play,
)
from gammond.protocols.json.requests import COMMANDS

__all__ = [
    "COMMANDS",
    "account",
    "analysis",
    "company",
    "lobby",
    "login",
    "matchmaking",
    "moderation",
    "personal_data",
    "play",
]
