"""The FIBS text protocol: lines to services commands, services events to lines."""
