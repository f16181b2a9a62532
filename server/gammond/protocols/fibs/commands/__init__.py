"""Importing a module of this package declares its commands."""

from gammond.protocols.fibs.commands import (
    about,
    account,
    analysis,
    company,
    contacts,
    dice,
    help,
    history,
    lobby,
    looking,
    matchmaking,
    moderation,
    play,
    players,
    settings,
)

__all__ = [
    "about",
    "account",
    "analysis",
    "company",
    "contacts",
    "dice",
    "help",
    "history",
    "lobby",
    "looking",
    "matchmaking",
    "moderation",
    "play",
    "players",
    "settings",
]
