"""Writes settings.md from the settings model: `python docs/generate_settings.py`."""

from pathlib import Path
from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from gammond.runtime.settings import Settings

# Each section runs from the setting named here to the next section.
SECTIONS = {
    "host": "Network",
    "database_url": "Database",
    "nats_url": "Several processes",
    "no_bots": "Bots and analysis",
    "hold_seconds": "Interrupted matches",
    "tournament_directors": "Tournaments",
    "site_name": "The site and its accounts",
    "smtp_url": "Notifications",
    "max_connections": "Limits",
    "log_level": "Logs and metrics",
}
INTRODUCTION = """\
# Settings

<!-- Written by `python docs/generate_settings.py` from server/gammond/runtime/settings.py. -->

Each setting is a flag of `gammond serve` and an environment variable: `--http-port 8000` is
`GAMMOND_HTTP_PORT=8000`. A flag wins over its variable, and an empty variable counts as unset.
A switch that is on by default is turned off as in `--no-analyse-here` or
`GAMMOND_ANALYSE_HERE=false`.
Other users of a machine can see flags, so give secrets as variables.

A limit for each minute or hour allows that many at once, and refills evenly over that time.
"""


def reference() -> str:
    lines = INTRODUCTION.splitlines()
    for name, field in Settings.model_fields.items():
        if name in SECTIONS:
            lines += ["", f"## {SECTIONS[name]}", "", "| Flag | Default | |", "|---|---|---|"]
        lines.append(f"| `--{name.replace('_', '-')}` | {_default(field)} | {_meaning(field)} |")
    return "\n".join(lines) + "\n"


def _default(field: FieldInfo) -> str:
    if isinstance(field.default, bool):
        return "on" if field.default else "off"
    return f"`{field.default}`" if isinstance(field.default, int | float | str) else ""


def _meaning(field: FieldInfo) -> str:
    text = " ".join((field.description or "").split())
    if get_origin(field.annotation) is Literal:
        return f"{text} One of {', '.join(f'`{each}`' for each in get_args(field.annotation))}."
    return text


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(reference())
