"""Every test's JSON traffic is held against the schema; these check the schema itself."""

import jsonschema_rs

from gammond.protocols.json.commands import COMMANDS
from tests.support.json_play import seated_pair
from tests.support.traffic import faults_in


async def test_the_published_schema_takes_real_traffic_and_refuses_the_rest(server):
    schema = (await server.http.get("/protocol.json")).json()
    jsonschema_rs.meta.validate(schema)
    is_valid = jsonschema_rs.validator_for(schema).is_valid
    alice, _ = await seated_pair(server)
    assert all(map(is_valid, alice.heard))
    assert is_valid({"type": "invite", "name": "bob", "length": 5})
    assert not is_valid({"type": "invite", "name": "bob", "length": 5, "jakoby": True})
    assert not is_valid({"type": "fly"})
    assert not is_valid({"type": "update", "match": 1})
    assert {f"reply.{name}" for name in COMMANDS} <= set(schema["$defs"])


def test_an_undeclared_field_is_found():
    assert faults_in({"type": "shutdown", "seconds": 1}) == []
    assert faults_in({"type": "shutdown", "seconds": 1, "why": "tired"})
    assert faults_in({"type": "ok", "id": 1, "pong": 1}, {"type": "ping", "id": 1})
