"""protocol.md says what the text protocol does."""

import re
from pathlib import Path

import pytest

from gammond.model.preferences import Preferences
from gammond.protocols.fibs.command_table import COMMANDS
from gammond.protocols.fibs.commands.settings import TOGGLES
from gammond.protocols.fibs.terms import parse_proposal
from gammond.rules.terms import UNLIMITED

TEXT_HALF = (Path(__file__).parents[3] / "protocol.md").read_text().partition("\n## Text\n")[2]
TRANSCRIPTS = re.findall(r"```transcript\n(.*?)```", TEXT_HALF, re.DOTALL)


def section(title):
    return TEXT_HALF.partition(f"### {title}\n")[2].partition("\n### ")[0]


@pytest.mark.parametrize("number", range(2))
async def test_a_transcript_happens_as_shown(stage, number):
    await stage.enter("alice", "bob", "carol")
    await stage.play(TRANSCRIPTS[number])


def test_every_command_is_listed_with_its_arguments_and_other_names():
    table, _, staff = section("Commands").replace("\\|", "¦").partition("The staff")
    listed = dict(re.findall(r"`(\w+)`(\+?)", staff))
    for usage, mark, others in re.findall(r"^\| `(.*?)`(\+?) \|(.*?)\|", table, re.MULTILINE):
        command = COMMANDS[usage.split()[0]]
        assert usage.replace("¦", "|") == command.usage
        assert re.findall(r"\w+", others) == command.other_names
        listed[command.name] = mark
    assert listed == {name: "" if each.in_fibs else "+" for name, each in COMMANDS.items()}


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `(\w+)` \| (\w+) ", section("Toggles and variables"), re.M))
    defaults = {
        name: ("on" if value else "off") if name in (*TOGGLES, "autobearoff") else str(value)
        for name, value in Preferences()
    }
    assert listed == defaults | {"redoubles": "none"}


def test_every_listed_term_is_understood():
    rows = re.findall(r"^\| (`.*?) \|", section("Terms"), re.MULTILINE)
    words = re.findall(r"`(.*?)`", " ".join(rows).replace("=N", "=2"))
    assert len(words) > 10
    for word in words:
        assert parse_proposal(UNLIMITED, [word]) != parse_proposal(UNLIMITED, [])
