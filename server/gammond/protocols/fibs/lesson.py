"""What a text connection remembers between the commands of practice, and its tutor."""

from contextlib import suppress
from dataclasses import dataclass

from gammond.engine.text import option_lines
from gammond.model.commands import Command
from gammond.model.refusals import Refusal
from gammond.model.views import TableView
from gammond.rules.errors import IllegalAction
from gammond.study.tutor import Tutor


@dataclass(slots=True)
class Lesson:
    card: int | None = None
    day: str | None = None
    """The card, or the day of the daily problem, that `answer` is for."""
    tutor: bool = False
    _stopped: tuple[int, str, str] | None = None

    async def objection(
        self, tutor: Tutor, user_id: int, address: str, table: TableView, command: Command
    ) -> list[str]:
        """Why not to go ahead; nothing for a sound command, or a blunder that is insisted on."""
        blunder = None
        # The table itself refuses what is illegal, and a tutor who cannot judge stops nothing.
        with suppress(Refusal, IllegalAction):
            blunder = await tutor.blunder_in(user_id, address, table, command)
        if blunder is None or self._stopped == (
            stop := (table.info.id, blunder.xgid, blunder.chosen)
        ):
            return []
        self._stopped = stop
        return [
            f"** Tutor: {blunder.chosen} loses {blunder.loss:.3f}. Better is {blunder.best}.",
            *option_lines(blunder),
            "Try again, or repeat your command to go ahead.",
        ]
