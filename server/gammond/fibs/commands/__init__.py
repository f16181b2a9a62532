"""Importing a module of this package declares its commands."""

from gammond.fibs.commands import account, matchmaking, play, settings

__all__ = ["account", "matchmaking", "play", "settings"]
