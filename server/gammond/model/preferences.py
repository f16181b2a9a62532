"""A player's toggles and variables, under their FIBS names."""

from functools import cache
from typing import Literal
from zoneinfo import available_timezones

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from gammond.model.refusals import Reason, Refusal
from gammond.rules.terms import MAX_REDOUBLES, UNLIMITED_REDOUBLES


@cache
def timezones() -> dict[str, str]:
    """Every time zone's name, by its lower-case form."""
    return {name.lower(): name for name in available_timezones()}


class Preferences(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    allowpip: bool = True
    autobearoff: bool = False
    """Not FIBS's: in correspondence matches, the server plays out a bear-off without contact."""
    autoboard: bool = True
    autodouble: bool = False
    automove: bool = False
    bell: bool = False
    crawford: bool = True
    double: bool = True
    greedy: bool = False
    moreboards: bool = False
    moves: bool = False
    notify: bool = True
    ratings: bool = False
    ready: bool = False
    report: bool = True
    silent: bool = False
    telnet: bool = True
    wrap: bool = False

    boardstyle: int = Field(default=2, ge=1, le=3)
    linelength: int = Field(default=0, ge=0, le=999)
    pagelength: int = Field(default=0, ge=0, le=999)
    redoubles: int = 0
    sortwho: Literal["login", "name", "rating", "rrating"] = "login"
    timezone: str = "UTC"
    language: str = Field(default="auto", pattern="^(auto|[a-z]{2,3})$")
    """Not FIBS's: of pages and notifications. One without a catalogue is as `auto`."""

    @field_validator("redoubles")
    @classmethod
    def _countable_or_unlimited(cls, count: int) -> int:
        if not (0 <= count <= MAX_REDOUBLES or count == UNLIMITED_REDOUBLES):
            raise ValueError("out of range")
        return count

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        if name != "UTC" and name.lower() not in timezones():
            raise ValueError("unknown time zone")
        return name if name == "UTC" else timezones()[name.lower()]

    def changed(self, /, **changes: object) -> "Preferences":
        if not changes:
            return self
        try:
            return Preferences.model_validate(self.model_dump() | changes)
        except ValidationError as error:
            raise Refusal(Reason.BAD_PREFERENCE, str(error.errors()[0]["loc"][0])) from None

    def reset_for_new_game(self) -> dict[str, bool]:
        """The changes that a new game brings: as on FIBS, three toggles last for one game only."""
        usual = {"double": True, "greedy": False, "moves": False}
        return {name: value for name, value in usual.items() if getattr(self, name) != value}
