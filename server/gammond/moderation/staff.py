"""Carrying out the staff's orders, whether typed, sent as JSON or left by `gammond user`."""

import asyncio
from collections.abc import Mapping

import structlog

from gammond.model.accounts import Account, Role
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import printable
from gammond.moderation import (  # noqa: F401 - importing a module declares its orders
    bulk_invitations,
    evidence,
    factors,
    health,
    house,
    marks,
    oversight,
    people,
    results,
    sanctions,
    site,
    suspects,
)
from gammond.moderation.context import Context, Powers, require_role
from gammond.moderation.orders import ORDERS, Answer
from gammond.store import accounts, errands
from gammond.store.errands import Errand, ErrandState

__all__ = ["ORDERS", "Staff"]

log = structlog.get_logger()


class Staff:
    """Every order runs in the lobby's process, so its memory is never stale."""

    def __init__(self, powers: Powers) -> None:
        self._powers = powers
        self._one_at_a_time = asyncio.Lock()
        """Held by each order, so that memory changes in the same sequence as the database."""
        self._one_survey_at_a_time = asyncio.Lock()

    async def is_counting_down(self) -> bool:
        return self._powers.countdown.running

    @staticmethod
    def admit(actor: Account, role: Role) -> None:
        """Refuse someone who does not have the powers of the role."""
        require_role(actor, role)

    @staticmethod
    def check_role(name: str, actor: Account | None) -> None:
        require_role(actor, ORDERS[name].role)

    async def give(
        self, name: str, actor: Account | None, arguments: Mapping[str, object]
    ) -> Answer:
        """Carry an order out for a user or, with None, for the operator."""
        self.check_role(name, actor)
        checked = ORDERS[name].check(arguments)
        async with self._one_survey_at_a_time if ORDERS[name].is_survey else self._one_at_a_time:
            if actor:  # an order ahead of this one may have revoked the role
                stored = await accounts.get_account(self._powers.database, actor.id)
                actor = self._powers.house_rules.acting(stored or actor)
                self.check_role(name, actor)
            return await ORDERS[name].handler(Context(self._powers, actor, name), **checked)

    async def refund_late_wins(self) -> None:
        async with self._one_at_a_time:
            await marks.refund_late_wins(Context(self._powers, None, "refund"))

    async def run_errands(self) -> None:
        database, lifecycle = self._powers.database, self._powers.lifecycle
        while not lifecycle.closing and (errand := await errands.take_errand(database)):
            await errands.answer_errand(database, errand.key, *await self._run(errand))

    async def _run(self, errand: Errand) -> tuple[ErrandState, str]:
        try:
            if errand.name not in ORDERS:  # from a newer release
                raise Refusal(Reason.UNKNOWN_COMMAND, errand.name)
            answer = await self.give(errand.name, None, errand.arguments)
        except Refusal as refusal:
            return ErrandState.REFUSED, printable(str(refusal))
        except Exception:
            log.exception("order failed", order=errand.name)
            return ErrandState.REFUSED, "The order failed; the server's log says why."
        return ErrandState.DONE, answer.text
