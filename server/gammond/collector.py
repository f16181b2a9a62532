"""Garbage collection by the clock.

Python's own schedule counts allocations. With hundreds of commands in flight it collects all the
time, and with thousands of users each full collection is a pause that players notice.
"""

import asyncio
import gc
import time

_YOUNG_SECONDS = 0.5
_SHARE_FOR_FULL_COLLECTIONS = 0.002
_SHORTEST_FULL_SECONDS = 10


async def collect_garbage() -> None:
    """Runs until cancelled, in place of the automatic collector."""
    gc.freeze()  # what exists by now lives for ever, so no collection need look at it
    gc.disable()
    next_full = time.monotonic() + _SHORTEST_FULL_SECONDS
    while True:
        await asyncio.sleep(_YOUNG_SECONDS)
        started = time.monotonic()
        if started < next_full:
            gc.collect(1)
        else:
            gc.collect()
            pause = time.monotonic() - started
            next_full = started + max(_SHORTEST_FULL_SECONDS, pause / _SHARE_FOR_FULL_COLLECTIONS)
