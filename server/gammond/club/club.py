"""The club: one of each service, and the chores that keep them in order."""

import asyncio
import time
from contextlib import suppress

from gammond.archive.analyses import Analyses
from gammond.archive.history import History
from gammond.archive.imports import Imports
from gammond.archive.library import Library
from gammond.archive.players import Players
from gammond.club import events
from gammond.club.absences import Absences
from gammond.club.accounts import Accounts
from gammond.club.chat import Talk
from gammond.club.coach import Coach
from gammond.club.door import Door
from gammond.club.events import Notice, Topic
from gammond.club.hall import Hall, interrupt
from gammond.club.invitations import Invitations
from gammond.club.limits import Limits
from gammond.club.moderation.office import Moderation
from gammond.club.news import News
from gammond.club.offers import Offers
from gammond.club.pairing import Pairing
from gammond.club.roster import Roster
from gammond.club.saved import SavedMatches
from gammond.club.tasks import Tasks
from gammond.club.watching import Watching
from gammond.rules.actions import Departure
from gammond.runtime.locks import KeyedLocks
from gammond.runtime.settings import Settings
from gammond.runtime.stopwatch import Stopwatch
from gammond.store import accounts, matches, tokens
from gammond.store.database import Database
from gammond.store.errors import DatabaseUnavailable
from gammond.store.writer import Writer

_SAVING_SECONDS = 2
_PAUSED = "The database is out of reach. Play is paused and the clocks are stopped."
_UNPAUSED = "The database is back. Play goes on."


class Club:
    """Locks are taken in one order: members, then a borrowed match, then its table."""

    def __init__(self, settings: Settings, database: Database, writer: Writer) -> None:
        self.settings = settings
        self.database = database
        self.writer = writer
        self.opened_at = time.time()
        self.closing = False
        self.stop_requested = asyncio.Event()
        self.tasks = Tasks()
        self.stopwatch = Stopwatch()
        self.member_locks = KeyedLocks()
        self.limits = Limits(settings)
        self.roster = Roster()
        self.news = News(self.roster)
        self.accounts = Accounts(self)
        self.door = Door(self)
        self.talk = Talk(self)
        self.watching = Watching(self)
        self.hall = Hall(self)
        self.pairing = Pairing(self)
        self.invitations = Invitations(self)
        self.offers = Offers(self)
        self.saved = SavedMatches(self)
        self.absences = Absences(self)
        self.coach = Coach(self)
        self.moderation = Moderation(self)
        self.library = Library(database)
        self.players = Players(database)
        self.history = History(database)
        self.imports = Imports(database)
        self.analyses = Analyses(database)
        writer.on_availability = self._on_availability

    @property
    def is_ready(self) -> bool:
        """Whether a move made now would be committed."""
        return self.writer.available and not self.closing

    async def open(self) -> None:
        settings, tasks = self.settings, self.tasks
        await matches.save_interrupted(self.database)
        await self.moderation.open()
        tasks.spawn(self.news.run())
        tasks.repeat(_often(settings.stall_seconds), self.invitations.blame_the_unanswered)
        tasks.repeat(_often(settings.stall_seconds), self.absences.review)
        tasks.repeat(_often(settings.idle_seconds), self.door.dismiss_the_idle)
        tasks.repeat(_often(settings.saved_match_days * 86_400, 600), self.saved.expire)
        self.coach.open()
        tasks.repeat(60, self.limits.prune)
        tasks.repeat(60, self.accounts.guesses.prune)
        tasks.repeat(3600, lambda: tokens.forget_expired_tokens(self.database))

    async def close(self) -> None:
        """Warn everyone, save every match and send everyone away, even with no database."""
        if self.closing:
            return
        self.closing = True
        self.tell_everyone(events.ShutdownWarning(0))
        with suppress(TimeoutError, DatabaseUnavailable):
            async with asyncio.timeout(_SAVING_SECONDS):
                saving = [table.perform(interrupt) for table in self.hall]
                await asyncio.gather(*saving, return_exceptions=True)
                await accounts.note_logouts(self.database, [member.id for member in self.roster])
        for member in self.roster:
            if member.client:
                member.client.dismiss(Departure.RESTART)
        await self.tasks.cancel()
        await self.coach.close()
        await self.library.close()
        self.accounts.passwords.close()

    def tell_everyone(self, event: events.Event) -> None:
        for member in self.roster:
            member.send(event)

    def _on_availability(self, available: bool) -> None:
        if available:
            self.stopwatch.start()
            self.tell_everyone(Notice(Topic.UNPAUSED, _UNPAUSED))
        else:
            self.stopwatch.stop()
            self.tell_everyone(Notice(Topic.PAUSED, _PAUSED))


def _often(limit_seconds: float, at_most: float = 5) -> float:
    """How often to look, so that a time limit is kept to within a few percent."""
    return max(0.05, min(at_most, limit_seconds / 20))
