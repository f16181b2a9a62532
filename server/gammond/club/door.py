"""Coming and going: logging in, taking over from an older connection, holding a seat, leaving."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

import structlog

from gammond.club import events, play
from gammond.club.chat import add_name
from gammond.club.events import Entrance, Joining, TableJoined
from gammond.club.member import Arrival, Client, Member
from gammond.club.tasks import in_slices
from gammond.model.refusals import Reason, Refusal
from gammond.rules.actions import Departure
from gammond.store import accounts
from gammond.store.accounts import Account
from gammond.store.errors import DatabaseUnavailable

if TYPE_CHECKING:
    from gammond.club.club import Club

log = structlog.get_logger()

_LEAVING_AT_ONCE = 8
_ACCIDENTS = (Departure.DROPPED, Departure.NETWORK_ERROR)


class Door:
    """A front end calls `enter`, greets the user, calls `settle_in`, and in the end `leave`."""

    def __init__(self, club: Club) -> None:
        self._club = club
        self._holds: dict[Member, asyncio.TimerHandle] = {}
        self._waiting: set[Member] = set()
        self._turnstile = asyncio.Semaphore(_LEAVING_AT_ONCE)

    async def enter(self, account: Account, client: Client, arrival: Arrival) -> Member:
        """Log in. No event reaches `client` before the caller next waits.

        `account` is left as it was, so it still tells of the previous login.
        """
        club = self._club
        async with club.member_locks.hold(account.id):
            if club.closing:
                raise Refusal(Reason.SHUTTING_DOWN)
            member = club.roster.with_id(account.id)
            saved = member.saved if member else await club.saved.load(account)
            current = await accounts.note_login(club.database, account, arrival.address)
            if current is None:
                raise Refusal(Reason.BAD_LOGIN)
            club.moderation.bans.check(current, arrival.address)
            if member is None:
                member = Member(current)
                member.saved = saved
                how = Entrance.LOGIN if account.last_login_at else Entrance.REGISTERED
                club.roster.add(member)
            else:
                how = Entrance.AGAIN
                member.account = current
                await self._take_over(member, arrival)
            member.client, member.arrival = client, arrival
            member.logged_in_at = member.active_at = time.time()
            club.news.arrived(member, events.LoggedIn(member.name, how))
        log.debug("logged in", user=member.name, address=arrival.address)
        return member

    async def settle_in(self, member: Member, seen: Mapping[int, int] | None = None) -> None:
        """Tell a greeted member what waits for them. `seen` has the last `seq` seen, by match."""
        club = self._club
        member.settled_in = True
        for match_id, table in member.tables.items():
            missed = table.recent.since(seen[match_id]) if seen and match_id in seen else []
            member.send(
                TableJoined(table.info, Joining.RETURNED, table.seq, table.current(), missed=missed)
            )
        for table in list(member.tables.values()):
            await play.mark_connected(member, table, connected=True)
        self._tell_who_waits(member)
        with suppress(DatabaseUnavailable):  # they keep until the next login
            await club.talk.deliver_stored(member)
        await club.absences.welcome_back(member)

    async def leave(self, member: Member, client: Client, why: Departure) -> None:
        """`client` has closed. Does nothing if another has taken its place."""
        club = self._club
        async with self._turnstile:  # when thousands drop at once, play goes on between them
            await asyncio.sleep(0)
        async with club.member_locks.hold(member.id):
            if member.client is not client or club.closing:
                return
            self._detach(member)
            if member.tables and member.arrival.reconnects and why in _ACCIDENTS:
                await self._hold(member)
            else:
                await self._depart(member, why)

    async def remove(self, user_id: int, why: Departure, text: str = "") -> None:
        """Log a user out from the server's side, held seats and a login under way included."""
        async with self._club.member_locks.hold(user_id):
            await self.remove_locked(user_id, why, text)

    async def remove_locked(self, user_id: int, why: Departure, text: str) -> None:
        """`remove`, for a caller who holds the user's lock."""
        if member := self._club.roster.with_id(user_id):
            if member.client:
                member.client.dismiss(why, text)
            self._detach(member)
            await self._depart(member, why)

    async def wait_for(self, member: Member, name: str) -> str:
        """Have someone told, when they log in, that the member is waiting. Returns their name."""
        account = await self._club.accounts.named(name)
        if account.id == member.id:
            raise Refusal(Reason.YOURSELF)
        add_name(member.waiting_for, account.name)
        self._waiting.add(member)
        return account.name

    async def dismiss_the_idle(self) -> None:
        deadline = time.time() - self._club.settings.idle_seconds
        async for member in in_slices(self._club.roster):
            if member.active_at < deadline and member.client and not member.is_house_bot:
                member.client.dismiss(Departure.TIMED_OUT)

    def _tell_who_waits(self, member: Member) -> None:
        for other in self._waiting:
            if member.name in other.waiting_for:
                other.waiting_for.remove(member.name)
                member.send(events.Awaited(other.name))

    async def _take_over(self, member: Member, arrival: Arrival) -> None:
        """Seats pass to the new connection, unless the old one was a FIBS client's."""
        if member.client:
            member.client.dismiss(Departure.REPLACED)
        self._detach(member)
        kept = arrival.seats if member.arrival.reconnects else 0
        tables = list(member.tables.values())
        for table in tables[: max(0, len(tables) - kept)]:
            await play.leave(member, table, Departure.REPLACED, self._club.settings.stall_seconds)

    def _detach(self, member: Member) -> None:
        club = self._club
        member.client, member.settled_in = None, False
        if hold := self._holds.pop(member, None):
            hold.cancel()
        club.invitations.forget(member)
        club.offers.forget(member)
        club.watching.stop_quietly(member)

    async def _hold(self, member: Member) -> None:
        club = self._club
        for table in list(member.tables.values()):
            await play.mark_connected(member, table, connected=False)

        deadline = club.stopwatch.seconds() + club.settings.hold_seconds

        async def give_up() -> None:
            # Nobody can log in while the database is away, so that time does not count.
            while (left := deadline - club.stopwatch.seconds()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(max(left, 0.05))
            async with club.member_locks.hold(member.id):
                if self._holds.get(member) is timer and not club.closing:
                    del self._holds[member]
                    await self._depart(member, Departure.DROPPED)

        loop = asyncio.get_running_loop()
        timer = loop.call_later(club.settings.hold_seconds, lambda: club.tasks.spawn(give_up()))
        self._holds[member] = timer

    async def _depart(self, member: Member, why: Departure) -> None:
        club = self._club
        for table in list(member.tables.values()):
            await play.leave(member, table, why, club.settings.stall_seconds)
        club.roster.remove(member)
        # Until now the member could still be invited or watched.
        club.invitations.forget(member)
        club.watching.forget(member)
        self._waiting.discard(member)
        club.news.announce(events.LoggedOut(member.name, why))
        log.debug("logged out", user=member.name, why=why)
        with suppress(DatabaseUnavailable):
            await accounts.note_logouts(club.database, [member.id])
