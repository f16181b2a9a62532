"""Noting who was not at the table when a match ended, so that their next visit shows the result."""

from cachetools import TTLCache

from gammond.lobby.roster import Roster
from gammond.model.facts import EndAttended, MilestoneReached
from gammond.runtime.bus import Bus
from gammond.runtime.tasks import Tasks
from gammond.store.database import Database
from gammond.store.unseen_results import note_unseen


class MissedResults:
    def __init__(self, roster: Roster, database: Database, tasks: Tasks, bus: Bus) -> None:
        self._roster = roster
        self._database = database
        self._tasks = tasks
        self._bus = bus
        self._attended: TTLCache[int, set[int]] = TTLCache(maxsize=10_000, ttl=60)
        bus.subscribe(EndAttended, self._end_attended)
        bus.subscribe(MilestoneReached, self._milestone_reached)

    def _end_attended(self, end: EndAttended) -> None:
        self._attended.setdefault(end.match_id, set()).update(end.user_ids)

    def _milestone_reached(self, milestone: MilestoneReached) -> None:
        change = milestone.change
        if not change.match.outcome:
            return
        players = change.info.player_ids
        # To be logged in is not to be at the table of a saved or a correspondence match.
        was_attended = change.was_in_play and not change.info.terms.correspondence
        seated = self._roster.among(players) if was_attended else []
        if absent := set(players) - {user.id for user in seated if user.greeted}:
            self._tasks.spawn(self._note(change.info.id, absent))

    async def _note(self, match_id: int, absent: set[int]) -> None:
        await self._bus.settle()  # each gateway says who had the match open
        if absent := absent - self._attended.pop(match_id, set()):
            await note_unseen(self._database, match_id, absent)
