"""What to tell someone whose request has a value that its route cannot take."""

from fastapi.exceptions import RequestValidationError

from gammond.model.refusals import Reason, Refusal
from gammond.runtime.languages import N_
from gammond.runtime.validation import fault_in_words, field_at

_NO_SUCH_PAGE = N_("This address names a page of the list that does not exist.")
_BAD_DATE = N_("A date is written as 2025-03-14, and may not be before 1970.")
_LONG_NAME = N_("That is too long to be a player's name.")
_BY_PARAMETER = {
    "match_id": N_("The address of a match ends with its number, as in /matches/12."),
    "at": N_("The address of a move ends with its number, as in /matches/12?at=30."),
    "page": _NO_SUCH_PAGE,
    "before": _NO_SUCH_PAGE,
    "imports_before": _NO_SUCH_PAGE,
    "since": _BAD_DATE,
    "until": _BAD_DATE,
    "name": _LONG_NAME,
    "opponent": _LONG_NAME,
    "result": N_("The result to look for is won, lost, finished, unfinished or void."),
}


def for_a_program(error: RequestValidationError) -> str:
    """Names the field."""
    first = error.errors()[0]
    field = field_at(first["loc"][1:] or first["loc"])  # it begins with "query", "path" or "body"
    return str(Refusal(Reason.BAD_REQUEST, fault_in_words(first, field)))


def for_a_reader(error: RequestValidationError) -> str:
    """Speaks of the page's address, of which a reader knows no field."""
    return _BY_PARAMETER.get(error.errors()[0]["loc"][-1]) or for_a_program(error)
