"""The table of the staff's orders, from which both protocols and `gammond user` are made."""

import inspect
from base64 import b64decode
from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, create_model

from gammond.model.accounts import Role
from gammond.model.refusals import Reason, Refusal
from gammond.model.text import MAX_TEXT, printable
from gammond.runtime.validation import fault_in_words
from gammond.store.tables.base import MAX_ID

FREE_TEXT = ("text", "reason")
"""An argument of such a name comes last, and takes the rest of a typed line."""
FILE = "file"
"""An argument of this name is a file in base 64. A form uploads it; the command line names it."""

Text: TypeAlias = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(printable)]
Number: TypeAlias = Annotated[int, Field(ge=0, le=MAX_ID)]


def file_content(file: str) -> bytes:
    try:
        return b64decode(file, validate=True)
    except ValueError:
        raise Refusal(Reason.BAD_REQUEST, "file: it is not in base 64") from None


class Answer(NamedTuple):
    text: str
    """For a person; it may have several lines. The console translates it if it is a `Sentence`."""
    data: Mapping[str, object] = {}
    """For a program."""


Handler: TypeAlias = Callable[..., Awaitable[Answer]]
H = TypeVar("H", bound=Handler)


class Order(NamedTuple):
    name: str
    role: Role | None
    """The least that may give it; None if only the operator may."""
    arguments: type[BaseModel]
    help: str
    handler: Handler
    asks_password: bool
    """Whether the console, which stays logged in for weeks, asks for the password again."""
    is_survey: bool
    """Whether it changes nothing and may take long, so that other orders must not wait for it."""

    def check(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        try:
            return dict(self.arguments.model_validate(arguments))
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
            raise Refusal(
                Reason.BAD_REQUEST, fault_in_words(first, f"{first['loc'][0]}:")
            ) from None


ORDERS: dict[str, Order] = {}


def order(
    role: Role | None, *, asks_password: bool = False, is_survey: bool = False
) -> Callable[[H], H]:
    """The function's name, parameters and docstring are the order's name, arguments and help."""

    def declare(handler: H) -> H:
        name = handler.__name__
        _context, *parameters = inspect.signature(handler).parameters.values()
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in parameters
        }
        model = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)
        ORDERS[name] = Order(
            name, role, model, inspect.getdoc(handler) or "", handler, asks_password, is_survey
        )
        return handler

    return declare
