"""What the staff have set for the whole site. It is kept in memory, since every login asks."""

from collections.abc import Mapping

from gammond.accounts.site_rules import identity_in
from gammond.model.accounts import Account
from gammond.model.facts import HouseRulesChanged
from gammond.runtime.bus import Bus
from gammond.runtime.settings import Settings
from gammond.store import house_rules
from gammond.store.database import Database

BACKUP_SCHEDULE, SETUP_CODE, STAFF_FACTOR = "backup_schedule", "setup_code", "staff_factor"
_DEFAULT_MOTD = "Welcome to {site}."


class HouseRules:
    def __init__(self, settings: Settings, database: Database, bus: Bus) -> None:
        self._settings = settings
        self._database = database
        self._bus = bus
        self.stored: Mapping[str, str] = {}
        self.site = identity_in({}, settings.site_name)
        bus.subscribe(HouseRulesChanged, self._changed)

    @property
    def motd(self) -> str:
        """It may have several lines."""
        return self.stored.get("motd", _DEFAULT_MOTD.format(site=self.site.name))

    @property
    def registration(self) -> str:
        return self.stored.get("registration", self._settings.who_may_join)

    @property
    def backup_hours(self) -> int:
        return self._backup_schedule[0]

    @property
    def backups_kept(self) -> int:
        return self._backup_schedule[1]

    @property
    def _backup_schedule(self) -> list[int]:
        stored = [int(number) for number in self.stored.get(BACKUP_SCHEDULE, "").split()]
        return stored or [self._settings.backup_hours, self._settings.backups_kept]

    @property
    def staff_need_second_factor(self) -> bool:
        return self.stored.get(STAFF_FACTOR) == "on"

    def acting(self, account: Account) -> Account:
        """The account with the powers that it has now."""
        if account.is_staff and not account.second_factor and self.staff_need_second_factor:
            return account.without_powers()
        return account

    async def load(self) -> None:
        self._bus.publish(HouseRulesChanged(await house_rules.load_rules(self._database)))

    def _changed(self, fact: HouseRulesChanged) -> None:
        self.stored = fact.rules
        self.site = identity_in(self.stored, self._settings.site_name)
