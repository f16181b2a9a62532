"""The parts of the archive that a route can ask for."""

from typing import Annotated

from fastapi import Depends

from gammond.archive.analyses import Analyses
from gammond.archive.history import History
from gammond.archive.imports import Imports
from gammond.archive.library import Library
from gammond.archive.players import Players
from gammond.web.context import TheServices


async def _analyses(services: TheServices) -> Analyses:
    return services.analyses


async def _history(services: TheServices) -> History:
    return services.history


async def _imports(services: TheServices) -> Imports:
    return services.imports


async def _library(services: TheServices) -> Library:
    return services.library


async def _players(services: TheServices) -> Players:
    return services.players


TheAnalyses = Annotated[Analyses, Depends(_analyses)]
TheHistory = Annotated[History, Depends(_history)]
TheImports = Annotated[Imports, Depends(_imports)]
TheLibrary = Annotated[Library, Depends(_library)]
ThePlayers = Annotated[Players, Depends(_players)]
