"""The tables in memory: opening, loading and dropping them."""

import secrets
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from gammond.matches.absence import Absence
from gammond.matches.automatic import new_seed
from gammond.matches.correspondence_table import CorrespondenceTable
from gammond.matches.policies import Policies
from gammond.matches.recent import REMEMBERED
from gammond.matches.saved import info_of
from gammond.matches.share import Share
from gammond.matches.table import Replayed, Shared, Table
from gammond.matches.uptime import Uptime
from gammond.model.accounts import Account, Player
from gammond.model.facts import AccountChanged
from gammond.model.happenings import Interrupted
from gammond.model.refusals import Reason, Refusal
from gammond.model.views import Accepted, TableInfo
from gammond.rules import actions, dice
from gammond.rules.actions import Departure
from gammond.rules.journal import Transition
from gammond.rules.match import Match, apply
from gammond.rules.terms import Terms
from gammond.runtime.bus import Bus
from gammond.runtime.locks import KeyedLocks
from gammond.runtime.stopwatch import Stopwatch
from gammond.runtime.tasks import Tasks, in_slices
from gammond.store.checkpoints import load_recent_play
from gammond.store.database import Database
from gammond.store.journals import Journals
from gammond.store.matches import MatchStatus
from gammond.store.writer import Writer

_IDLE_SECONDS = 300
_MOST_VISITED = 1000


class Tables:
    """Holds the live matches in play, and saved ones whose clock runs or may run at any moment.

    Only `borrow` reaches a correspondence match, which is kept for a while after each visit.
    """

    def __init__(
        self,
        database: Database,
        writer: Writer,
        stopwatch: Stopwatch,
        tasks: Tasks,
        bus: Bus,
        policies: Policies,
        uptime: Uptime,
        share: Share,
    ) -> None:
        self.share = share
        self._database = database
        self._journals = Journals(database)
        self._tables: dict[int, Table] = {}
        self._of_user: defaultdict[int, set[Table]] = defaultdict(set)
        self._visited: dict[int, tuple[float, Table]] = {}
        """Correspondence tables with the time of their last use, oldest first."""
        self._uptime = uptime
        self._borrowing = KeyedLocks()
        self._shared = Shared(writer, stopwatch, tasks, bus, policies, share, self._keep_or_drop)
        bus.subscribe(AccountChanged, self._account_changed)

    def __iter__(self) -> Iterator[Table]:
        """Over a copy, oldest first."""
        return iter(list(self._tables.values()))

    def get(self, match_id: int) -> Table | None:
        return self._tables.get(match_id)

    async def open(
        self, players: tuple[Player, Player], terms: Terms, accepted: Accepted | None = None
    ) -> Table:
        first, second = players
        names, ids = (first.name, second.name), (first.id, second.id)
        tournament_id = accepted.tournament_id if accepted else None
        info = TableInfo(0, names, ids, terms, secrets.randbelow(2), tournament_id)
        seed = new_seed()
        table = self._build(info, players, Replayed(Match.start(terms)), seed)
        if isinstance(table, CorrespondenceTable):
            await table.refresh(self._database)
        table.accepted_by, table.accepted = 1, accepted
        await table.perform(lambda _: actions.StartGame(dice.commitment(seed)))
        return table

    @asynccontextmanager
    async def borrow(self, match_id: int) -> AsyncIterator[Table]:
        """The table of any match played here, loaded from its journal if it is not in memory.

        Whatever may change a saved match goes through here, so no match ever has two tables.
        """
        async with self._borrowing.hold(match_id):
            self.share.require(match_id)
            _, visited = self._visited.pop(match_id, (0, None))
            table = visited or self._tables.get(match_id) or await self._load(match_id)
            try:
                if isinstance(table, CorrespondenceTable):
                    await table.refresh(self._database)
                yield table
            finally:
                if table.info.terms.correspondence:
                    self._keep_for_a_while(table)
                elif table.is_committing:  # its borrower was cancelled
                    self._tables[match_id] = table

    async def let_go(self) -> None:
        """Of those that are no longer in the share, once their last writes are committed."""
        await self._shared.writer.catch_up()
        for table in self:
            if table.info.id not in self.share:
                self._keep_or_drop(table)
                table.watch_flag()
        for match_id in [each for each in self._visited if each not in self.share]:
            del self._visited[match_id]

    async def drop_idle(self, seconds: float = _IDLE_SECONDS) -> None:
        long_ago = time.monotonic() - seconds
        for match_id, (used_at, table) in list(self._visited.items()):
            if used_at <= long_ago and not table.is_committing:
                del self._visited[match_id]

    def _keep_for_a_while(self, table: Table) -> None:
        if table.info.id not in self.share:
            return
        if table.is_committing or not (table.failed or table.match.outcome):
            self._visited[table.info.id] = time.monotonic(), table
        if len(self._visited) > _MOST_VISITED:
            oldest_id, (_, oldest) = next(iter(self._visited.items()))
            if not oldest.is_committing:
                del self._visited[oldest_id]

    def _build(
        self, info: TableInfo, players: tuple[Player, Player], replayed: Replayed, seed: bytes
    ) -> Table:
        if info.terms.correspondence:
            return CorrespondenceTable(self._shared, self._uptime, info, players, replayed, seed)
        return Table(self._shared, info, players, replayed, seed)

    async def _load(self, match_id: int) -> Table:
        recent = await load_recent_play(self._database, match_id, REMEMBERED)
        if recent is None:
            return await self._load_whole(match_id)
        info, seed, seq, match, entries = recent
        latest: deque[Transition] = deque(maxlen=REMEMBERED)
        async for entry in in_slices(entries):
            seq, before, match = seq + 1, match, apply(match, entry.action, entry.charged_ms)
            latest.append(Transition(seq, entry, before, match))
        first, second = map(Player, info.player_ids, info.players)
        return self._build(info, (first, second), Replayed(match, seq, latest=latest), seed)

    async def _load_whole(self, match_id: int) -> Table:
        if (journal := await self._journals.read(match_id)) is None:
            raise Refusal(Reason.NO_SUCH_MATCH)
        summary, log = journal.summary, journal.log.decode()
        match, absence = Match.start(log.terms), Absence()
        goes_on = log.terms.correspondence or self.share.shards is not None
        latest: deque[Transition] = deque(maxlen=REMEMBERED if goes_on else 0)
        async for transition in in_slices(log.replay()):
            latest.append(transition)
            match, absence = transition.after, absence.after(transition)
        info = info_of(summary)
        first, second = map(Player, info.player_ids, info.players)
        replayed = Replayed(match, len(log.entries), absence, latest)
        table = self._build(info, (first, second), replayed, journal.secret_seed)
        # A single server that starts marks the matches in play as saved, but adds no row yet.
        is_cut_short = match.in_play and summary.status is not MatchStatus.PLAYING
        if _belongs_in_memory(match) and goes_on and not is_cut_short:  # from another host
            first, second = map(_without_toggles, journal.accounts)
            table.players = first, second
            self._keep_or_drop(table)
            table.watch_flag()
        elif _belongs_in_memory(match):  # so the server that held it was killed
            noticed_ms = int(summary.changed_at.timestamp() * 1000) if match.in_play else None
            await table.report(Interrupted(Departure.RESTART), noticed_ms)
        return table

    def _keep_or_drop(self, table: Table) -> None:
        info = table.info
        if _belongs_in_memory(table.match) and not table.failed and info.id in self.share:
            self._tables[info.id] = table
            for user_id in info.player_ids:
                self._of_user[user_id].add(table)
            return
        self._tables.pop(info.id, None)
        for user_id in info.player_ids:
            self._of_user[user_id].discard(table)
            if not self._of_user[user_id]:
                del self._of_user[user_id]

    def _account_changed(self, change: AccountChanged) -> None:
        if name := change.new_name:
            visited = [table for _, table in self._visited.values()]
            for table in (*self._of_user.get(change.user_id, ()), *visited):
                table.info = table.info.renamed(change.user_id, name)
        for table in self._of_user.get(change.user_id, ()) if change.preferences else ():
            first, second = (
                player._replace(preferences=player.preferences.changed(**change.preferences))
                if player.id == change.user_id
                else player
                for player in table.players
            )
            table.players = first, second


def _without_toggles(account: Account) -> Player:
    """Those for one game may be stored from an earlier one, so the lobby repeats them."""
    preferences = account.preferences.changed(**account.preferences.reset_for_new_game())
    return Player.of(account)._replace(preferences=preferences)


def _belongs_in_memory(match: Match) -> bool:
    asks_to_resume = match.adjournment and match.adjournment.why is Departure.WAITING
    is_active = match.in_play or asks_to_resume or match.running_clocks()
    return bool(is_active) and not match.terms.correspondence
