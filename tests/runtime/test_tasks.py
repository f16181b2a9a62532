import asyncio
from contextlib import suppress

from gammond.runtime.tasks import Tasks


async def test_a_chore_that_swallows_its_cancellation_is_stopped_all_the_same(monkeypatch):
    monkeypatch.setattr("gammond.runtime.tasks._CANCEL_AGAIN_SECONDS", 0.01)
    tasks, begun = Tasks(), asyncio.Event()

    async def chore():
        begun.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()

    tasks.repeat(3600, chore)
    await begun.wait()
    await tasks.cancel()
    assert len(tasks) == 0
