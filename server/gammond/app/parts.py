"""One of each part of the server, built from the bottom up, and the chores that they need."""

import asyncio
from contextlib import suppress

from gammond.accounts.accounts import Accounts
from gammond.accounts.bans import Bans
from gammond.accounts.house_rules import HouseRules
from gammond.accounts.limits import Limits
from gammond.accounts.login import Login
from gammond.accounts.mailbox import Mailbox
from gammond.accounts.relations import Relations
from gammond.analysis.hints import Hints
from gammond.analysis.live_play import LivePlay
from gammond.analysis.requests import AnalysisRequests
from gammond.app.analysis_board import AnalysisBoard
from gammond.app.coaching import CoachingParts
from gammond.app.notifying import Notifying
from gammond.app.tournaments import TournamentParts
from gammond.archive.analyses import Analyses
from gammond.archive.history import History
from gammond.archive.imports import Imports
from gammond.archive.library import Library
from gammond.archive.players import Players
from gammond.engine.pool import EnginePool
from gammond.gateway.directory import Directory
from gammond.gateway.fan_out import FanOut
from gammond.gateway.news import News
from gammond.gateway.services import Services
from gammond.gateway.sessions import Sessions
from gammond.lobby.arrivals import Arrivals
from gammond.lobby.chat_log import ChatLog
from gammond.lobby.contacts import Contacts
from gammond.lobby.finding import Finding
from gammond.lobby.fixtures import Fixtures
from gammond.lobby.interface import Lobby, LobbyParts
from gammond.lobby.invitations import Invitations
from gammond.lobby.missed_results import MissedResults
from gammond.lobby.offers import Offers
from gammond.lobby.open_offers import OpenOffers
from gammond.lobby.pairing import Pairing
from gammond.lobby.post import Post
from gammond.lobby.resuming import Resuming
from gammond.lobby.roster import Roster
from gammond.lobby.seating import Seating
from gammond.lobby.stored_invitations import StoredInvitations
from gammond.lobby.talk import Talk
from gammond.lobby.watching import Watching
from gammond.matches.absence import LivePolicy
from gammond.matches.correspondence import SWEEP_SECONDS, Correspondence
from gammond.matches.holidays import Holidays
from gammond.matches.interface import Matches
from gammond.matches.policies import Policies
from gammond.matches.tables import Tables
from gammond.matches.upkeep import Upkeep
from gammond.matches.uptime import Uptime
from gammond.model.events import Notice, ShutdownWarning, Topic
from gammond.model.facts import Broadcast
from gammond.model.phrases import Phrase
from gammond.moderation.backups import Backups
from gammond.moderation.context import Powers
from gammond.moderation.countdown import Countdown
from gammond.moderation.first_run import FirstRun
from gammond.moderation.reporting import Reporting
from gammond.moderation.staff import Staff
from gammond.privacy.personal_data import PersonalData
from gammond.rules.actions import Departure
from gammond.runtime.bus import Bus
from gammond.runtime.lifecycle import Lifecycle
from gammond.runtime.locks import KeyedLocks
from gammond.runtime.settings import Settings
from gammond.runtime.stopwatch import Stopwatch
from gammond.runtime.tasks import Tasks
from gammond.store.database import Database
from gammond.store.errors import DatabaseUnavailable
from gammond.store.live_positions import fill_in_keys
from gammond.store.matches import save_interrupted
from gammond.store.writer import Writer
from gammond.study.playing_out import PlayingOut

_SAVING_SECONDS = 2
_ERRAND_SECONDS = 0.25
_CHAT_SECONDS = 0.25


class Parts:
    """Locks are taken in one order: a tournament, users, a borrowed match, then its table."""

    def __init__(self, settings: Settings, database: Database, writer: Writer) -> None:
        self.settings, self.database, self.writer = settings, database, writer
        self.lifecycle, self.tasks, self.bus = Lifecycle(), Tasks(), Bus()
        self.stopwatch, self.user_locks = Stopwatch(), KeyedLocks()
        writer.on_answer, writer.on_availability = self.stopwatch.wind, self._on_availability
        bus = self.bus

        self.limits, self.bans = Limits(settings), Bans()
        self.house_rules = HouseRules(settings, database)
        self.login = Login(settings, database, bus, self.limits, self.bans, self.house_rules)
        self.accounts = Accounts(database, bus)
        self.mailbox = Mailbox(database, settings.max_stored_messages)
        self.relations, self.chat_log = Relations(database), ChatLog(database)
        self.notifying = Notifying(settings, database, self.limits, self.tasks, self.house_rules)
        self.library = Library(database)
        self.engine = EnginePool(settings.engine_workers, reserved=1)
        self.live_play = LivePlay(database)
        self.board = AnalysisBoard(settings, database, self.limits, self.live_play)
        self.analysis_requests = AnalysisRequests(settings, database, self.engine, bus)
        self.coaching_parts = CoachingParts(database, self.engine, self.live_play, self.limits)

        self.policy = LivePolicy(settings.stall_seconds, settings.saved_match_days)
        policies = Policies(self.policy)
        self.uptime = uptime = Uptime(database, self.stopwatch)
        self.tables = Tables(database, writer, self.stopwatch, self.tasks, bus, policies, uptime)
        holidays = Holidays(database, uptime, bus)
        self.correspondence = Correspondence(self.tables, database, uptime, holidays)
        self.matches = Matches(self.tables, database, policies, self.correspondence)
        self.upkeep = Upkeep(self.matches, self.tables, database, bus, self.policy)

        self.lobby_parts = self._lobby_parts()
        self.lobby = Lobby(self.lobby_parts, self.matches, self.accounts, self.limits)
        MissedResults(self.lobby_parts.roster, database, self.tasks, bus)
        self.personal_data = PersonalData(
            database, self.login, self.lobby, self.matches, self.user_locks, bus
        )
        self.tournament_parts = TournamentParts(
            settings, database, bus, self.accounts, self.limits, self.lobby, self.matches
        )
        self.countdown = Countdown(bus, self.lifecycle)
        self.backups = Backups(settings, database, self.house_rules, self.tasks)
        self.staff = Staff(self._powers())

        self.directory = Directory(bus)
        self.sessions = Sessions(
            self.lobby, self.directory, FanOut(bus), self.mailbox, self.house_rules, bus
        )
        self.news = News(self.directory, self.sessions, bus)
        self.services = self._services()

    async def load(self) -> None:
        """Read what the staff have left in force."""
        await self.bans.load(self.database)
        await self.house_rules.load()

    async def open(self) -> None:
        settings, tasks = self.settings, self.tasks
        await save_interrupted(self.database)
        await self.uptime.load()
        await fill_in_keys(self.database)
        await self.load()
        await self.relations.load()
        await self.open_offers.load()
        self.lifecycle.serving = True
        tasks.supervise(self.news.run)
        tasks.supervise(self.tournament_parts.director.run)
        tasks.repeat(_ERRAND_SECONDS, self.staff.run_errands)
        tasks.repeat(30, self.staff.refund_late_wins)
        tasks.repeat(_often(settings.stall_seconds), self.lobby_parts.resuming.review)
        tasks.repeat(_often(settings.stall_seconds), self.upkeep.point_out_stalling)
        tasks.repeat(_often(settings.saved_match_days * 86_400, 600), self.upkeep.expire)
        tasks.repeat(
            _often(settings.idle_seconds),
            lambda: self.sessions.dismiss_the_idle(settings.idle_seconds),
        )
        self.analysis_requests.start(tasks)
        self.board.start(tasks)
        tasks.repeat(_CHAT_SECONDS, self.chat_log.flush)
        tasks.repeat(3600, self.chat_log.forget_old)
        tasks.repeat(60, self.stored_invitations.expire)
        tasks.repeat(60, self.open_offers.expire)
        tasks.repeat(SWEEP_SECONDS, self.correspondence.sweep)
        tasks.repeat(60, self.tables.drop_idle)
        self.coaching_parts.start(tasks)
        tasks.repeat(60, self.limits.prune)
        tasks.repeat(60, self.login.prune)
        tasks.repeat(60, self.backups.start_if_due)
        tasks.repeat(3600, self.login.forget_expired_tokens)

    async def close(self) -> None:
        """Warn everyone, save every match and send everyone away, even with no database."""
        if self.lifecycle.closing:
            return
        self.lifecycle.closing = True
        self.bus.publish(Broadcast(ShutdownWarning(0)))
        with suppress(TimeoutError, DatabaseUnavailable):
            async with asyncio.timeout(_SAVING_SECONDS):
                await self.upkeep.save_all()
                await self.uptime.save()
                await self.login.note_logouts([user.id for user in self.lobby_parts.roster])
                await self.chat_log.flush()
        for session in self.sessions:
            session.client.dismiss(Departure.RESTART)
        await self.tasks.cancel()
        await self.engine.close()
        await self.board.close()
        await self.library.close()
        self.login.passwords.close()

    def _lobby_parts(self) -> LobbyParts:
        settings, bus, matches, tasks = self.settings, self.bus, self.matches, self.tasks
        post = Post(bus)
        roster = Roster(post, bus)
        watching = Watching(roster, post, bus)
        seating = Seating(roster, watching, post, bus)
        accounts, relations, log = self.accounts, self.relations, self.chat_log
        talk = Talk(roster, post, accounts, self.mailbox, self.limits, relations, log, matches)
        contacts = Contacts(self.database, log, relations, accounts, matches, roster, post)
        pairing = Pairing(
            matches=matches,
            roster=roster,
            accounts=self.accounts,
            relations=self.relations,
            bans=self.bans,
            user_locks=self.user_locks,
            lifecycle=self.lifecycle,
            most_blamed=settings.max_blamed_matches,
        )
        invitations = Invitations(roster, pairing, self.accounts, post, bus)
        self.stored_invitations = StoredInvitations(self.database, self.accounts, pairing, post)
        self.open_offers = OpenOffers(self.database, roster, self.bans, post, bus)
        offers = Offers(self.open_offers, roster, pairing, relations, tasks, bus)
        resuming = Resuming(
            roster, invitations, pairing, matches, self.policy, self.stopwatch, post, tasks, bus
        )
        arrivals = Arrivals(
            roster=roster,
            seating=seating,
            watching=watching,
            invitations=invitations,
            stored=self.stored_invitations,
            offers=offers,
            resuming=resuming,
            matches=matches,
            login=self.login,
            user_locks=self.user_locks,
            lifecycle=self.lifecycle,
            stopwatch=self.stopwatch,
            hold_seconds=settings.hold_seconds,
            post=post,
            tasks=tasks,
            bus=bus,
        )
        fixtures = Fixtures(roster, invitations, pairing, post)
        finding = Finding(
            invitations, self.stored_invitations, offers, resuming, self.accounts, fixtures
        )
        return LobbyParts(
            roster, arrivals, seating, talk, contacts, watching, finding, offers, resuming, fixtures
        )

    def _powers(self) -> Powers:
        return Powers(
            database=self.database,
            bus=self.bus,
            lifecycle=self.lifecycle,
            user_locks=self.user_locks,
            accounts=self.accounts,
            bans=self.bans,
            house_rules=self.house_rules,
            lobby=self.lobby,
            matches=self.matches,
            personal_data=self.personal_data,
            countdown=self.countdown,
            notifications=self.notifying.notifications,
            backups=self.backups,
        )

    def _services(self) -> Services:
        database = self.database
        return Services(
            settings=self.settings,
            lifecycle=self.lifecycle,
            tasks=self.tasks,
            limits=self.limits,
            queue_lengths={
                "commits": lambda: self.writer.queued,
                "passwords": lambda: self.login.passwords.waiting,
            },
            sessions=self.sessions,
            directory=self.directory,
            lobby=self.lobby,
            matches=self.matches,
            login=self.login,
            accounts=self.accounts,
            house_rules=self.house_rules,
            personal_data=self.personal_data,
            notifications=self.notifying.notifications,
            library=self.library,
            history=History(database),
            players=Players(database),
            imports=Imports(database),
            analyses=Analyses(database),
            analysis_requests=self.analysis_requests,
            hints=Hints(self.engine, self.limits, self.live_play),
            coaching=self.coaching_parts.coaching,
            positions=self.board.positions,
            rollouts=self.board.rollouts,
            playing_out=PlayingOut(self.board.positions, self.lobby),
            reporting=Reporting(database, self.accounts, self.bus, self.settings.max_open_reports),
            staff=self.staff,
            first_run=FirstRun(database, self.login, self.staff),
            tournaments=self.tournament_parts.tournaments,
            bulletin=self.tournament_parts.bulletin,
        )

    def _on_availability(self, available: bool) -> None:
        self.lifecycle.has_database = available
        paused = Notice(Topic.PAUSED, Phrase.PAUSED())
        unpaused = Notice(Topic.UNPAUSED, Phrase.UNPAUSED())
        self.bus.publish(Broadcast(unpaused if available else paused))


def _often(limit_seconds: float, at_most: float = 5) -> float:
    """How often to look, so that a time limit is kept to within a few percent."""
    return max(0.05, min(at_most, limit_seconds / 20))
