"""Noting who was not at the table when a match ended, so that their next visit shows the result."""

from collections.abc import Sequence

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
        self._attended: dict[int, Sequence[int]] = {}
        bus.subscribe(EndAttended, self._end_attended)
        bus.subscribe(MilestoneReached, self._milestone_reached)

    def _end_attended(self, end: EndAttended) -> None:
        self._attended[end.match_id] = end.user_ids

    def _milestone_reached(self, milestone: MilestoneReached) -> None:
        change = milestone.change
        attended = self._attended.pop(change.info.id, ())
        if not change.match.outcome:
            return
        players = change.info.player_ids
        # To be logged in is not to be at the table of a saved or a correspondence match.
        was_attended = change.was_in_play and not change.info.terms.correspondence
        seated = self._roster.among(players) if was_attended else []
        if absent := set(players) - {*attended, *(user.id for user in seated if user.greeted)}:
            self._tasks.spawn(note_unseen(self._database, change.info.id, absent))
