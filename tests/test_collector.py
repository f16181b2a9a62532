import asyncio
import gc
import weakref

from gammond import collector


class Cycle:
    def __init__(self):
        self.itself = self


async def test_garbage_that_has_grown_old_is_still_collected(monkeypatch):
    monkeypatch.setattr(collector, "_YOUNG_SECONDS", 0.01)
    monkeypatch.setattr(collector, "_SHORTEST_FULL_SECONDS", 0.05)
    collecting = asyncio.create_task(collector.collect_garbage())
    try:
        await asyncio.sleep(0)
        assert not gc.isenabled()
        cycle, freed = Cycle(), asyncio.Event()
        weakref.finalize(cycle, freed.set)
        gc.collect()  # it is now in the oldest generation
        del cycle
        await freed.wait()
    finally:
        collecting.cancel()
        gc.unfreeze()
        gc.enable()
