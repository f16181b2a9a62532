"""The parts that serve connections and pages, and their chores."""

from gammond.analysis.hints import Hints
from gammond.analysis.live_play import LivePlay
from gammond.analysis.requests import AnalysisRequests
from gammond.app.analysis_board import AnalysisBoard
from gammond.app.coaching import CoachingParts
from gammond.app.core import Core, often
from gammond.archive.analyses import Analyses
from gammond.archive.history import History
from gammond.archive.imports import Imports
from gammond.archive.library import Library
from gammond.archive.players import Players
from gammond.bots.house import seat_house_bots
from gammond.engine.pool import EnginePool
from gammond.gateway.directory import Directory
from gammond.gateway.fan_out import FanOut
from gammond.gateway.news import News
from gammond.gateway.services import Services
from gammond.gateway.sessions import Sessions
from gammond.lobby.interface import Lobby
from gammond.matches.interface import Matches
from gammond.model.events import ShutdownWarning
from gammond.model.facts import Broadcast
from gammond.moderation.first_run import FirstRun
from gammond.moderation.reporting import Reporting
from gammond.moderation.staff import Staff
from gammond.privacy.erasure import Erasure
from gammond.privacy.personal_data import PersonalData
from gammond.rules.actions import Departure
from gammond.runtime import metrics
from gammond.study.playing_out import PlayingOut
from gammond.tournaments.bulletin import Bulletin
from gammond.tournaments.interface import Tournaments


class GatewayRole:
    def __init__(
        self,
        core: Core,
        *,
        lobby: Lobby,
        matches: Matches,
        tournaments: Tournaments,
        staff: Staff,
        erasure: Erasure,
        fan_out: FanOut,
    ) -> None:
        self._core = core
        settings, database, bus, limits = core.settings, core.database, core.bus, core.limits
        self.library = Library(database)
        self.engine = EnginePool(settings.engine_workers, reserved=1)
        self.live_play = LivePlay(database)
        self.board = AnalysisBoard(settings, database, limits, self.live_play)
        self.analysis_requests = AnalysisRequests(settings, database, self.engine, limits, bus)
        self.coaching_parts = CoachingParts(database, self.engine, self.live_play, limits)
        self.directory = Directory(bus)
        self.sessions = Sessions(
            lobby, self.directory, fan_out, core.mailbox, core.house_rules, bus
        )
        self.news = News(self.directory, self.sessions, bus)
        self.services = self._services(lobby, matches, tournaments, staff, erasure)
        core.vitals.measurements.append(self._measure)

    def start(self) -> None:
        tasks, idle_seconds = self._core.tasks, self._core.settings.idle_seconds
        tasks.supervise(self.news.run)
        tasks.repeat(often(idle_seconds), lambda: self.sessions.dismiss_the_idle(idle_seconds))
        self.analysis_requests.start(tasks)
        self.board.start(tasks)

    async def lead(self) -> str | None:
        """Do what one gateway of a site does. Returns why there are no house bots, if so."""
        self.analysis_requests.start_backlog(self._core.tasks)
        self.coaching_parts.start(self._core.tasks)
        if self._core.settings.no_bots:
            return None
        return await seat_house_bots(self.services, self.engine)

    def warn(self) -> None:
        self._core.bus.publish(Broadcast(ShutdownWarning(0)), only_here=True)

    def dismiss_everyone(self) -> None:
        for session in self.sessions:
            session.client.dismiss(Departure.RESTART)

    async def close(self) -> None:
        await self.engine.close()
        await self.board.close()
        await self.library.close()

    def _measure(self) -> None:
        limits = self._core.limits
        metrics.USERS.set(len(self.directory))
        metrics.CONNECTIONS.labels("players").set(limits.connections)
        metrics.CONNECTIONS.labels("http").set(limits.http_connections.count)
        metrics.CONNECTIONS.labels("tls_handshakes").set(limits.tls_handshakes.count)
        metrics.QUEUED.labels("passwords").set(self._core.login.passwords.waiting)

    def _services(
        self,
        lobby: Lobby,
        matches: Matches,
        tournaments: Tournaments,
        staff: Staff,
        erasure: Erasure,
    ) -> Services:
        core, database, locks = self._core, self._core.database, self._core.limits.locks
        return Services(
            settings=core.settings,
            lifecycle=core.lifecycle,
            tasks=core.tasks,
            limits=core.limits,
            vitals=core.vitals,
            sessions=self.sessions,
            directory=self.directory,
            lobby=lobby,
            matches=matches,
            login=core.login,
            accounts=core.accounts,
            house_rules=core.house_rules,
            personal_data=PersonalData(database, core.login, lobby, erasure),
            notifications=core.notifying.notifications,
            library=self.library,
            history=History(database),
            players=Players(database),
            imports=Imports(database),
            analyses=Analyses(database),
            analysis_requests=self.analysis_requests,
            hints=Hints(self.engine, core.limits, self.live_play),
            coaching=self.coaching_parts.coaching,
            positions=self.board.positions,
            rollouts=self.board.rollouts,
            playing_out=PlayingOut(self.board.positions, lobby),
            reporting=Reporting(
                database, core.accounts, core.bus, locks, core.settings.max_open_reports
            ),
            staff=staff,
            first_run=FirstRun(database, core.login, staff, locks),
            tournaments=tournaments,
            bulletin=Bulletin(database, core.limits),
        )
