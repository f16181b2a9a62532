import asyncio
import gc
import weakref

import pytest

from gammond.runtime import collector


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.mark.parametrize(
    ("share", "growth"), [(1, 1e9), (1e-9, 0)], ids=["when it is due", "when memory has grown"]
)
async def test_garbage_that_has_grown_old_is_still_collected(monkeypatch, share, growth):
    monkeypatch.setattr(collector, "_YOUNG_SECONDS", 0.001)
    monkeypatch.setattr(collector, "_SHARE_FOR_FULL_COLLECTIONS", share)
    monkeypatch.setattr(collector, "_MOST_GROWTH", growth)
    collecting = asyncio.create_task(collector.collect_garbage())
    try:
        await asyncio.sleep(0)
        assert not gc.isenabled()
        for _ in range(2):  # the first full collection needs no reason
            cycle, freed = Cycle(), asyncio.Event()
            weakref.finalize(cycle, freed.set)
            gc.collect()  # it is now in the oldest generation
            del cycle
            await freed.wait()
    finally:
        collecting.cancel()
        gc.unfreeze()
        gc.enable()


@pytest.mark.parametrize(
    ("arrivals", "rounds"),
    [(0, 1), (2 * collector._YOUNG_OBJECTS_IN_A_RUSH, 1 + collector._MOST_ROUNDS_PUT_OFF)],
    ids=["calm", "in a rush"],
)
async def test_a_full_collection_waits_for_calm_but_not_for_ever(monkeypatch, arrivals, rounds):
    def collect_and_grow(generation=2):
        collect(generation)
        crowd.extend([] for _ in range(arrivals))
        generations.put_nowait(generation)

    collect, crowd, generations = gc.collect, [], asyncio.Queue()
    monkeypatch.setattr(collector, "_YOUNG_SECONDS", 0.001)
    monkeypatch.setattr(collector, "_YOUNG_BETWEEN_FULL", 1)
    monkeypatch.setattr(gc, "collect", collect_and_grow)
    collecting = asyncio.create_task(collector.collect_garbage())
    try:
        assert [await generations.get() for _ in range(rounds + 1)] == [1] * rounds + [2]
    finally:
        collecting.cancel()
        gc.unfreeze()
        gc.enable()
