"""The wire formats: FIBS text and JSON."""
