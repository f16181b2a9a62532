"""The matches that are analysed without anyone asking."""

from sqlalchemy import ColumnElement, exists, func, select

from gammond.rules.variants.names import Variant
from gammond.store.database import Database
from gammond.store.tables.analysis import analyses
from gammond.store.tables.matches import imports, rating_changes
from gammond.store.tables.practice import own_names

_NOT_JUDGED = [variant.value for variant in Variant if not variant.is_backgammon]


async def last_rating_change(database: Database) -> int:
    async with database.transaction() as connection:
        return await connection.scalar(select(func.max(rating_changes.c.id))) or 0


async def next_rated_match(database: Database, after_change: int) -> int | None:
    """The latest without an analysis, of those whose ratings changed after that change."""
    changes = rating_changes.c
    query = select(changes.match_id).where(
        changes.id > after_change, changes.pool.not_in(_NOT_JUDGED), _has_no_job(changes.match_id)
    )
    async with database.transaction() as connection:
        match_id: int | None = await connection.scalar(query.order_by(changes.id.desc()).limit(1))
    return match_id


async def next_import(database: Database, after_owner: int) -> tuple[int, int] | None:
    """The next owner who has given their names, and an import of theirs without an analysis."""
    owner, match = imports.c.owner_id, imports.c.match_id
    query = select(owner, match).where(
        owner > after_owner, owner.in_(select(own_names.c.user_id)), _has_no_job(match)
    )
    async with database.transaction() as connection:
        row = (await connection.execute(query.order_by(owner, match).limit(1))).first()
    return (row.owner_id, row.match_id) if row else None


async def count_imports(database: Database, owner_id: int) -> dict[str | None, int]:
    """By the state of their analysis; None for those that have no job yet."""
    query = (
        select(analyses.c.state, func.count())
        .select_from(imports.outerjoin(analyses, analyses.c.match_id == imports.c.match_id))
        .where(imports.c.owner_id == owner_id)
    )
    async with database.transaction() as connection:
        rows = await connection.execute(query.group_by(analyses.c.state))
        return dict(rows.all())


def _has_no_job(match_id: ColumnElement[int]) -> ColumnElement[bool]:
    return ~exists().where(analyses.c.match_id == match_id)
