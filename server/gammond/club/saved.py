"""Saved matches: each member's list of them, and how one ends without being resumed."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import structlog

from gammond.club.member import Member
from gammond.club.views import SavedMatch, TableInfo
from gammond.model.refusals import Reason, Refusal
from gammond.rules import actions
from gammond.rules.actions import Action, Adjourn, Ending
from gammond.rules.errors import IllegalAction
from gammond.rules.match import Match
from gammond.store import matches
from gammond.store.accounts import Account, Kind
from gammond.store.errors import DatabaseUnavailable
from gammond.store.matches import MatchStatus
from gammond.store.recording import status_of

if TYPE_CHECKING:
    from gammond.club.club import Club

log = structlog.get_logger()


class SavedMatches:
    """A member's saved matches are read at login and kept up to date, so play reads nothing."""

    def __init__(self, club: Club) -> None:
        self._club = club

    async def load(self, account: Account) -> dict[int, SavedMatch]:
        if account.kind is Kind.HOUSE_BOT:  # it has thousands, and its opponents do the asking
            return {}
        unfinished = await matches.unfinished_matches(self._club.database, account.id)
        hall = self._club.hall
        return {
            summary.id: SavedMatch.of(summary)
            for summary in unfinished
            if not ((table := hall.get(summary.id)) and table.in_play)
        }

    async def of(self, account: Account) -> list[SavedMatch]:
        """Anyone's saved matches, newest first: for each opponent, the one `invite` resumes."""
        member = self._club.roster.with_id(account.id)
        return resumable(account.id, member.saved if member else await self.load(account))

    def named(self, member: Member, opponent: str) -> SavedMatch:
        for saved in resumable(member.id, member.saved):
            if saved.opponent_of(member.id).lower() == opponent.lower():
                return saved
        raise Refusal(Reason.NO_SAVED_MATCH, opponent)

    def between(self, first: Member, second: Member) -> SavedMatch | None:
        keeper, other = (second, first) if first.is_house_bot else (first, second)
        shared = [saved for saved in keeper.saved.values() if other.id in saved.info.player_ids]
        return max(shared, key=lambda saved: saved.info.id, default=None)

    def expiry_of(self, saved: SavedMatch) -> datetime | None:
        days = self._club.settings.saved_match_days
        return None if saved.settled else saved.saved_at + timedelta(days=days)

    def note(self, info: TableInfo, match: Match) -> None:
        """A match has been saved, or is no longer."""
        for user_id in info.player_ids:
            member = self._club.roster.with_id(user_id)
            if member is None or member.is_house_bot:
                continue
            if (adjournment := match.adjournment) is None:
                member.saved.pop(info.id, None)
                continue
            settled = status_of(match) is MatchStatus.SETTLED
            member.saved[info.id] = SavedMatch(
                info, match.score, adjournment.why, adjournment.blamed, settled, datetime.now(UTC)
            )

    async def concede(self, member: Member, opponent: str) -> None:
        """Lose the saved match with `opponent` now."""
        saved = self.named(member, opponent)
        if saved.settled:
            raise Refusal(Reason.NO_SAVED_MATCH, opponent)
        seat = saved.info.seat_of(member.id)
        await self.change(saved.info.id, lambda _: actions.Forfeit(seat, Ending.CONCEDED))

    async def void(self, saved: SavedMatch) -> None:
        await self.change(saved.info.id, lambda _: actions.VoidMatch())

    async def expire(self) -> None:
        """Decide the matches that nobody resumed in time."""

        def verdict(adjournment: Adjourn) -> Action:
            blamed = adjournment.blamed
            return (
                actions.VoidMatch() if blamed is None else actions.Forfeit(blamed, Ending.ABANDONED)
            )

        deadline = datetime.now(UTC) - timedelta(days=self._club.settings.saved_match_days)
        for match_id in await matches.saved_before(self._club.database, deadline):
            try:
                await self.change(match_id, verdict)
            except DatabaseUnavailable:
                raise
            except Exception:  # one unreadable match must not keep the rest waiting for ever
                log.exception("cannot expire a saved match", match=match_id)

    async def change(self, match_id: int, choose: Callable[[Adjourn], Action | None]) -> None:
        """Act on a match, if it is still saved. A settled session stays as it is."""

        def if_saved(match: Match) -> Action | None:
            is_saved = status_of(match) is MatchStatus.SAVED
            return choose(match.adjournment) if is_saved and match.adjournment else None

        async with self._club.hall.borrow(match_id) as table:
            with suppress(IllegalAction):  # a flag fell first
                await table.perform(if_saved)


def resumable(user_id: int, saved: dict[int, SavedMatch]) -> list[SavedMatch]:
    """The newest saved match with each opponent, newest first."""
    newest: dict[str, SavedMatch] = {}
    for match_id in sorted(saved, reverse=True):
        newest.setdefault(saved[match_id].opponent_of(user_id), saved[match_id])
    return list(newest.values())
