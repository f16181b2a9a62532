"""Messages as bytes."""

import orjson
from pydantic_core import to_jsonable_python

_OPTIONS = orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS


def to_json(message: object) -> bytes:
    """orjson is several times quicker with plain values; pydantic converts all others."""
    return orjson.dumps(message, to_jsonable_python, _OPTIONS)
