"""Tournaments and leagues: setting them up, pairing them and keeping them going."""
