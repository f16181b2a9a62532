"""What `gammond export` and `gammond import` share. Both work beside a running server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gammond.archive.library import Library
from gammond.cli.errors import CommandError
from gammond.model.refusals import Refusal
from gammond.runtime.settings import Settings
from gammond.store.database import Database
from gammond.store.schema import require_current


@asynccontextmanager
async def open_library(settings: Settings) -> AsyncIterator[Library]:
    database = Database(settings.database_url)
    library = Library(database)
    try:
        await require_current(database)
        yield library
    except Refusal as refusal:
        raise CommandError(str(refusal)) from None
    finally:
        await library.close()
        await database.close()
