"""Stored matches: history, import and export."""
