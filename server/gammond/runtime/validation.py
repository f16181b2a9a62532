"""What pydantic finds wrong with a value, in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any

_LONGEST_FIELD = 80
_FAULTS = {
    "missing": "{field} is missing",
    "extra_forbidden unexpected_keyword_argument": "{field} is not a known field",
    "int_parsing int_type int_from_float": "{field} must be a whole number",
    "int_parsing_size": "{field} is too large",
    "float_parsing float_type finite_number": "{field} must be a number",
    "bool_parsing bool_type": "{field} must be true or false",
    "string_type string_unicode": "{field} must be text",
    "list_type tuple_type": "{field} must be a list",
    "dict_type model_type model_attributes_type dataclass_type": "{field} must be a JSON object",
    "greater_than": "{field} must be more than {gt}",
    "greater_than_equal": "{field} must be at least {ge}",
    "less_than": "{field} must be less than {lt}",
    "less_than_equal": "{field} must be at most {le}",
    "string_too_long too_long": "{field} is too long: its limit is {max_length}",
    "string_too_short too_short": "{field} is too short: its least length is {min_length}",
    "enum literal_error": "{field} must be {expected}",
    "date_parsing date_type date_from_datetime_parsing date_from_datetime_inexact": (
        "{field} must be a date such as 2025-03-14"
    ),
    "datetime_parsing datetime_type datetime_from_date_parsing": (
        "{field} must be a time such as 2025-03-14T18:30:00Z"
    ),
    "union_tag_invalid union_tag_not_found": "{field} is of no known type",
    "value_error": "{field} is not valid: {error}",
    "json_invalid": "the JSON is cut off or damaged",
}
_BY_TYPE = {kind: wording for kinds, wording in _FAULTS.items() for kind in kinds.split()}


def fault_in_words(error: Mapping[str, Any], field: str) -> str:
    """One of a `ValidationError`'s errors, as a clause about `field`.

    >>> fault_in_words({"type": "less_than_equal", "ctx": {"le": 6}}, field_at(("dice", 0)))
    "'dice.0' must be at most 6"
    """
    wording = _BY_TYPE.get(error["type"], "{field} is not valid")
    return wording.format_map({**error.get("ctx", {}), "field": field}).removesuffix(".")


def field_at(path: Sequence[object]) -> str:
    """The name for an error's `loc`."""
    return f"'{'.'.join(map(str, path))[:_LONGEST_FIELD]}'" if path else "it"
