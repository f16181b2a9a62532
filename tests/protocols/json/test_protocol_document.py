"""protocol.md says what the JSON protocol does."""

import json
import re
from pathlib import Path

import pytest

from gammond.formats.journal import KINDS
from gammond.model.refusals import Reason
from gammond.protocols.json.command_table import Access
from gammond.protocols.json.commands import COMMANDS
from gammond.rules.errors import Fault
from tests.support import luck
from tests.support.json_play import seated_pair

DOCUMENT = (Path(__file__).parents[3] / "protocol.md").read_text()
JSON_HALF = DOCUMENT[DOCUMENT.index("## JSON") : DOCUMENT.index("\n## Text")]


def section(title):
    return JSON_HALF.partition(f"### {title}\n")[2].partition("\n### ")[0]


def words(text):
    return set(re.findall(r"`(\w+)`", text))


def column(text, index):
    return " ".join(line.split("|")[index] for line in text.splitlines() if line.startswith("|"))


def shows(shown, actual):
    if isinstance(shown, dict):
        return isinstance(actual, dict) and all(
            key in actual and shows(value, actual[key]) for key, value in shown.items()
        )
    if isinstance(shown, list):
        return len(shown) == len(actual) and all(map(shows, shown, actual))
    return actual == (pytest.approx(shown) if isinstance(shown, float) else shown)


async def test_the_conversation_happens_as_shown(server, monkeypatch):
    luck.open_with(monkeypatch, (3, 1))
    conversation = re.search(r"```conversation\n(.*?)```", JSON_HALF, re.DOTALL)[1]
    clients = {name: await server.connect() for name in ("alice", "bob")}
    lines = re.findall(r"^(\w+) +([<>]) (.*(?:\n +.*)*)", conversation, re.MULTILINE)
    assert len(lines) > 10

    for name, direction, text in lines:
        client, shown = clients[name], json.loads(text)
        if direction == ">":
            await client.socket.send(text)
        else:
            await client.until(
                lambda client=client, shown=shown: any(shows(shown, m) for m in client.heard), text
            )


def test_every_request_is_listed_with_its_fields_and_access():
    rows = re.findall(
        r"^\| `(\w+)`(\*?) \|(.*?)\|", section("Requests").partition("\n\n**")[0], re.M
    )
    assert {name for name, _, _ in rows} == set(COMMANDS)
    for name, star, fields in rows:
        command = COMMANDS[name]
        assert bool(star) == (command.access is not Access.MEMBER), name
        assert words(fields) <= set(command.model.model_fields), name
        assert set(command.model.model_fields) <= words(JSON_HALF), name


def test_every_error_code_is_listed():
    assert words(section("Error codes")) == {*Reason, *Fault, "bad_terms"}


def test_every_kind_of_event_is_listed():
    assert words(column(section("Events"), 1)) == set(KINDS.values())


async def test_every_field_of_the_state_is_listed(server):
    alice, bob = await seated_pair(server)
    assert words(column(section("State"), 1)) == {*alice.state, *bob.state}
