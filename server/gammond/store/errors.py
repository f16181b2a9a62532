"""What can go wrong with the database, in terms that the rest of the server can act on."""

import sqlite3

import asyncpg
from sqlalchemy.exc import DBAPIError, StatementError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from gammond.runtime.errors import OperatorError, Outage

POOLER_ADVICE = (
    "it is behind a pooler in transaction or statement mode, such as PgBouncer, where a "
    "connection has no session of its own; connect directly, or use session mode"
)

# Postgres's SQLSTATEs, or their classes.
_CONFLICTS = ("40001", "40P01")  # a serialisation failure, and a deadlock
_POOLER_SIGNS = ("26000", "42P05")  # a prepared statement is missing, or is another's
# Bad data, a broken constraint, a trigger's own error, a statement that is wrong or too large,
# and a damaged page.
_REFUSALS = ("21", "22", "23", "27", "42", "44", "54", "P0", "XX001", "XX002")

# The faults of the file or the machine, which an operator can mend while the server waits.
_SQLITE_OUTAGES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


class StoreError(OperatorError):
    """The database cannot be used; the message is one line for an operator."""


class DatabaseUnavailable(StoreError, Outage):
    """The database does not answer now, and may again."""


class DatabaseInUse(StoreError):
    """Another server owns the database."""


class WriteRefused(StoreError):
    """The database refused the data itself, so trying again is useless."""


def is_conflict(error: BaseException) -> bool:
    """Whether the database undid a transaction for another's sake, so that it may be repeated."""
    return _sqlstate(error) in _CONFLICTS or _sqlite_code(error) == sqlite3.SQLITE_BUSY_SNAPSHOT


def is_outage(error: BaseException) -> bool:
    """Whether `error` is about the database being out of reach, rather than about what was sent."""
    if is_conflict(error):
        return False
    if isinstance(error, DBAPIError) and error.connection_invalidated:
        return True
    if isinstance(_cause(error), sqlite3.Error):
        return (_sqlite_code(error) & 0xFF) in _SQLITE_OUTAGES  # the higher bits are details
    if isinstance(error, DBAPIError | asyncpg.PostgresError):
        return _sqlstate(error) in _POOLER_SIGNS or not _sqlstate(error).startswith(_REFUSALS)
    driver_errors = (asyncpg.InterfaceError, asyncpg.InternalClientError)
    return isinstance(error, (OSError, PoolTimeout, *driver_errors))


def describe(error: BaseException) -> str:
    """The cause in one line, without the statement or its values, which may hold secrets.

    >>> describe(asyncpg.InternalClientError("cannot switch to state 15"))
    'the connection is broken'
    """
    if _sqlstate(error) in _POOLER_SIGNS:
        return POOLER_ADVICE
    if type(_cause(error)) is asyncpg.InternalClientError:  # its subclasses name a cause
        return "the connection is broken"
    lines = str(_cause(error)).splitlines()
    return lines[0].rpartition("'>: ")[2] if lines else "no answer in time"


def _cause(error: BaseException) -> BaseException:
    return error.orig if isinstance(error, StatementError) and error.orig else error


def _sqlstate(error: BaseException) -> str:
    return getattr(_cause(error), "sqlstate", None) or ""


def _sqlite_code(error: BaseException) -> int:
    return getattr(_cause(error), "sqlite_errorcode", 0)
