"""What particular clients need, where giving it to all would change a documented line."""

from typing import NamedTuple

HIDDEN_HOST = "hidden"


class Habits(NamedTuple):
    plays_every_board: bool = False
    """It plays a board twice if it gets it twice."""
    acts_only_on_boards: bool = False
    """It needs a board for each decision, and loses one that closely follows a needless one."""
    resumes_on_one_board: bool = False
    """After a resume it waits for one board. `Starting a new game` or a second board hangs it."""
    takes_stars_for_errors: bool = False
    """It opens an error box for each `** ` line that it does not know."""
    hidden_host: str = HIDDEN_HOST
    """The host in a `5` line whose address the reader may not see."""
    awaits_bare_receipts: bool = False
    """It waits for `Message delivered:`, `Message saved:` and `You shout: `."""

    def remark(self, line: str) -> str:
        """A `** ` line that is news rather than a refusal or an urgent warning."""
        return line.removeprefix("** ") if self.takes_stars_for_errors else line


USUAL = Habits()

# By how the login line starts. `connect` names no client, so there the account stands for it.
_CLIENTS = {
    "login BaldLies_v": Habits(acts_only_on_boards=True, plays_every_board=True),
    # It looks up every host but this one in DNS.
    "login Gibbon_": Habits(takes_stars_for_errors=True, hidden_host="localhost"),
    "login MatchDogServer": Habits(resumes_on_one_board=True),
    "login ParlorBot": Habits(plays_every_board=True),  # GammonBot
    "connect RepBot": Habits(awaits_bare_receipts=True),
}


def habits_of(login: str) -> Habits:
    """`login` is `login CLIENT` or `connect NAME`.

    >>> habits_of("login Gibbon_0.1.0").hidden_host, habits_of("connect Gibbon_fan").hidden_host
    ('localhost', 'hidden')
    """
    return next((habits for start, habits in _CLIENTS.items() if login.startswith(start)), USUAL)
