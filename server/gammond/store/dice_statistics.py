"""How the dice have fallen in the latest matches played here. Imported matches do not count."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from sqlalchemy import func, select

from gammond.rules.position import Dice
from gammond.store.database import Database
from gammond.store.tables.matches import journal, matches

MATCHES_COUNTED = 1000
_REST_PER_SECOND_SPENT = 100

_LATEST = (
    select(matches.c.id)
    .where(matches.c.player0_id.is_not(None))
    .order_by(matches.c.id.desc())
    .limit(MATCHES_COUNTED)
)
_ROLLS = (
    select(journal.c.detail, func.count())
    .where(journal.c.match_id.in_(_LATEST), journal.c.kind.in_(["opening_roll", "roll"]))
    .group_by(journal.c.detail)
)


@dataclass
class _Tally:
    rolls: Counter[Dice] = field(default_factory=Counter)
    good_until: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


_tallies: WeakKeyDictionary[Database, _Tally] = WeakKeyDictionary()


async def count_rolls(database: Database) -> Counter[Dice]:
    """Each count is kept long enough that counting takes at most 1% of the time."""
    tally = _tallies.setdefault(database, _Tally())
    async with tally.lock:
        if (started := time.monotonic()) >= tally.good_until:
            async with database.transaction() as connection:
                rows = await connection.execute(_ROLLS)
            tally.rolls = Counter({(int(dice[0]), int(dice[1])): count for dice, count in rows})
            tally.good_until = started + (time.monotonic() - started) * _REST_PER_SECOND_SPENT
        return tally.rolls
