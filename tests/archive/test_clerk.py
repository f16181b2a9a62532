import asyncio
import os
import signal

import pytest

from gammond.archive.clerk import MOST_WAITING, Clerk
from gammond.model.refusals import Reason, Refusal


@pytest.fixture
async def clerk():
    clerk = Clerk()
    yield clerk
    await clerk.close()


async def test_the_process_starts_late_yields_to_play_and_needs_no_engine(clerk):
    assert clerk.pid is None
    assert await clerk.run(os.getpid) == clerk.pid != os.getpid()
    assert await clerk.run(os.nice, 0) >= min(os.nice(0) + 10, 19)
    assert not await clerk.run(eval, "'bgsage' in __import__('sys').modules")


async def test_a_process_that_died_is_replaced(clerk):
    first = await clerk.run(os.getpid)
    os.kill(first, signal.SIGKILL)
    assert await clerk.run(os.getpid) != first
    with pytest.raises(Refusal) as refused:
        await clerk.run(os._exit, 1)
    assert refused.value.reason is Reason.SERVER_ERROR
    assert await clerk.run(abs, -3) == 3


async def test_a_caller_that_goes_away_leaves_no_answer_for_the_next(clerk):
    first = await clerk.run(os.getpid)
    begun = asyncio.Event()

    async def errand():
        begun.set()
        return await clerk.call(abs, -3)

    impatient = asyncio.create_task(clerk.take(errand))
    await begun.wait()
    impatient.cancel()
    assert await clerk.run(os.getpid) == first


async def test_the_queue_is_bounded_and_closing_answers_all_who_wait(clerk):
    waiting = [
        asyncio.create_task(clerk.take(asyncio.Event().wait)) for _ in range(MOST_WAITING + 1)
    ]
    with pytest.raises(Refusal) as refused:
        await waiting.pop()
    assert refused.value.reason is Reason.BUSY
    await clerk.close()
    refusals = await asyncio.gather(*waiting, clerk.run(os.getpid), return_exceptions=True)
    assert {refusal.reason for refusal in refusals} == {Reason.SHUTTING_DOWN}
    assert clerk.pid is None
