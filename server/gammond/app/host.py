"""The parts that hold matches, and their chores."""

from gammond.app.core import Core, often
from gammond.matches.correspondence import SWEEP_SECONDS, Correspondence
from gammond.matches.holidays import Holidays
from gammond.matches.interface import Matches
from gammond.matches.share import Share
from gammond.matches.tables import Tables
from gammond.matches.upkeep import Upkeep
from gammond.matches.uptime import Uptime
from gammond.runtime import metrics


class HostRole:
    def __init__(self, core: Core, share: Share) -> None:
        self._core = core
        database, bus, policies = core.database, core.bus, core.policies
        self.uptime = uptime = Uptime(database, core.stopwatch)
        self.tables = tables = Tables(
            database, core.writer, core.stopwatch, core.tasks, bus, policies, uptime, share
        )
        holidays = Holidays(database, uptime, share, bus)
        self.correspondence = Correspondence(tables, database, uptime, holidays)
        self.matches = Matches(tables, database, policies, self.correspondence)
        self.upkeep = Upkeep(self.matches, tables, database, bus, policies.live)
        core.vitals.measurements.append(self._measure)

    def start(self) -> None:
        settings, tasks = self._core.settings, self._core.tasks
        tasks.repeat(often(settings.stall_seconds), self.upkeep.point_out_stalling)
        tasks.repeat(often(settings.saved_match_days * 86_400, 600), self.upkeep.expire)
        tasks.repeat(SWEEP_SECONDS, self.correspondence.sweep)
        tasks.repeat(60, self.tables.drop_idle)

    def _measure(self) -> None:
        metrics.TABLES.set(sum(table.match.in_play for table in self.tables))
