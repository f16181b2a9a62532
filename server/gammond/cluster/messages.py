"""What the processes say to each other, besides the facts of `model.facts`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gammond.model.commands import Command
from gammond.model.facts import BansChanged, HouseRulesChanged, MilestoneReached
from gammond.model.layout import NodeId
from gammond.model.views import Status
from gammond.rules.clock import Clock
from gammond.rules.journal import Entry
from gammond.rules.rating import RatingCalculation


class Beat(NamedTuple):
    """Every process tells every other that it is there."""

    epoch: int
    has_database: bool
    received: Mapping[NodeId, int]
    """By process, the number of the last packet that has come from it."""


class Ping(NamedTuple):
    """Its answer shows that all that went before it was heard."""


class Configured(NamedTuple):
    """For a process that is new to this one: by flag, the settings that must agree."""

    settings: Mapping[str, str]


class Call(NamedTuple):
    """A method of an interface such as `Lobby`."""

    interface: str
    method: str
    args: Sequence[Any]
    kwargs: Mapping[str, Any]
    language: str


class MatchCall(NamedTuple):
    """A method of `Matches`, for the host that has the shard of `key`."""

    key: int
    method: str
    args: Sequence[Any]


class Play(NamedTuple):
    match_id: int
    user_id: int
    command: Command
    answering: int | None


class Follow(NamedTuple):
    """Asks a host for a match's rows after `seen`, and for all that are yet to come."""

    match_id: int
    seen: int


class Unfollow(NamedTuple):
    match_id: int


class Rows(NamedTuple):
    """One commit to a match's journal. A gateway replays it on the state that it has."""

    match_id: int
    first: int
    entries: Sequence[Entry]
    rating: RatingCalculation | None = None
    clocks: tuple[Clock, Clock] | None = None
    """After the commit. A gateway that came in during a decision has part of it charged already."""


class Milestone(NamedTuple):
    """For the lobby. It passes the rows on, so that they come before what it makes of them."""

    milestone: MilestoneReached
    followers: Sequence[NodeId]


class Adopt(NamedTuple):
    """A host answers once it has loaded the tables of the shards that are its by now."""


class SaveAll(NamedTuple):
    """The whole site stops. A host answers once it has saved its matches."""


class WhoIsOn(NamedTuple):
    """A new lobby asks each gateway."""


class Briefing(NamedTuple):
    """From a lobby to a gateway that is new to it. Facts keep it true from then on."""

    statuses: Sequence[Status]
    bans: BansChanged
    house_rules: HouseRulesChanged


class Spent(NamedTuple):
    rate: str
    key: Any
    amount: float


class Owed(NamedTuple):
    """For a gateway that is new: by key, the seconds until what was spent is paid off."""

    rate: str
    seconds: Mapping[Any, float]


class Claim(NamedTuple):
    """A gateway asks another for its turn. The lower number goes first."""

    key: Any
    number: int


class Connected(NamedTuple):
    """How many connections a gateway has from these sources."""

    counts: Mapping[str, int]


class Active(NamedTuple):
    moments: Mapping[int, float]
    """By user, when they last gave a command."""
