"""A tournament: what its director chose, and how it stands."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from gammond.model.pairings import Decision, Format, Layout, Pairing, Progress, Slot
from gammond.rules.actions import Departure
from gammond.rules.terms import Seat, Terms

MOST_ENTRANTS = 256
MOST_IN_A_LEAGUE = 32


class TournamentStatus(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"

    @property
    def is_over(self) -> bool:
        return self in (TournamentStatus.FINISHED, TournamentStatus.CANCELLED)


class Draw(StrEnum):
    RANDOM = "random"
    RATING = "rating"


class Repeat(StrEnum):
    WEEKLY = "weekly"
    MONTHLY = "monthly"


class Plan(NamedTuple):
    """What the director chose. Each tournament of a series has the same."""

    name: str
    format: Format
    terms: Terms
    later_lengths: tuple[int, ...] = ()
    """From the second round on. The last one holds for the rest."""
    final_length: int | None = None
    consolation_length: int | None = None
    rounds: int | None = None
    """Of a Swiss; None for as many as the entrants need."""
    meetings: int = 1
    """Of any two in a league."""
    draw: Draw = Draw.RANDOM
    places: int = MOST_ENTRANTS
    min_rating: float | None = None
    max_rating: float | None = None
    link_only: bool = False
    declared_bots: bool = False
    house_bots: bool = False
    start_when_full: bool = False
    first_start: datetime | None = None
    timezone: str = "UTC"
    repeat: Repeat | None = None
    wait_seconds: int = 600
    """For a player to turn up, or to come back."""


class Heading(NamedTuple):
    id: int
    plan: Plan
    director_id: int
    director: str
    status: TournamentStatus
    paused: bool
    key: str | None
    """The secret in the link of a tournament that is by link only."""
    seed: bytes
    """Secret until the draw is made."""
    rounds: int
    starts_at: datetime | None
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    version: int
    """Counts the changes, so that two writers cannot both build on the same state."""

    @property
    def path(self) -> str:
        """Of its page."""
        return f"/tournaments/{self.id}" + (f"?key={self.key}" if self.key else "")


class Entrant(NamedTuple):
    user_id: int
    name: str
    number: int
    """In the order of entry."""
    rating: float
    """At the draw or, before it, now."""
    nonce: str = ""
    seed: int | None = None
    late: bool = False
    withdrawn: bool = False
    place: int | None = None
    is_champion: bool = False
    display_name: str | None = None


class Meeting(NamedTuple):
    """A pairing that has been made."""

    pairing: Pairing
    match_id: int | None = None
    deadline: datetime | None = None
    """While it waits for its players to turn up, or to come back."""
    came: tuple[bool, bool] = (False, False)
    """Who has been there while it waited."""

    def decided(self, decision: Decision, winner: int | None) -> "Meeting":
        pairing = self.pairing._replace(decision=decision, winner=winner)
        return Meeting(pairing, self.match_id if decision is Decision.PLAYED else None)


class MatchState(NamedTuple):
    """As much of a match as its tournament needs. Seats are in the order of the pairing."""

    score: tuple[int, int]
    is_over: bool
    winner: Seat | None
    saved_why: Departure | None
    blamed: Seat | None


class Act(StrEnum):
    """What the log of a tournament records."""

    START = "start"
    ADD = "add"
    REMOVE = "remove"
    EXTEND = "extend"
    AWARD = "award"
    RESULT = "result"
    REPLAY = "replay"
    PAUSE = "pause"
    RESUME = "resume"
    CANCEL = "cancel"
    WITHDRAW = "withdraw"
    TOO_FEW = "too_few"
    VOID = "void"


class Ruling(NamedTuple):
    """An order of the director."""

    act: Act
    player: str | None = None
    """Who is added or removed, or wins."""
    slot: Slot | None = None
    seconds: int | None = None
    reason: str = ""


class LogLine(NamedTuple):
    """People are named by id, so that deleting an account renames it here too."""

    at: datetime
    act: Act
    actor_id: int | None = None
    """None for the server."""
    subject_id: int | None = None
    slot: Slot | None = None
    seconds: int | None = None
    reason: str = ""


class ChatLine(NamedTuple):
    id: int
    at: datetime
    user_id: int
    name: str
    text: str


class Tournament(NamedTuple):
    heading: Heading
    entrants: Mapping[int, Entrant]
    """By user id, in the order of entry."""
    meetings: Mapping[Slot, Meeting]
    matches: Mapping[int, MatchState]
    """By id, with those that a ruling has set aside."""

    def progress(self) -> Progress:
        entrants = self.entrants.values()
        return Progress(
            self.heading.plan.format,
            {each.seed: each.user_id for each in entrants if each.seed},
            {slot: meeting.pairing for slot, meeting in self.meetings.items()},
            frozenset(each.user_id for each in entrants if each.withdrawn),
            self.heading.rounds,
        )

    def undecided(self) -> list[Meeting]:
        return [each for each in self.meetings.values() if each.pairing.decision is None]

    def meeting_of(self, user_id: int) -> Meeting | None:
        """The one that the user is playing, or waiting to play."""
        return next((each for each in self.undecided() if user_id in each.pairing.players), None)

    def match_of(self, meeting: Meeting) -> MatchState | None:
        return self.matches.get(meeting.match_id or 0)


class Listed(NamedTuple):
    heading: Heading
    entrants: int
    champions: Sequence[str]


class TournamentView(NamedTuple):
    """All that a page or a reply shows of a tournament."""

    tournament: Tournament
    layout: Layout
    lengths: Mapping[Slot, int]
    log: Sequence[LogLine]
    names: Mapping[int, str]
    """Of everyone in the draw or the log."""
    stamp: str
    """Changes whenever anything else here does."""

    @property
    def listed(self) -> Listed:
        entrants = self.tournament.entrants.values()
        champions = [each.name for each in entrants if each.is_champion]
        return Listed(self.tournament.heading, len(entrants), champions)

    def name(self, user_id: int | None) -> str | None:
        return None if user_id is None else self.names[user_id]

    def meeting_at(self, pairing: Pairing) -> Meeting:
        """A blank one for a pairing that is only foreseen."""
        return self.tournament.meetings.get(pairing.slot) or Meeting(pairing)

    def score(self, pairing: Pairing) -> tuple[int, int] | None:
        """Points beyond the length of the match count for nothing."""
        match, length = (
            self.tournament.match_of(self.meeting_at(pairing)),
            self.lengths[pairing.slot],
        )
        return (min(match.score[0], length), min(match.score[1], length)) if match else None


class Placing(NamedTuple):
    """One player's result in a finished tournament."""

    tournament: Listed
    place: int
    is_champion: bool


class Fixture(NamedTuple):
    """A pairing that is to be played now."""

    tournament_id: int
    tournament_name: str
    slot: Slot
    player_ids: tuple[int, int]
    names: tuple[str, str]
    terms: Terms
    deadline: datetime | None = None
    match_id: int | None = None
    """Of its saved match, if that is to be resumed."""
    left: Seat | None = None
    """Who chose to leave that match, and so is not brought back unasked."""


class Attendance(NamedTuple):
    here: tuple[bool, bool]
    """Logged in, free, and not sitting on an invitation."""

    @property
    def is_complete(self) -> bool:
        return all(self.here)
