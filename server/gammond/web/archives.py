"""The parts of the archive that a route can ask for."""

from typing import Annotated

from fastapi import Depends

from gammond.archive.analyses import Analyses
from gammond.archive.history import History
from gammond.archive.imports import Imports
from gammond.archive.library import Library
from gammond.archive.players import Players
from gammond.web.context import TheClub


async def _analyses(club: TheClub) -> Analyses:
    return club.analyses


async def _history(club: TheClub) -> History:
    return club.history


async def _imports(club: TheClub) -> Imports:
    return club.imports


async def _library(club: TheClub) -> Library:
    return club.library


async def _players(club: TheClub) -> Players:
    return club.players


TheAnalyses = Annotated[Analyses, Depends(_analyses)]
TheHistory = Annotated[History, Depends(_history)]
TheImports = Annotated[Imports, Depends(_imports)]
TheLibrary = Annotated[Library, Depends(_library)]
ThePlayers = Annotated[Players, Depends(_players)]
