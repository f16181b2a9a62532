"""Evidence that no match has two owners: Postgres itself checks who commits each action."""

from sqlalchemy import text

from gammond.model.layout import SHARDS
from gammond.store.database import Database
from gammond.store.layout import ALIVE

# As it commits, the session must hold the lock of the host that has the match in the layout.
_WITNESS = (
    "CREATE SCHEMA witness",
    "CREATE TABLE witness.strays (match_id bigint, number integer)",
    f"""
    CREATE FUNCTION witness.check_owner() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO witness.strays SELECT NEW.match_id, NEW.number WHERE NOT EXISTS (
            SELECT FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'advisory'
            AND classid = {ALIVE} AND mode = 'ExclusiveLock' AND objid::text = (
                SELECT shards -> (NEW.match_id % {SHARDS})::integer ->> 0 FROM cluster));
        RETURN NULL;
    END $$
    """,
    """
    CREATE CONSTRAINT TRIGGER owner AFTER INSERT ON journal INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION witness.check_owner()
    """,
)


async def watch_owners(database: Database) -> None:
    for statement in _WITNESS:
        await database.execute(text(statement))


async def strays(database: Database) -> list[str]:
    return [
        f"match {match_id}: action {number} was not written by the match's host"
        for match_id, number in await database.execute(text("SELECT * FROM witness.strays"))
    ]
