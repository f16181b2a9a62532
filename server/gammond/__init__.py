"""A FIBS-compatible backgammon server."""
