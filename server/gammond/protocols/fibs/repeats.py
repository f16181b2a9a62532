"""Keeping bots from getting a board that they would play twice.

GammonBot plays every board that shows it on turn. It also asks for one after `bob can't move.` and
after a resume, when the automatic roll may have sent one already; it then plays twice and exits.
That board cannot be left out, since MatchDog and KBackgammon wait for it.
"""

import time

_REPEAT_SECONDS = 5  # less than the bot waits before it takes a board for lost


class RepeatFilter:
    def __init__(self) -> None:
        self._board: str | None = None
        self._sent_at = 0.0

    def note(self, lines: list[str]) -> None:
        """Lines from the table. If they hold no board, the bot needs the next that it asks for."""
        self._board = next((line for line in reversed(lines) if line.startswith("board:")), None)
        self._sent_at = time.monotonic()

    def answer(self, board: list[str]) -> list[str]:
        """The reply to `board`."""
        if board == [self._board] and time.monotonic() - self._sent_at < _REPEAT_SECONDS:
            return ["** The board has not changed."]
        self.note(board)
        return board


class ResumeFilter:
    """MatchDog asks for a board a moment after a resume, but takes the first that comes.

    If play has sent one meanwhile, it mistakes the answer for the board after its own move.
    """

    def __init__(self) -> None:
        self._resumed = False
        self._sent = False

    def note(self, lines: list[str]) -> None:
        for line in lines:
            if line.startswith("points for "):
                self._resumed, self._sent = True, False
            self._sent |= line.startswith("board:")

    def answer(self, board: list[str]) -> list[str]:
        resumed, self._resumed = self._resumed, False
        return ["** The board has been sent."] if resumed and self._sent else board
