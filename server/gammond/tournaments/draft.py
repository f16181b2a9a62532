"""A change to a tournament while it is being made: what to store, and whom to tell afterwards."""

from datetime import datetime, timedelta
from typing import Any

from gammond.model.events import Notice, Topic
from gammond.model.facts import Addressed
from gammond.model.notifications import Notification, NotificationKind
from gammond.model.pairings import Decision, Pairing
from gammond.model.phrases import Phrase
from gammond.model.tournaments import Act, Entrant, Heading, LogLine, Meeting, Plan, Tournament
from gammond.store.tournaments.writing import Change


class Draft:
    def __init__(self, before: Tournament, now: datetime) -> None:
        self.now = now
        self.heading = before.heading
        self.entrants = dict(before.entrants)
        self.meetings = dict(before.meetings)
        self.sequel: Heading | None = None
        self.notices: list[Addressed] = []
        self._before = before
        self._log: list[LogLine] = []
        self._owed: list[Notification] = []

    @property
    def plan(self) -> Plan:
        return self.heading.plan

    @property
    def tournament(self) -> Tournament:
        return Tournament(self.heading, self.entrants, self.meetings, self._before.matches)

    @property
    def fresh_deadline(self) -> datetime:
        return self.now + timedelta(seconds=self.plan.wait_seconds)

    def change(self) -> Change | None:
        """None if there is nothing to store."""
        after = self.tournament
        if after == self._before and not self._log:
            return None
        after = after._replace(heading=self.heading._replace(version=self.heading.version + 1))
        return Change(self._before, after, self._log, self._owed, self.sequel)

    def set(self, **fields: Any) -> None:
        self.heading = self.heading._replace(**fields)

    def put_entrant(self, entrant: Entrant) -> None:
        self.entrants[entrant.user_id] = entrant

    def put(self, meeting: Meeting) -> None:
        self.meetings[meeting.pairing.slot] = meeting

    def pair(self, pairing: Pairing) -> None:
        """Make a pairing, or make it afresh. The lobby tells its players, when they are there."""
        self.put(Meeting(pairing))
        if pairing.decision is Decision.BYE:
            self.tell(pairing.entrants[0], Phrase.TOURNAMENT_BYE)
        elif not any(self.entrants[player].withdrawn for player in pairing.entrants):
            first, second = pairing.entrants
            self.notify(first, second)
            self.notify(second, first)

    def walk_over(self, meeting: Meeting, winner: int | None) -> None:
        self.put(meeting.decided(Decision.WALKOVER, winner))
        first, second = meeting.pairing.entrants
        for player, opponent in ((first, second), (second, first)):
            if not self.entrants[player].withdrawn:
                phrase = Phrase.WALKOVER_WON if player == winner else Phrase.WALKOVER_LOST
                self.tell(player, phrase, name=self.entrants[opponent].name)

    def note(self, act: Act, actor_id: int | None = None, **details: Any) -> None:
        self._log.append(LogLine(self.now, act, actor_id, **details))

    def notify(self, user_id: int, opponent_id: int | None = None) -> None:
        """By mail or push, if the player wants that."""
        kind, heading = NotificationKind.TOURNAMENT, self.heading
        self._owed.append(
            Notification(kind, user_id, opponent_id, None, heading.id, self.plan.name)
        )

    def tell(self, user_id: int, phrase: Phrase, **values: object) -> None:
        words = phrase(tournament=self.plan.name, **values)
        notice = Notice(Topic.TOURNAMENT, words, tournament_id=self.heading.id)
        self.notices.append(Addressed(user_id, notice))

    def tell_all(self, phrase: Phrase) -> None:
        for entrant in self.entrants.values():
            if not entrant.withdrawn:
                self.tell(entrant.user_id, phrase)
