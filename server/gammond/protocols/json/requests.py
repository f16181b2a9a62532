"""What every JSON request has, and how a message becomes one."""

from collections.abc import Mapping
from typing import Annotated, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gammond.gateway.connection import MAX_LINE_BYTES
from gammond.model.refusals import Reason, Refusal
from gammond.runtime.validation import fault_in_words, field_at

RequestId: TypeAlias = (
    Annotated[int, Field(ge=-(2**63), lt=2**63)] | Annotated[str, Field(max_length=64)] | None
)
Reply: TypeAlias = Mapping[str, object] | None


class Envelope(BaseModel):
    """What every request has."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    type: str
    id: RequestId = None


class Request(Envelope):
    """A misspelt field is refused, not ignored: it may be a term of a match."""

    model_config = ConfigDict(extra="forbid")


M = TypeVar("M", bound=BaseModel)


def parse(model: type[M], message: bytes) -> M:
    if len(message) > MAX_LINE_BYTES:
        raise Refusal(Reason.TOO_LONG, number=MAX_LINE_BYTES)
    try:
        return model.model_validate_json(message)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise Refusal(Reason.BAD_REQUEST, fault_in_words(first, field_at(first["loc"]))) from None
