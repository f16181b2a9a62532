"""The fields with which a request chooses the terms of a match, made from `Terms` itself."""

from dataclasses import MISSING
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, create_model

from gammond.model.proposal import Proposal
from gammond.protocols.json.requests import Request
from gammond.rules.terms import AGREED_TERMS, TimeControl


class Clock(BaseModel):
    """In seconds: a reserve for each point of the match, and a delay for each decision."""

    model_config = ConfigDict(strict=True, extra="forbid")

    reserve: int
    delay: int


def _field(declared: Any, default: object) -> tuple[Any, Any]:
    """A term that is left out, or null, takes its usual value."""
    if default is MISSING:
        return declared, ...
    return (Clock if declared == TimeControl | None else declared) | None, None


if TYPE_CHECKING:
    TermFields = Request
    ChosenTerms = BaseModel
else:
    _FIELDS = {term.name: _field(term.type, term.default) for term in AGREED_TERMS}
    TermFields = create_model("TermFields", __base__=Request, **_FIELDS)
    ChosenTerms = create_model("ChosenTerms", __config__=ConfigDict(extra="forbid"), **_FIELDS)
    """The same fields as an object of their own."""


class WithTerms(TermFields):
    def proposal(self) -> Proposal:
        return proposal_of(self)


def proposal_of(fields: BaseModel) -> Proposal:
    given = {term.name: getattr(fields, term.name) for term in AGREED_TERMS}
    if clock := given["clock"]:
        given["clock"] = TimeControl(clock.reserve, clock.delay)
    return Proposal({name: value for name, value in given.items() if value is not None})
