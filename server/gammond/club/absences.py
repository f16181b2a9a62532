"""Who is holding up a match: it moves the blame, and with it the clock of a clocked match.

In a saved match the blamed player's clock runs, so leaving gains nothing. It stops while they
ask to resume, and after a restart.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakSet

from gammond.club.events import Blamed, Notice, SavedMatchChanged, Topic
from gammond.club.member import Member
from gammond.club.table import Table
from gammond.club.tasks import in_slices
from gammond.club.views import SavedMatch
from gammond.model.refusals import Refusal
from gammond.rules.actions import Adjourn, Departure
from gammond.rules.errors import IllegalAction
from gammond.rules.terms import SEATS
from gammond.store.errors import DatabaseUnavailable

if TYPE_CHECKING:
    from gammond.club.club import Club


class Absences:
    def __init__(self, club: Club) -> None:
        self._club = club
        self._back_since: dict[tuple[Member, int], float] = {}
        """Members who wait for a clocked match that a restart interrupted, with its id."""
        self._stall_noted_at: WeakKeyDictionary[Table, int] = WeakKeyDictionary()
        self._results: WeakKeyDictionary[Member, list[SavedMatchChanged]] = WeakKeyDictionary()
        self._welcome_owed: WeakSet[Member] = WeakSet()

    def keep_result(self, member: Member, result: SavedMatchChanged) -> None:
        """A match has ended while the member's seat was held."""
        self._results.setdefault(member, []).append(result)

    async def welcome_back(self, member: Member) -> None:
        """At login: tell what has ended, resume what can resume by itself, and warn of the rest."""
        club = self._club
        for result in self._results.pop(member, ()):
            member.send(result)
        self._welcome_owed.discard(member)
        try:
            for match_id in list(member.saved):
                with suppress(Refusal, IllegalAction):  # it stays saved, and `invite` says why
                    await self._take_up(member, match_id)
        except DatabaseUnavailable:
            self._welcome_owed.add(member)
            return
        if blamed := [saved for saved in member.saved.values() if saved.blames(member.id)]:
            member.send(Blamed(blamed, club.settings.saved_match_days))

    async def asks_to_resume(self, member: Member, opponent: str) -> None:
        """Stop the clock that runs against the member, even if the opponent is not there."""
        with suppress(Refusal):
            saved = self._club.saved.named(member, opponent)
            if saved.info.terms.clock and saved.blames(member.id):
                seat = saved.info.seat_of(member.id)
                waiting = Adjourn(seat, Departure.WAITING, seat)
                await self._club.saved.change(
                    saved.info.id,
                    lambda now: waiting if now.blamed == seat and now != waiting else None,
                )

    async def stops_asking(self, member: Member, saved: SavedMatch) -> None:
        if saved.info.terms.clock and not self._club.closing:
            seat = saved.info.seat_of(member.id)
            waiting = Adjourn(seat, Departure.WAITING, seat)
            left = Adjourn(seat, Departure.LEFT, seat)
            await self._club.saved.change(
                saved.info.id, lambda now: left if now == waiting else None
            )

    async def ignored_by(self, user_id: int, saved: SavedMatch) -> None:
        if saved.settled or self._club.closing:
            return
        seat = saved.info.seat_of(user_id)

        def blame(now: Adjourn) -> Adjourn | None:
            clock_stands = saved.info.terms.clock and now.why in (
                Departure.WAITING,
                Departure.RESTART,
            )
            moves = now.blamed != seat or clock_stands
            return Adjourn(None, Departure.IGNORED, seat) if moves else None

        await self._club.saved.change(saved.info.id, blame)

    async def review(self) -> None:
        """Start the clocks of those who did not return after a restart, and point out stalling."""
        club = self._club
        patience = club.settings.stall_seconds
        for member in list(self._welcome_owed):
            if member.settled_in and club.is_ready:
                await self.welcome_back(member)
        for (member, match_id), since in list(self._back_since.items()):
            saved = member.saved.get(match_id)
            if saved is None or saved.why is not Departure.RESTART or member not in club.roster:
                del self._back_since[member, match_id]
            elif not self._is_waiting(member, saved):
                self._back_since[member, match_id] = club.stopwatch.seconds()
            elif club.stopwatch.seconds() - since >= patience:
                opponent_id = saved.info.player_ids[1 - saved.info.seat_of(member.id)]
                await self.ignored_by(opponent_id, saved)
        async for table in in_slices(club.hall):
            players = table.players
            # A house bot waits for as long as it takes.
            if players and not table.match.clocks and not any(p.is_house_bot for p in players):
                self._note_stalling(table, players)

    async def _take_up(self, member: Member, match_id: int) -> None:
        club = self._club
        saved = member.saved.get(match_id)
        if saved and _awaits_loading(saved) and club.hall.get(match_id) is None:
            async with club.hall.borrow(match_id):
                saved = member.saved.get(match_id)
        if saved is None:
            return
        name = saved.opponent_of(member.id)
        opponent = club.roster.get(name)
        interrupted = saved.why is Departure.RESTART and saved.blamed is None
        on_the_clock = saved.info.terms.clock is not None and saved.blames(member.id)
        if saved.why is Departure.RESTART and saved.info.terms.clock:
            if not saved.blames(member.id):
                self._back_since.setdefault((member, saved.info.id), club.stopwatch.seconds())
            text = f"Your clocked match with {name} is waiting. Resume it now, or lose time."
            member.send(Notice(Topic.CLOCK, text, saved.info.id))
        if not member.arrival.reconnects or not (interrupted or on_the_clock):
            return
        if opponent and opponent.settled_in and opponent.arrival.reconnects and opponent.is_free:
            await club.pairing.resume(saved, member, opponent, invited=False)
        elif on_the_clock:
            await club.invitations.invite(member, name, None)

    def _is_waiting(self, member: Member, saved: SavedMatch) -> bool:
        """Whether the member could resume now, and has nobody to invite."""
        opponent = self._club.roster.get(saved.opponent_of(member.id))
        return member.is_free and not (opponent and opponent.is_free)

    def _note_stalling(self, table: Table, players: tuple[Member, Member]) -> None:
        patience = self._club.settings.stall_seconds
        for seat in SEATS:
            if (
                table.seconds_awaited(seat) >= patience
                and self._stall_noted_at.get(table) != table.seq
            ):
                self._stall_noted_at[table] = table.seq
                staller, waiter = players[seat], players[1 - seat]
                for member, text in (
                    (waiter, f"{staller.name} is stalling. You may leave without blame."),
                    (staller, f"{waiter.name} is waiting for you, and may leave at your cost."),
                ):
                    member.send(Notice(Topic.STALLING, text, table.info.id))


def _awaits_loading(saved: SavedMatch) -> bool:
    """Whether a killed server may have left the summary behind the journal, until it is loaded.

    Loading records the restart, which stops a clock, or settles a session between games.
    """
    session = saved.info.terms.unlimited and saved.why is Departure.RESTART and not saved.settled
    return saved.clock_runs or session
