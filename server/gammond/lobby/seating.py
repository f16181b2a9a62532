"""Who sits where. It follows the milestones of matches, and does no work for a turn."""

import heapq
from collections.abc import Sequence
from itertools import islice

from gammond.lobby.post import Post
from gammond.lobby.presence import Company, Presence
from gammond.lobby.roster import Roster
from gammond.lobby.watching import Watching
from gammond.matches.interface import Matches
from gammond.model import events
from gammond.model.events import Joining, SavedMatchChanged, TableJoined
from gammond.model.facts import AccountChanged, MatchChanged, MilestoneReached, PlayersSeated
from gammond.model.views import LiveMatch, SessionId, TableInfo
from gammond.rules.actions import Departure
from gammond.rules.journal import Transition
from gammond.rules.match import Match
from gammond.rules.rating import LIVE_POOL, pool_of
from gammond.rules.terms import Seat
from gammond.runtime.bus import Bus
from gammond.runtime.errors import Unreachable
from gammond.runtime.tasks import Tasks

_WATCHERS_NAMED = 100


class Seating:
    def __init__(
        self,
        roster: Roster,
        watching: Watching,
        matches: Matches,
        post: Post,
        tasks: Tasks,
        bus: Bus,
    ) -> None:
        self._roster = roster
        self._watching = watching
        self._matches = matches
        self._post = post
        self._tasks = tasks
        self._bus = bus
        self._tables: dict[int, Company] = {}
        self._of_absent: dict[int, set[int]] = {}
        """By user, the matches in play that began without them in the lobby."""
        bus.subscribe(MilestoneReached, self._milestone_reached)

    def __len__(self) -> int:
        return len(self._tables)

    def get(self, match_id: int) -> Company | None:
        return self._tables.get(match_id)

    def page(self, before: int | None, limit: int) -> list[LiveMatch]:
        """The newest `limit` matches in play with an id below `before`."""
        older = (each for each in self._tables if before is None or each < before)
        tables = map(self._tables.__getitem__, heapq.nlargest(limit, older))
        return [LiveMatch(table.info, table.score, len(table.watchers)) for table in tables]

    def sit_down(self, info: TableInfo, score: tuple[int, int]) -> Company:
        """Tells nobody."""
        players = self._roster.among(info.player_ids)
        table = self._tables[info.id] = Company(info, score)
        is_casual = not (info.terms.clock or info.tournament_id)
        table.can_wait = is_casual and any(user.account.is_house_bot for user in players)
        for user_id in set(info.player_ids) - {user.id for user in players}:
            self._of_absent.setdefault(user_id, set()).add(info.id)
        for user in players:
            user.tables[info.id] = table
        return table

    def take_seats(self, user: Presence) -> None:
        """A user has just come into the lobby."""
        for match_id in sorted(self._of_absent.pop(user.id, ())):
            user.tables[match_id] = self._tables[match_id]

    async def show(
        self,
        user: Presence,
        session: SessionId,
        how: Joining,
        match_id: int,
        seen: int | None = None,
    ) -> None:
        """Have one connection hear of a match in play from now on, or once it has a host."""

        async def show_later() -> None:
            await self._matches.until_reachable()
            if session in user.devices:
                await self.show(user, session, how, match_id, seen)

        try:
            view = await self._matches.view(match_id, seen)
        except Unreachable:
            self._tasks.spawn(show_later())
            return
        table = self._tables.get(match_id)
        if table and (match_id in user.tables or (user.watch and user.watch.table is table)):
            joined = self._joined(user, table, how, view.seq, view.match, missed=view.missed)
            self._post.send(user, joined, only=session)

    def _milestone_reached(self, milestone: MilestoneReached) -> None:
        change = milestone.change
        info, match = change.info, change.match
        if info.terms.correspondence:  # it takes no seat
            return
        players = self._roster.among(info.player_ids)
        for user in players:
            if milestone.saved and not user.account.is_house_bot:
                user.saved[info.id] = milestone.saved
            else:
                user.saved.pop(info.id, None)
            if match.outcome:
                user.last_match = info
        self._credit(change)
        if not match.in_play:
            if info.id in self._tables:
                self._unseat(change, players)
            elif not change.was_in_play:
                self._tell_of_saved(change, players)
            return
        if info.id not in self._tables:
            self._seat(change, players, milestone.accepted_by)
        self._tables[info.id].score = match.score
        if not change.transitions[0].before.game_in_play and match.game_in_play:
            for user in players:
                if reset := user.preferences.reset_for_new_game():
                    self._bus.publish(AccountChanged(user.id, preferences=reset))

    def _seat(
        self, change: MatchChanged, players: list[Presence], accepted_by: Seat | None
    ) -> None:
        info, first = change.info, change.transitions[0]
        resumed = first.number > 1
        how = Joining.RESUMED if resumed else Joining.STARTED
        seq, match = (first.number, first.after) if resumed else (0, first.before)
        for user in players:
            self._watching.stop_quietly(user)
        table = self.sit_down(info, match.score)
        for user in players:
            self._watching.follow(user, table)
        then = change.transitions[resumed:]
        for user in (*players, *table.watchers):
            joined = self._joined(user, table, how, seq, match, accepted_by, then=then)
            self._post.send(user, joined, only=user.watch.session if user.watch else None)
        self._post.announce(events.MatchOpened(info, match, resumed), but_not=players)
        self._post.status_changed(*players)
        self._bus.publish(PlayersSeated(info))

    def _unseat(self, change: MatchChanged, players: list[Presence]) -> None:
        info, match = change.info, change.match
        table = self._tables.pop(info.id)
        audience = [*players, *table.watchers]
        for user_id in self._of_absent.keys() & info.player_ids:
            self._of_absent[user_id].discard(info.id)
        for user in players:
            user.tables.pop(info.id, None)
            if match.outcome and not user.greeted:
                user.unheard_results.append(SavedMatchChanged(info, match, change.rating))
        self._watching.clear(table)
        self._post.announce(events.MatchClosed(info, match), but_not=audience)
        self._post.status_changed(*players)

    def _tell_of_saved(self, change: MatchChanged, players: list[Presence]) -> None:
        match = change.match
        if match.adjournment and match.adjournment.why is Departure.RESTART:
            return
        for user in players:
            self._post.send(user, SavedMatchChanged(change.info, match, change.rating))
            if change.rating:
                self._post.status_changed(user)
        if match.outcome:
            self._post.announce(events.MatchClosed(change.info, match), but_not=players)

    def _credit(self, change: MatchChanged) -> None:
        """Bring the ratings in memory up to what the commit stored."""
        rating, outcome = change.rating, change.match.outcome
        if rating is None or outcome is None or outcome.winner is None:
            return
        if pool_of(change.info.terms) != LIVE_POOL:
            return
        for seat, moved in ((outcome.winner, rating.winner), (1 - outcome.winner, rating.loser)):
            fact = AccountChanged(change.info.player_ids[seat], moved.after._asdict())
            if user := self._roster.with_id(fact.user_id):
                user.account = fact.applied_to(user.account)  # its status goes out with the result
            self._bus.publish(fact)

    def _joined(
        self,
        user: Presence,
        table: Company,
        how: Joining,
        seq: int,
        match: Match,
        accepted_by: Seat | None = None,
        missed: Sequence[Transition] = (),
        then: Sequence[Transition] = (),
    ) -> TableJoined:
        info = table.info
        seat = info.seat_of((user.watch.player if user.watch else user).id)
        players = [player.status_at(table) for player in self._roster.among(info.player_ids)]
        watchers = [watcher.name for watcher in islice(table.watchers, _WATCHERS_NAMED)]
        return TableJoined(
            info, how, seat, players, watchers, seq, match, accepted_by, missed, then
        )
