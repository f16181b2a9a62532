"""Tasks that take their time in a worker process."""

import os
import time


def compute(seconds, begun=None):
    if begun:
        begun.touch()
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
    return os.getpid()


def compute_beside_a_rival(seconds, processor):
    """At the lowest priority, on the one processor that the rival keeps busy."""
    os.sched_setaffinity(0, {processor})
    os.nice(19)
    started = time.monotonic()
    while time.monotonic() < started + seconds:
        pass
    return os.getpid()


async def hold_turn(worker, until):
    async with worker.turn():
        await until.wait()
