"""Time that passes at once."""

import time
from contextlib import suppress
from types import SimpleNamespace

import pytest

from gammond.rules.errors import IllegalAction
from gammond.runtime import stopwatch
from tests.support.raw import eventually


@pytest.fixture
def pass_time(monkeypatch):
    """`await pass_time(server, seconds)` also does what the server's timers would by then."""
    skipped = 0
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + skipped)
    monkeypatch.setattr(stopwatch, "time", clock)

    async def skip(server, seconds):
        nonlocal skipped
        club, chores = server.club, len(server.club.tasks)
        skipped += seconds
        for table in club.hall:
            with suppress(IllegalAction):  # its flag has fallen
                await table.perform(lambda match: None)
        await club.invitations.blame_the_unanswered()
        await club.absences.review()
        await eventually(lambda: len(club.tasks) <= chores)

    return skip
