"""The FIBS text protocol: lines to club commands, club events to lines."""
