"""What the staff's decisions leave in force, and the way in for the operator's orders."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

import structlog

from gammond.club.moderation import ORDERS
from gammond.club.moderation.bans import Bans
from gammond.club.moderation.countdown import Countdown
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.store import bans, errands, house_rules
from gammond.store.errands import Errand, ErrandState

if TYPE_CHECKING:
    from gammond.club.club import Club

log = structlog.get_logger()

_DEFAULT_MOTD = "Welcome to gammond."
_POLL_SECONDS = 0.25


class Moderation:
    """Every order runs in the process that owns the database, so its memory is never stale."""

    def __init__(self, club: Club) -> None:
        self._club = club
        self.bans = Bans()
        self.countdown = Countdown(club)
        self.rules: dict[str, str] = {}
        self.one_at_a_time = asyncio.Lock()
        """Held by each order, so that memory changes in the same sequence as the database."""
        self.serving = False
        """False where `gammond user` stands in for a stopped server."""

    @property
    def motd(self) -> str:
        """It may have several lines."""
        return self.rules.get("motd", _DEFAULT_MOTD)

    @property
    def registration(self) -> str:
        return self.rules.get("registration", self._club.settings.registration)

    async def load(self) -> None:
        self.bans.update(await bans.bans_in_force(self._club.database))
        self.rules = await house_rules.load_rules(self._club.database)

    async def open(self) -> None:
        await self.load()
        self.serving = True
        self._club.tasks.repeat(_POLL_SECONDS, self.run_errands)

    async def run_errands(self) -> None:
        database = self._club.database
        while not self._club.closing and (errand := await errands.take_errand(database)):
            await errands.answer_errand(database, errand.key, *await self._run(errand))

    async def _run(self, errand: Errand) -> tuple[ErrandState, str]:
        try:
            if errand.name not in ORDERS:  # from a newer release
                raise Refusal(Reason.UNKNOWN_COMMAND, errand.name)
            answer = await ORDERS[errand.name].give(self._club, None, errand.arguments)
        except Refusal as refusal:
            return ErrandState.REFUSED, printable(str(refusal))
        except Exception:
            log.exception("order failed", order=errand.name)
            return ErrandState.REFUSED, "The order failed; the server's log says why."
        return ErrandState.DONE, answer.text
