"""How a command reports a problem that its user can fix."""

from gammond.runtime.errors import OperatorError


class CommandError(OperatorError):
    """Printed as one line on standard error, without a traceback; the exit status is 1."""
