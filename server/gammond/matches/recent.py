"""What a table remembers for a client that reconnects."""

from collections import deque
from collections.abc import Sequence

from gammond.rules.actions import Move
from gammond.rules.journal import Entry, Transition
from gammond.rules.match import Match, apply
from gammond.rules.terms import Seat

REMEMBERED = 16


class Recent:
    """Keeps entries and an occasional state, since a state for each would be most of a table."""

    def __init__(self, seq: int, match: Match) -> None:
        self._entries: deque[Entry] = deque(maxlen=2 * REMEMBERED)
        self._states = deque([(seq, match)], maxlen=2)
        self._seq = seq

    @classmethod
    def ending_in(cls, latest: Sequence[Transition]) -> "Recent":
        recent = cls(latest[0].number - 1, latest[0].before)
        for transition in latest:
            recent.add(transition)
        return recent

    def add(self, transition: Transition) -> None:
        self._entries.append(transition.entry)
        self._seq = transition.number
        if not self._seq % REMEMBERED:
            self._states.append((self._seq, transition.after))

    def latest(self) -> list[Transition]:
        return self.since(max(self._states[0][0], self._seq - REMEMBERED))

    def shows_no_move_by(self, seat: Seat, match: Match) -> bool:
        """In the whole match. A move that the server made for the player does not count."""
        for entry in self._entries:
            if isinstance(entry.action, Move) and entry.action.seat == seat and not entry.automatic:
                return False
        game = match.game
        is_at_start = game is None or (game.number == 1 and game.sides[seat] == game.rules.start)
        return is_at_start or len(self._entries) == self._seq

    def since(self, seen: int) -> list[Transition]:
        """Every transition after `seen`, or none if they are not all remembered."""
        start, match = self._states[0]
        if not max(start, self._seq - REMEMBERED) <= seen < self._seq:
            return []
        transitions = []
        for number, entry in enumerate(list(self._entries)[start - self._seq :], start + 1):
            before, match = match, apply(match, entry.action, entry.charged_ms)
            transitions.append(Transition(number, entry, before, match))
        return transitions[seen - start :]
