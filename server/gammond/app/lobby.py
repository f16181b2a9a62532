"""The parts that a site has once: the lobby, tournaments and the staff's orders."""

from gammond.accounts.relations import Relations
from gammond.app.core import Core, often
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
from gammond.lobby.recovery import Recovery
from gammond.lobby.resuming import Resuming
from gammond.lobby.roster import Roster
from gammond.lobby.seating import Seating
from gammond.lobby.stored_invitations import StoredInvitations
from gammond.lobby.talk import Talk
from gammond.lobby.watching import Watching
from gammond.matches.interface import Matches
from gammond.moderation.backups import Backups
from gammond.moderation.context import Powers
from gammond.moderation.countdown import Countdown
from gammond.moderation.staff import Staff
from gammond.privacy.erasure import Erasure
from gammond.privacy.personal_data import PersonalData
from gammond.runtime import metrics
from gammond.runtime.locks import KeyedLocks
from gammond.tournaments.director import Director
from gammond.tournaments.interface import Tournaments
from gammond.tournaments.records import Records

_ERRAND_SECONDS = 0.25
_CHAT_SECONDS = 0.25


class LobbyRole:
    """Locks are taken in one order: a tournament, users, a borrowed match, then its table."""

    def __init__(self, core: Core, matches: Matches) -> None:
        self._core, self._matches = core, matches
        settings, database, bus = core.settings, core.database, core.bus
        self.user_locks = KeyedLocks()
        self.relations, self.chat_log = Relations(database), ChatLog(database)
        self.lobby_parts = self._lobby_parts()
        self.lobby = Lobby(self.lobby_parts, matches, core.accounts, core.limits)
        MissedResults(self.lobby_parts.roster, database, core.tasks, bus)
        self.erasure = Erasure(database, matches, self.user_locks, bus)
        records = Records(database, bus)
        self.director = Director(database, records, self.lobby, matches, bus)
        self.tournaments = Tournaments(settings, database, records, self.director, core.accounts)
        self.countdown = Countdown(bus)
        self.backups = Backups(settings, database, core.house_rules, core.tasks)
        self.staff = Staff(self._powers())
        core.vitals.measurements.append(self._measure)

    async def load(self) -> None:
        """Read what the staff and the players have left in force."""
        await self._core.bans.load(self._core.database)
        await self._core.house_rules.load()
        await self.relations.load()
        await self.open_offers.load()

    def start(self) -> None:
        core, tasks = self._core, self._core.tasks
        tasks.supervise(self.director.run)
        tasks.repeat(_ERRAND_SECONDS, self.staff.run_errands)
        tasks.repeat(30, self.staff.refund_late_wins)
        tasks.repeat(often(core.settings.stall_seconds), self.lobby_parts.resuming.review)
        tasks.repeat(_CHAT_SECONDS, self.chat_log.flush)
        tasks.repeat(3600, self.chat_log.forget_old)
        tasks.repeat(60, self.stored_invitations.expire)
        tasks.repeat(60, self.open_offers.expire)
        tasks.repeat(60, self.backups.start_if_due)
        tasks.repeat(3600, core.login.forget_expired_tokens)
        core.notifying.start(self.lobby.is_logged_in)

    def _measure(self) -> None:
        metrics.USERS.set(len(self.lobby_parts.roster))
        metrics.TABLES.set(len(self.lobby_parts.seating))

    def _lobby_parts(self) -> LobbyParts:
        core, matches = self._core, self._matches
        settings, bus, tasks = core.settings, core.bus, core.tasks
        post = Post(bus)
        roster = Roster(post, bus)
        watching = Watching(roster, post, bus)
        seating = Seating(roster, watching, matches, post, tasks, bus)
        accounts, relations, log = core.accounts, self.relations, self.chat_log
        talk = Talk(roster, post, accounts, core.mailbox, core.limits, relations, log, matches)
        contacts = Contacts(core.database, log, relations, accounts, matches, roster, post)
        pairing = Pairing(
            matches=matches,
            roster=roster,
            accounts=core.accounts,
            relations=self.relations,
            bans=core.bans,
            user_locks=self.user_locks,
            lifecycle=core.lifecycle,
            most_blamed=settings.max_blamed_matches,
        )
        invitations = Invitations(roster, pairing, core.accounts, post, bus)
        self.stored_invitations = StoredInvitations(core.database, core.accounts, pairing, post)
        self.open_offers = OpenOffers(core.database, roster, core.bans, post, bus)
        offers = Offers(self.open_offers, roster, pairing, relations, tasks, bus)
        resuming = Resuming(
            roster,
            invitations,
            pairing,
            matches,
            core.policies.live,
            core.stopwatch,
            post,
            tasks,
            bus,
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
            login=core.login,
            user_locks=self.user_locks,
            lifecycle=core.lifecycle,
            stopwatch=core.stopwatch,
            hold_seconds=settings.hold_seconds,
            post=post,
            tasks=tasks,
            bus=bus,
        )
        fixtures = Fixtures(roster, invitations, pairing, post)
        finding = Finding(
            invitations, self.stored_invitations, offers, resuming, core.accounts, fixtures
        )
        self.recovery = Recovery(
            database=core.database,
            roster=roster,
            seating=seating,
            watching=watching,
            arrivals=arrivals,
            invitations=invitations,
            offers=offers,
            resuming=resuming,
            matches=matches,
            policies=core.policies,
            tasks=tasks,
            bus=bus,
        )
        return LobbyParts(
            roster, arrivals, seating, talk, contacts, watching, finding, offers, resuming, fixtures
        )

    def _powers(self) -> Powers:
        core = self._core
        return Powers(
            database=core.database,
            bus=core.bus,
            lifecycle=core.lifecycle,
            user_locks=self.user_locks,
            accounts=core.accounts,
            bans=core.bans,
            house_rules=core.house_rules,
            lobby=self.lobby,
            matches=self._matches,
            personal_data=PersonalData(core.database, core.login, self.lobby, self.erasure),
            countdown=self.countdown,
            notifications=core.notifying.notifications,
            backups=self.backups,
        )
