"""Matches by id: tables, clocks and absence. It knows accounts, and no connections."""
