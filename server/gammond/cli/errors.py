"""How a command reports a problem that its user can fix."""


class CommandError(Exception):
    """Printed as one line on standard error, without a traceback; the exit status is 1."""
