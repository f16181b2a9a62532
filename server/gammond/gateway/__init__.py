"""Connections and their sessions, whatever the wire format."""
