"""The positions that stand in unfinished matches between people.

Each journal row carries the key of the position after it, so the last row of a match tells what
stands there, in whichever process its table is, or in none. A query takes one index lookup for
each unfinished match.
"""

from contextlib import suppress

from sqlalchemy import bindparam, exists, func, select, update

from gammond.formats.fingerprint import OPENING_PLAYS
from gammond.formats.journal import KINDS
from gammond.formats.position_key import standing_key
from gammond.model.accounts import Kind
from gammond.rules import actions
from gammond.rules.errors import IllegalAction
from gammond.store.database import Database
from gammond.store.matches import MatchStatus, find_match, load_log
from gammond.store.tables.accounts import users
from gammond.store.tables.matches import journal, matches

_UNFINISHED = matches.c.status.in_([MatchStatus.PLAYING, MatchStatus.SAVED])
# Anyone can flag an account as a bot, so only a house bot is sure not to be a person.
_BETWEEN_PEOPLE = ~exists().where(
    users.c.id.in_([matches.c.player0_id, matches.c.player1_id]), users.c.kind == Kind.HOUSE_BOT
)
_ROWS = select(journal).where(journal.c.match_id == matches.c.id).correlate(matches)
_LATEST = _ROWS.order_by(journal.c.number.desc()).limit(1)
_KEY = _LATEST.with_only_columns(journal.c.position_key).scalar_subquery()
_GAME_START = _LATEST.with_only_columns(journal.c.number).where(
    journal.c.kind == KINDS[actions.StartGame]
)
_PLAYS = _ROWS.with_only_columns(func.count()).where(
    journal.c.kind == KINDS[actions.Move], journal.c.number > _GAME_START.scalar_subquery()
)
_ALL_KEYS = select(_KEY).select_from(matches).where(_UNFINISHED)
# Materialised, so that plays are counted only in the few matches that have the position.
_HAVING_KEY = (
    select(matches.c.id)
    .where(_UNFINISHED, bindparam("key") == _KEY)
    .cte()
    .prefix_with("MATERIALIZED")
)
_STANDS = select(
    exists().where(
        matches.c.id.in_(select(_HAVING_KEY.c.id)),
        _BETWEEN_PEOPLE,
        _PLAYS.scalar_subquery() >= OPENING_PLAYS,
    )
)


async def stands(database: Database, key: int) -> bool:
    """Whether the position stands in such a match, in a game that is past its opening."""
    return bool((await database.execute(_STANDS, {"key": key})).scalar())


async def any_stands(database: Database, keys: set[int]) -> bool:
    for key in keys.intersection((await database.execute(_ALL_KEYS)).scalars()):
        if await stands(database, key):
            return True
    return False


async def fill_in_keys(database: Database) -> None:
    """At start-up, for the matches that a release without keys left unfinished."""
    lacking = select(matches.c.id).where(_UNFINISHED, _KEY.is_(None))
    for match_id in (await database.execute(lacking)).scalars().all():
        if summary := await find_match(database, match_id):
            # A damaged journal is for `db check` to report, and must not stop the server.
            with suppress(IllegalAction, ValueError):
                log = await load_log(database, summary)
                last = (journal.c.match_id == match_id) & (journal.c.number == len(log.entries))
                key = standing_key(log.final_state())
                await database.execute(update(journal).where(last).values(position_key=key))
