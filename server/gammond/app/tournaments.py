"""Wiring for tournaments."""

from gammond.accounts.accounts import Accounts
from gammond.accounts.limits import Limits
from gammond.lobby.interface import Lobby
from gammond.matches.interface import Matches
from gammond.runtime.bus import Bus
from gammond.runtime.settings import Settings
from gammond.store.database import Database
from gammond.tournaments.bulletin import Bulletin
from gammond.tournaments.director import Director
from gammond.tournaments.interface import Tournaments
from gammond.tournaments.records import Records


class TournamentParts:
    """There is one director for a database. Any process may have a bulletin."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        bus: Bus,
        accounts: Accounts,
        limits: Limits,
        lobby: Lobby,
        matches: Matches,
    ) -> None:
        records = Records(database, bus)
        self.director = Director(database, records, lobby, matches, bus)
        self.tournaments = Tournaments(settings, database, records, self.director, accounts)
        self.bulletin = Bulletin(database, limits)
