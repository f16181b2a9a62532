"""What the staff have set for the whole site. It is kept in memory, since every login asks."""

from gammond.runtime.settings import Settings
from gammond.store import house_rules
from gammond.store.database import Database

_DEFAULT_MOTD = "Welcome to gammond."


class HouseRules:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._database = database
        self._rules: dict[str, str] = {}

    @property
    def motd(self) -> str:
        """It may have several lines."""
        return self._rules.get("motd", _DEFAULT_MOTD)

    @property
    def registration(self) -> str:
        return self._rules.get("registration", self._settings.registration)

    async def load(self) -> None:
        self._rules = await house_rules.load_rules(self._database)
