"""The JSON Schema of the protocol, made from the table of requests and the declared shapes."""

import inspect
from functools import cache
from types import NoneType
from typing import Any, get_args, get_type_hints

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from gammond.protocols.json.commands import COMMANDS
from gammond.protocols.json.wire import Message


@cache
def protocol_schema() -> dict[str, Any]:
    """`$defs` has `request.TYPE`, `reply.TYPE` (the further fields of its `ok`), `message.TYPE`."""
    declared: dict[str, Any] = {}
    for name, command in COMMANDS.items():
        reply = command.reply or get_type_hints(command.handler)["return"]
        declared[f"request.{name}"] = command.model
        declared[f"reply.{name}"] = dict[str, None] if reply is NoneType else reply
    for message in get_args(Message):
        (kind,) = get_args(get_type_hints(message)["type"])
        declared[f"message.{kind}"] = message
    schemas, shared = TypeAdapter.json_schemas(
        [(key, _mode(key), TypeAdapter(shape)) for key, shape in declared.items()]
    )
    named = {key: schema for (key, _), schema in schemas.items()}
    for name, command in COMMANDS.items():
        named[f"request.{name}"] |= {
            "description": inspect.getdoc(command.handler),
            "properties": {"type": {"const": name}},
        }
    either = {
        kind: {"oneOf": [_ref(key) for key in named if key.startswith(f"{kind}.")]}
        for kind in ("request", "message")
    }
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": "gammond's JSON protocol",
        "anyOf": [_ref(kind) for kind in either],
        "$defs": either | named | shared["$defs"],
    }


def _mode(key: str) -> JsonSchemaMode:
    return "validation" if key.startswith("request.") else "serialization"


def _ref(key: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{key}"}
