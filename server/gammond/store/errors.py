"""What can go wrong with the database, in terms that the rest of the server can act on."""

import asyncpg
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, StatementError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from gammond.runtime.errors import OperatorError

# Data exception, integrity violation, a trigger's own error, and a statement that is wrong.
_REFUSAL_CLASSES = ("22", "23", "P0", "42")


class StoreError(OperatorError):
    """The database cannot be used; the message is one line for an operator."""


class DatabaseUnavailable(StoreError):
    """The database does not answer now, and may again."""


class DatabaseInUse(StoreError):
    """Another server owns the database."""


class WriteRefused(StoreError):
    """The database refused the data itself, so trying again is useless."""


def is_outage(error: BaseException) -> bool:
    """Whether `error` is about the database being out of reach, rather than about what was sent."""
    if isinstance(error, IntegrityError | DataError):
        return False
    if isinstance(error, DBAPIError | asyncpg.PostgresError):
        cause = error.orig if isinstance(error, DBAPIError) else error
        return not (getattr(cause, "sqlstate", None) or "").startswith(_REFUSAL_CLASSES)
    driver_errors = (asyncpg.InterfaceError, asyncpg.InternalClientError)
    return isinstance(error, (OSError, PoolTimeout, *driver_errors))


def describe(error: BaseException) -> str:
    """The cause in one line, without the statement or its values, which may hold secrets."""
    cause = error.orig if isinstance(error, StatementError) and error.orig else error
    lines = str(cause).splitlines()
    return lines[0].rpartition("'>: ")[2] if lines else "no answer in time"
