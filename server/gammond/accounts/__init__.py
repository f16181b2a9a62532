"""Accounts: registering, logging in, settings, bans and limits."""
