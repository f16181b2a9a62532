"""Players of correspondence matches, who work from their inbox as protocol.md tells a bot to."""

import time
from datetime import datetime

from benchmarks.faults.testimony import Json
from benchmarks.faults.visitor import Visitor

PLAYED = {"reserve": 3600, "delay": 3600}
_NEGLECTED = {"reserve": 0, "delay": 5}


class Correspondent(Visitor):
    """Keeps two matches going with one opponent: one that is played, and one left to its clock.

    The one who invites also opens the first, as a browser does.
    """

    invitee: str | None = None
    _opened: int | None = None

    def _hear(self, message: Json) -> None:
        if message["type"] == "connected":
            self._opened = None

    async def _take_a_turn(self) -> None:
        await self._think()
        asked_at = time.monotonic()
        inbox = await self.ask("inbox")
        for listed in inbox["matches"]:
            deadline = datetime.fromisoformat(listed["deadline"]).timestamp()
            if deadline > time.time():  # or its flag may have fallen, and wait to be committed
                self._told.hear_deadline(listed["match"], listed["seq"], deadline, asked_at)
        for listed in inbox["matches"]:
            if listed["terms"]["clock"] == PLAYED:
                await self._attend(listed)
        for invitation in inbox["invitations"]:
            await self.ask("join", name=invitation["from"])
        clocks = [listed["terms"]["clock"] for listed in inbox["matches"]]
        missing = [clock for clock in (PLAYED, _NEGLECTED) if clock not in clocks]
        if self.invitee and missing and not (await self.ask("invitations"))["sent"]:
            await self.ask(
                "invite", name=self.invitee, length=2, correspondence=True, clock=missing[0]
            )

    async def _attend(self, listed: Json) -> None:
        if self.invitee and listed["match"] > (self._opened or 0):
            await self.ask("open", match=listed["match"])
            self._opened = listed["match"]
        if listed["your_turn"]:
            state = (await self.ask("state", match=listed["match"]))["state"]
            await self._decide(state, listed["seat"])
