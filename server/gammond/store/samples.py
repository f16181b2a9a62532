"""How players did on the hard decisions of their rated matches."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from sqlalchemy import select

from gammond.formats.journal import KINDS
from gammond.model.accounts import Account, Kind
from gammond.model.fair_play import Sample
from gammond.rules.actions import Move
from gammond.store.accounts import ACCOUNTS, account_of
from gammond.store.database import Database
from gammond.store.matches import MatchStatus
from gammond.store.tables.accounts import users
from gammond.store.tables.fair_play import play_samples
from gammond.store.tables.matches import journal, matches


async def thinking_times(database: Database, match_id: int) -> dict[int, int]:
    """The milliseconds that each play took, by its number; none for an automatic one."""
    row = journal.c
    query = select(row.number, row.charged_ms).where(
        row.match_id == match_id, row.kind == KINDS[Move], row.automatic.is_(None)
    )
    return {each.number: each.charged_ms for each in await database.execute(query)}


async def sampled_people(database: Database, since: datetime) -> list[Account]:
    """Those who have a sample from a match that has ended since then, without declared bots."""
    recent = (
        select(play_samples.c.user_id)
        .join(matches)
        .where(matches.c.status == MatchStatus.FINISHED, matches.c.changed_at >= since)
    )
    query = ACCOUNTS.where(users.c.id.in_(recent), ~users.c.is_bot, users.c.kind == Kind.REGISTERED)
    return [account_of(row) for row in await database.execute(query)]


async def samples_of(
    database: Database, user_ids: Collection[int], since: datetime
) -> dict[int, dict[int, Sample]]:
    """By user and match, the last to end first."""
    sample = play_samples.c
    query = (
        select(sample.user_id, sample.match_id, *(sample[name] for name in Sample._fields))
        .join_from(play_samples, matches)
        .where(sample.user_id.in_(user_ids), matches.c.changed_at >= since)
        .order_by(matches.c.changed_at.desc(), matches.c.id.desc())
    )
    found: dict[int, dict[int, Sample]] = defaultdict(dict)
    for user_id, match_id, *values in await database.execute(query):
        found[user_id][match_id] = Sample(*values)
    return found
