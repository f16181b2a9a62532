import asyncio
import os
import signal
import time

import pytest

from gammond.archive.file_worker import MOST_WAITING, FileWorker
from gammond.model.refusals import Reason, Refusal


@pytest.fixture
async def worker():
    worker = FileWorker("test")
    yield worker
    await worker.close()


async def test_the_process_starts_late_yields_to_play_and_needs_no_engine(worker):
    assert worker.pids == []
    assert [await worker.run(os.getpid)] == worker.pids != [os.getpid()]
    assert await worker.run(os.nice, 0) >= min(os.nice(0) + 10, 19)
    assert not await worker.run(eval, "'bgsage' in __import__('sys').modules")


async def test_a_process_that_died_is_replaced(worker):
    first = await worker.run(os.getpid)
    os.kill(first, signal.SIGKILL)
    assert await worker.run(os.getpid) != first
    with pytest.raises(Refusal) as refused:
        await worker.run(os._exit, 1)
    assert refused.value.reason is Reason.SERVER_ERROR
    assert await worker.run(abs, -3) == 3


async def test_a_caller_that_goes_away_leaves_no_answer_for_the_next(worker):
    first = await worker.run(os.getpid)
    begun = asyncio.Event()

    async def ask():
        async with worker.turn():
            begun.set()
            return await worker.call(abs, -3)

    impatient = asyncio.create_task(ask())
    await begun.wait()
    impatient.cancel()
    assert await worker.run(os.getpid) == first


async def test_the_queue_is_bounded_and_closing_answers_all_who_wait(worker):
    waiting = [asyncio.create_task(worker.run(time.sleep, 3600)) for _ in range(MOST_WAITING + 1)]
    with pytest.raises(Refusal) as refused:
        await waiting.pop()
    assert refused.value.reason is Reason.BUSY
    await worker.close()
    refusals = await asyncio.gather(*waiting, worker.run(os.getpid), return_exceptions=True)
    assert {refusal.reason for refusal in refusals} == {Reason.SHUTTING_DOWN}
    assert worker.pids == []
