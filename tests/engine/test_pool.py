import asyncio
import os
import sys

import psutil
import pytest

from gammond.engine.errors import CannotJudge, EngineFailure
from gammond.engine.pool import EnginePool, Priority
from gammond.engine.situation import Situation
from gammond.rules.position import STARTING_POSITION
from tests.support import engine
from tests.support.engine import needs_engine

pytestmark = needs_engine


async def test_workers_start_when_needed_run_at_low_priority_and_end_with_the_pool():
    async with EnginePool(2) as pool:
        assert pool.pids == []
        pid = await pool.run(Priority.BOT, engine.own_pid)
        assert await pool.run(Priority.BOT, engine.own_pid) == pid
        assert pool.pids == [pid]
        assert psutil.Process(pid).nice() == min(19, os.nice(0) + 10)
    assert not psutil.pid_exists(pid)
    with pytest.raises(EngineFailure, match="stopped"):
        await pool.run(Priority.BOT, engine.own_pid)


async def test_bots_go_before_analysis_and_cancelled_calls_are_skipped():
    answered = []

    async def ask(priority, task=engine.own_pid):
        await pool.run(priority, task)
        answered.append(priority)

    async with EnginePool(1) as pool:
        order = [Priority.ANALYSIS, Priority.ANALYSIS, Priority.HINT, Priority.BOT]
        calls = [asyncio.create_task(ask(priority)) for priority in order]
        unwanted = asyncio.create_task(ask(Priority.ANALYSIS, engine.always_crash))
        await asyncio.sleep(0)
        unwanted.cancel()
        await asyncio.gather(*calls)
        pids = pool.pids
        assert [await pool.run(Priority.ANALYSIS, engine.own_pid)] == pids
    assert answered == sorted(order)


async def test_a_refusal_comes_back_as_it_is_and_costs_no_worker():
    async with EnginePool(1) as pool:
        evaluation = await pool.run(Priority.BOT, engine.evaluate, Situation(STARTING_POSITION))
        assert 0.5 < evaluation.chances.win < 0.55
        pids = pool.pids
        with pytest.raises(CannotJudge, match="cannot show 5"):
            await pool.run(Priority.BOT, engine.evaluate, Situation(STARTING_POSITION, cube=5))
        assert pool.pids == pids


@pytest.mark.parametrize("mishap", [engine.crash_once, engine.hang_once])
async def test_a_failed_worker_is_replaced_and_the_call_repeated(mishap, tmp_path):
    async with EnginePool(1, patience=1) as pool:
        first = await pool.run(Priority.BOT, engine.own_pid)
        assert await pool.run(Priority.BOT, mishap, tmp_path / "marker") != first
        assert not psutil.pid_exists(first)


async def test_a_call_that_kills_every_worker_fails_alone():
    async with EnginePool(1) as pool:
        with pytest.raises(EngineFailure, match="stopped unexpectedly"):
            await pool.run(Priority.BOT, engine.always_crash)
        assert [await pool.run(Priority.BOT, engine.own_pid)] == pool.pids


PARENT = """
import asyncio, pathlib, sys
from gammond.engine.pool import EnginePool, Priority
from tests.support import engine

async def main(marker):
    pool = EnginePool(2, patience=2)
    await asyncio.gather(*(pool.run(Priority.BOT, engine.own_pid) for _ in range(2)))
    stuck = asyncio.create_task(pool.run(Priority.BOT, engine.hang_once, marker))
    while not marker.exists():
        await asyncio.sleep(0.01)
    print(len(pool.pids), flush=True)
    await stuck

asyncio.run(main(pathlib.Path(sys.argv[1])))
"""


async def test_idle_and_stuck_workers_die_with_a_killed_parent(tmp_path, pytestconfig):
    parent = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", PARENT, tmp_path / "marker"),
        cwd=pytestconfig.rootpath,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    assert await parent.stdout.readline() == b"2\n"
    parent.kill()
    # The workers share the parent's standard error, which ends when the last of them does.
    assert await asyncio.wait_for(parent.stderr.read(), 60) == b""
    await parent.wait()
