"""What anyone may know about a player."""

from collections.abc import Sequence
from typing import NamedTuple

from gammond.model.accounts import Account
from gammond.model.views import SavedMatch


class Profile(NamedTuple):
    account: Account
    """Holds private fields too: a front end picks what to show."""
    saved: Sequence[SavedMatch]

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
