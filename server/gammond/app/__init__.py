"""Wiring, and nothing else."""

from gammond.app.single import Server, running

__all__ = ["Server", "running"]
