"""Alembic's entry point. Migrations run only on the connection that owns the database."""

from alembic import context

from gammond.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,  # SQLite alters a table by copying it
)
with context.begin_transaction():
    context.run_migrations()
