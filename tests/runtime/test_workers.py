import asyncio
import os
import sys
import time
from contextlib import asynccontextmanager

import pytest

from gammond.runtime.workers import Call, WorkerFailure, Workers, WorkersClosed
from tests.support.raw import eventually
from tests.support.workers import compute, compute_beside_a_rival


@asynccontextmanager
async def one_worker(**options):
    workers = Workers("test", 1, **{"patience": 60, "attempts": 1} | options)
    try:
        yield workers
    finally:
        await workers.close()


def call(task, *args):
    return Call(task, args, {})


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs processor affinity")
async def test_a_starved_worker_is_left_to_finish():
    processor = min(os.sched_getaffinity(0))
    spin = "import time\nprint(flush=True)\nwhile time.process_time() < 10: pass"
    async with one_worker(patience=0.4) as workers:
        pid = await workers.run(call(compute, 0))
        rival = await asyncio.create_subprocess_exec(
            sys.executable, "-c", spin, stdout=asyncio.subprocess.PIPE
        )
        try:
            os.sched_setaffinity(rival.pid, {processor})
            await rival.stdout.readline()
            assert await workers.run(call(compute_beside_a_rival, 1.2, processor)) == pid
        finally:
            rival.kill()
            await rival.wait()


@pytest.mark.parametrize("stuck", [compute, time.sleep])
async def test_a_worker_that_spins_or_blocks_is_replaced(stuck):
    async with one_worker(patience=0.2) as workers:
        pid = await workers.run(call(os.getpid))
        with pytest.raises(WorkerFailure, match="did not answer in time"):
            await workers.run(call(stuck, 3600))
        assert await workers.run(call(os.getpid)) != pid


async def test_an_abandoned_call_is_cut_short_and_costs_no_process(tmp_path):
    async with one_worker(interruptible=True) as workers:
        pid = await workers.run(call(os.getpid))
        abandoned = asyncio.create_task(workers.run(call(compute, 3600, tmp_path / "begun")))
        await eventually((tmp_path / "begun").exists)
        abandoned.cancel()
        assert await workers.run(call(os.getpid)) == pid


async def test_only_an_expected_error_reaches_the_caller():
    async with one_worker(expected=(ValueError,)) as workers:
        with pytest.raises(ValueError, match="invalid literal"):
            await workers.run(call(int, "x"))
        with pytest.raises(WorkerFailure, match="stopped unexpectedly"):
            await workers.run(call(int, None))


async def test_closing_answers_the_running_call_and_those_that_wait():
    async with one_worker() as workers:
        await workers.run(call(os.getpid))
        calls = [asyncio.create_task(workers.run(call(time.sleep, 3600))) for _ in range(2)]
        await asyncio.sleep(0)
        await asyncio.sleep(0)
    for error in await asyncio.gather(*calls, return_exceptions=True):
        assert isinstance(error, WorkersClosed)
    assert workers.pids == []
