"""What a player is called in the files that they import."""

from collections.abc import Collection

from sqlalchemy import delete, select, update

from gammond.store.database import Database
from gammond.store.inserting import insert_if_new
from gammond.store.tables.analysis import analyses
from gammond.store.tables.matches import imports
from gammond.store.tables.practice import own_names


async def names_of(database: Database, user_id: int) -> list[str]:
    query = select(own_names.c.name).where(own_names.c.user_id == user_id)
    async with database.transaction() as connection:
        return sorted(await connection.scalars(query))


async def set_names(database: Database, user_id: int, names: Collection[str]) -> None:
    """The user's analysed imports are then collected again, from the side that is now theirs."""
    imported = select(imports.c.match_id).where(imports.c.owner_id == user_id)
    async with database.transaction() as connection:
        await connection.execute(delete(own_names).where(own_names.c.user_id == user_id))
        for name in names:
            row = {"user_id": user_id, "name": name}
            await connection.execute(insert_if_new(connection, own_names), row)
        await connection.execute(
            update(analyses).where(analyses.c.match_id.in_(imported)).values(collected_at=None)
        )


async def players_in_imports(database: Database, user_id: int, limit: int) -> list[str]:
    """Both names of each of the user's latest imports."""
    query = select(imports.c.players).where(imports.c.owner_id == user_id)
    async with database.transaction() as connection:
        pairs = await connection.scalars(query.order_by(imports.c.match_id.desc()).limit(limit))
        return [name for pair in pairs for name in pair]
