"""What anyone may know about a player."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from gammond.club.views import SavedMatch, Status
from gammond.model.refusals import Reason, Refusal
from gammond.store import accounts
from gammond.store.accounts import Account

if TYPE_CHECKING:
    from gammond.club.club import Club


class Profile(NamedTuple):
    account: Account
    """Holds private fields too: a front end picks what to show."""
    status: Status | None
    """None unless the player is logged in."""
    saved: list[SavedMatch]

    @property
    def blamed(self) -> int:
        """How many saved matches wait for this player."""
        return sum(saved.blames(self.account.id) for saved in self.saved)

    @property
    def completion_rate(self) -> float | None:
        """The share of their decided or deserted matches that they saw through, from 0 to 1."""
        decided = self.account.wins + self.account.losses
        if not decided + self.blamed:
            return None
        return (decided - self.account.abandoned) / (decided + self.blamed)


async def profile(club: Club, name: str) -> Profile:
    account = await accounts.find_account(club.database, name)
    if account is None:
        raise Refusal(Reason.UNKNOWN_USER, name)
    saved = await club.saved.of(account)
    member = club.roster.with_id(account.id)
    return Profile(account, member.status() if member else None, saved)
