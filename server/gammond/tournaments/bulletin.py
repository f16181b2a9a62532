"""What anyone may read of tournaments, and their chat. It needs only the database."""

from collections.abc import AsyncIterator, Sequence

from cachetools import TTLCache

from gammond.accounts.accounts import require_voice
from gammond.accounts.limits import Limits
from gammond.model.accounts import Account
from gammond.model.pairings import Layout
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import spoken
from gammond.model.tournaments import (
    ChatLine,
    Listed,
    Placing,
    Tournament,
    TournamentStatus,
    TournamentView,
)
from gammond.runtime.errors import Outage
from gammond.runtime.locks import KeyedLocks
from gammond.runtime.tasks import at_most
from gammond.store.accounts import names_of
from gammond.store.database import Database
from gammond.store.matches import MatchSummary
from gammond.store.tournaments import chat, lists, reading
from gammond.tournaments import plans, systems
from gammond.tournaments.interface import require_sight

UNDER_WAY = (TournamentStatus.OPEN, TournamentStatus.RUNNING)
_HIGHLIGHTS, _HIGHLIGHTS_SECONDS = 3, 2


class Bulletin:
    def __init__(self, database: Database, limits: Limits) -> None:
        self._database = database
        self._limits = limits
        # Every open page asks every few seconds, and a large tournament is a thousand rows.
        self._views: TTLCache[int, TournamentView] = TTLCache(maxsize=32, ttl=60)
        self._loading = KeyedLocks()

    async def view(
        self, tournament_id: int, viewer: Account | None, key: str | None = None
    ) -> TournamentView:
        if (stamp := await reading.stamp_of(self._database, tournament_id)) is None:
            raise Refusal(Reason.NO_SUCH_TOURNAMENT)
        async with self._loading.hold(tournament_id):
            view = self._views.get(tournament_id)
            if view is None or view.stamp != stamp:
                view = self._views[tournament_id] = await self._load(tournament_id)
        require_sight(view.tournament, viewer, key)
        return view

    async def listed(
        self,
        statuses: Sequence[TournamentStatus],
        viewer: Account | None = None,
        before: int | None = None,
        limit: int = 50,
    ) -> list[Listed]:
        """Newest first."""
        viewer_id = viewer.id if viewer else None
        return await lists.listed(self._database, statuses, viewer_id, before, limit)

    async def highlights(self) -> list[Listed]:
        """The newest under way and the latest won; none if the database is slow to say."""
        async with at_most(_HIGHLIGHTS_SECONDS, Outage):
            finished = await self.listed([TournamentStatus.FINISHED], limit=_HIGHLIGHTS)
            under_way = await self.listed(UNDER_WAY, limit=_HIGHLIGHTS)
            return under_way + [each for each in finished if each.champions]
        return []

    async def placings(self, user_id: int, limit: int = 50) -> list[Placing]:
        return await lists.placings(self._database, user_id, limit)

    async def matches(self, view: TournamentView) -> AsyncIterator[MatchSummary]:
        for match in await reading.matches_played(self._database, view.tournament.heading.id):
            yield match

    async def chat(self, view: TournamentView, viewer: Account | None) -> list[ChatLine]:
        """Without the lines of those whom the viewer ignores."""
        viewer_id = viewer.id if viewer else None
        return await chat.read_lines(self._database, view.tournament.heading.id, viewer_id)

    async def say(
        self, view: TournamentView, speaker: Account, address: str | None, text: str
    ) -> None:
        line = spoken(text)
        require_voice(speaker)
        self._limits.chat.spend(self._limits.unless_trusted(address, speaker.id))
        await chat.add_line(self._database, view.tournament.heading.id, speaker.id, line)

    async def _load(self, tournament_id: int) -> TournamentView:
        database = self._database
        stamp = await reading.stamp_of(database, tournament_id)
        tournament = await reading.load(database, tournament_id)
        assert stamp is not None
        assert tournament is not None
        log = await reading.read_log(database, tournament_id)
        names = {user_id: entrant.name for user_id, entrant in tournament.entrants.items()}
        logged = {
            user_id for line in log for user_id in (line.actor_id, line.subject_id) if user_id
        }
        names |= await names_of(database, logged - names.keys())
        if tournament.heading.started_at is None:
            return TournamentView(tournament, Layout((), (), False), {}, log, names, stamp)
        layout, plan, rounds = (
            _layout(tournament),
            tournament.heading.plan,
            plans.main_rounds(tournament),
        )
        lengths = {each.slot: plans.length_at(plan, each.slot, rounds) for each in layout.pairings}
        return TournamentView(tournament, layout, lengths, log, names, stamp)


def _layout(tournament: Tournament) -> Layout:
    """A finished tournament keeps the places that it was given."""
    layout = systems.lay_out(tournament.progress())
    standings = []
    for standing in layout.standings:
        entrant = tournament.entrants[standing.entrant]
        place = entrant.place or standing.place
        standings.append(standing._replace(place=place, is_champion=entrant.is_champion))
    return layout._replace(standings=sorted(standings, key=lambda standing: standing.place))
