"""A correspondence match in memory. Between visits, only the store knows its time."""

from datetime import datetime
from itertools import takewhile

from gammond.formats.journal import seat_of
from gammond.matches.automatic import new_seed
from gammond.matches.table import Replayed, Shared, Table
from gammond.matches.uptime import Uptime
from gammond.model.accounts import Player
from gammond.model.correspondence import OpenedMatch
from gammond.model.facts import CorrespondenceStarted, MatchChanged
from gammond.model.views import AuditNote, Status, TableInfo
from gammond.rules import actions, dice
from gammond.rules.journal import Entry, Transition
from gammond.rules.match import DECISIONS
from gammond.rules.rating import pool_of
from gammond.rules.terms import Seat
from gammond.store.database import Database
from gammond.store.recording import MatchWrite, Receipt
from gammond.store.turns import Correspondent, Leave, correspondents

_CHOICES = (*DECISIONS, actions.Roll, actions.Resign, actions.RejectResignation)


class CorrespondenceTable(Table):
    """Call `refresh` before each use."""

    _people: tuple[Correspondent, Correspondent]

    def __init__(
        self,
        shared: Shared,
        uptime: Uptime,
        info: TableInfo,
        players: tuple[Player, Player],
        replayed: Replayed,
        seed: bytes,
    ) -> None:
        super().__init__(shared, info, players, replayed, seed)
        self._uptime = uptime
        self._since_ms = uptime.now_ms()

    async def refresh(self, database: Database) -> None:
        """Read what changes without the table: names, preferences, holidays and the time."""
        await self._settle()
        info = self.info
        self._people = await correspondents(database, info.id, info.player_ids, pool_of(info.terms))
        first, second = self._people
        self.players = Player.of(first.account), Player.of(second.account)
        self.info = info._replace(players=(first.account.name, second.account.name))
        for person in self._people:
            if person.since_ms is not None:
                self._since_ms = person.since_ms
        if self.seq and not (self.match.outcome or self.match.game_in_play):  # after a restore
            self._seed = new_seed()
            await self.perform(lambda _: actions.StartGame(dice.commitment(self._seed)))

    def opened_by(self, user_id: int) -> OpenedMatch:
        """With what has happened since the user, or the player watched, last chose something."""
        info = self.info
        seat = info.seat_of(user_id) if user_id in info.player_ids else 0
        unseen = list(takewhile(lambda t: not _chose(seat, t), reversed(self._recent.latest())))
        view = self.view()._replace(missed=unseen[::-1])
        return OpenedMatch(view, self._statuses(), self._holidays())

    def _statuses(self) -> tuple[Status, Status]:
        first, second = (Status.absent(each.account, each.standing) for each in self._people)
        return first, second

    def _holidays(self) -> tuple[datetime | None, datetime | None]:
        first, second = (end_of(each.leave, self._uptime) for each in self._people)
        return first, second

    def _idle_ms(self) -> int:
        if not (self.match.game_in_play and self.match.awaited):
            return 0
        now_ms, leave = self._uptime.now_ms(), self._people[self.match.awaited[0]].leave
        stood_ms = leave.covers(self._since_ms, now_ms) if leave else 0
        return max(0, now_ms - self._since_ms - stood_ms)

    def _write_for(self, entry: Entry, audit: AuditNote | None = None) -> MatchWrite:
        return super()._write_for(entry, audit)._replace(uptime_ms=self._uptime.now_ms())

    def _adopt(self, write: MatchWrite, receipt: Receipt) -> None:
        self._since_ms = write.uptime_ms or 0
        super()._adopt(write, receipt)

    def _publish(self, change: MatchChanged, write: MatchWrite) -> None:
        if write.match_id is None:
            started = CorrespondenceStarted(change, self._statuses(), self._holidays())
            self._shared.bus.publish(started)
        super()._publish(change, write)

    def watch_flag(self) -> None:
        """The sweep does that, whether or not the table is in memory."""


def end_of(leave: Leave | None, uptime: Uptime) -> datetime | None:
    return uptime.date_of(leave.ends_ms) if leave else None


def _chose(seat: Seat, transition: Transition) -> bool:
    action = transition.action
    by_hand = isinstance(action, _CHOICES) and not transition.entry.automatic
    return by_hand and seat_of(action) == seat
