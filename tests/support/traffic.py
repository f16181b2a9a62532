"""Holds what test clients send and get against `/protocol.json`."""

import copy
from functools import cache

import jsonschema_rs

from gammond.protocols.json.schema import protocol_schema


@cache
def _validator(key):
    """Stricter than the published schema: a field that was never declared is a fault."""
    definitions = _closed_definitions()
    return jsonschema_rs.validator_for({"$ref": f"#/$defs/{key}", "$defs": definitions})


@cache
def _closed_definitions():
    definitions = copy.deepcopy(protocol_schema()["$defs"])
    for definition in definitions.values():
        if definition.get("type") == "object":
            definition.setdefault("additionalProperties", False)
    return definitions


def faults_in(message, request=None):
    """`request` is what an `ok` answers, if that is known. It was accepted, so it must be valid."""
    if message["type"] != "ok":
        checks = {f"message.{message['type']}": message}
    elif request:
        reply = {key: value for key, value in message.items() if key not in ("type", "id")}
        checks = {f"request.{request['type']}": request, f"reply.{request['type']}": reply}
    else:
        checks = {}
    return [
        f"{key} at {error.instance_path}: {error.message}"
        for key, value in checks.items()
        for error in _validator(key).iter_errors(value)
    ]
