"""Garbage collection by the clock.

Python's own schedule counts allocations. With hundreds of commands in flight it collects all the
time, and with thousands of users each full collection is a pause that players notice.
"""

import asyncio
import gc
import sys
import time

_YOUNG_SECONDS = 0.5
_YOUNG_BETWEEN_FULL = 20
_SHARE_FOR_FULL_COLLECTIONS = 0.0005
_MOST_GROWTH = 1.5
_YOUNG_OBJECTS_IN_A_RUSH = 1000
_MOST_ROUNDS_PUT_OFF = 12
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def collect_seldom() -> None:
    """Call first in a process: on Python's own schedule, a third of importing is collecting."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


async def collect_garbage() -> None:
    """Runs until cancelled, in place of the automatic collector.

    The longer a full collection takes the rarer it is, unless memory has grown much since. A
    crowd that arrives makes it grow, so the collection waits a while for the rush to pass.
    """
    gc.freeze()  # what exists by now lives for ever, so no collection need look at it
    gc.disable()
    next_full, blocks = 0.0, 0
    while True:
        is_calm = await _round_of_young_collections()
        if time.monotonic() < next_full and sys.getallocatedblocks() <= blocks * _MOST_GROWTH:
            continue
        for _ in range(_MOST_ROUNDS_PUT_OFF):
            is_calm = is_calm or await _round_of_young_collections()
        started = time.monotonic()
        gc.collect()
        next_full = started + (time.monotonic() - started) / _SHARE_FOR_FULL_COLLECTIONS
        blocks = sys.getallocatedblocks()


async def _round_of_young_collections() -> bool:
    """Whether the server is calm at the end of it."""
    for _ in range(_YOUNG_BETWEEN_FULL):
        gc.collect(1)
        await asyncio.sleep(_YOUNG_SECONDS)
    return len(gc.get_objects(0)) < _YOUNG_OBJECTS_IN_A_RUSH
