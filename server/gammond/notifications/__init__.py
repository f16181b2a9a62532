"""Telling players what happened while they were away, by mail and by web push."""
