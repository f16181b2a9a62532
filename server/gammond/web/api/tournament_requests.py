"""What a director sends to set a tournament up, or to rule on it."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from gammond.model.pairings import Format, Slot
from gammond.model.proposal import Proposal
from gammond.model.refusals import Reason, Refusal
from gammond.model.tournaments import (
    MOST_ENTRANTS,
    MOST_IN_A_LEAGUE,
    Act,
    Draw,
    Plan,
    Repeat,
    Ruling,
)
from gammond.protocols.json.terms import ChosenTerms, proposal_of
from gammond.rules.errors import InvalidTerms
from gammond.rules.terms import DAY, MAX_LENGTH, UNLIMITED
from gammond.web.api.queries import find_zone

_Length = Annotated[int, Field(ge=1, le=MAX_LENGTH)]
_Rating = Annotated[float, Field(ge=0, le=10_000)]
_Seconds = Annotated[int, Field(ge=1, le=30 * DAY)]
_MOST_ROUNDS = 20


class Strict(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class NewTournament(Strict):
    name: str
    format: Format
    terms: ChosenTerms = Field(description="Of the first round. Without a clock it gets 120+12.")
    later_lengths: list[_Length] = Field(
        [], max_length=_MOST_ROUNDS, description="From round 2 on. The last holds for the rest."
    )
    final_length: _Length | None = None
    consolation_length: _Length | None = None
    rounds: int | None = Field(None, ge=1, le=_MOST_ROUNDS, description="Of a Swiss.")
    meetings: int = Field(1, ge=1, le=2, description="How often any two meet in a league.")
    draw: Draw = Draw.RANDOM
    places: int | None = Field(None, ge=2, le=MOST_ENTRANTS, description="The most entrants.")
    min_rating: _Rating | None = None
    max_rating: _Rating | None = None
    link_only: bool = False
    declared_bots: bool = Field(False, description="Whether declared bots may enter.")
    house_bots: bool = Field(False, description="Whether house bots fill empty places.")
    start_when_full: bool = False
    starts_at: datetime | None = Field(None, description="Without an offset, it is in `timezone`.")
    timezone: str = Field("UTC", description="The IANA zone whose local time a series keeps.")
    repeat: Repeat | None = None
    wait_seconds: _Seconds = Field(600, description="For a player to turn up, or to come back.")

    def plan(self) -> Plan:
        if (zone := find_zone(self.timezone)) is None:
            raise Refusal(Reason.BAD_REQUEST, "'timezone' must be a zone such as Europe/Berlin")
        if self.terms.model_dump()["length"] == UNLIMITED:
            raise Refusal(Reason.TOURNAMENT_UNLIMITED)
        try:
            terms = Proposal({"crawford": True, **proposal_of(self.terms).asked}).terms()
            start = self.starts_at
            start = start and start.replace(tzinfo=start.tzinfo or zone).astimezone(UTC)
        except InvalidTerms as error:
            raise Refusal(Reason.BAD_TOURNAMENT_TERMS, error.template, error.number or 0) from None
        except OverflowError:
            raise Refusal(Reason.BAD_START) from None
        most = MOST_IN_A_LEAGUE if self.format is Format.LEAGUE else MOST_ENTRANTS
        return Plan(**self.model_dump(exclude={"starts_at"}))._replace(
            terms=terms,
            later_lengths=tuple(self.later_lengths),
            places=self.places or most,
            first_start=start,
            timezone=zone.key,
        )


class NewEntry(Strict):
    nonce: str = Field("", description="Up to 64 letters, digits, `-` or `_`, for a random draw.")


class NewRuling(Strict):
    act: Literal[
        "add", "remove", "extend", "award", "result", "replay", "pause", "resume", "cancel"
    ]
    player: str | None = Field(
        None, max_length=100, description="Who is added or removed, wins, or gets time."
    )
    pairing: str | None = Field(
        None, max_length=40, description="A pairing's `id`; by default the player's present one."
    )
    seconds: _Seconds | None = Field(None, description="By how much to extend.")
    reason: str = Field("", max_length=200, description="Shown in the log.")

    def ruling(self) -> Ruling:
        try:
            slot = Slot.parse(self.pairing) if self.pairing else None
        except ValueError:
            raise Refusal(Reason.NO_SUCH_PAIRING) from None
        player = (self.player or "").strip() or None
        return Ruling(Act(self.act), player, slot, self.seconds, self.reason)


class NewChatLine(Strict):
    text: str
