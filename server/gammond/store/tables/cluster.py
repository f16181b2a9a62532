"""The processes of a site that has several. One row, which a single server deletes."""

from sqlalchemy import JSON, BigInteger, Column, LargeBinary, Table, Text

from gammond.store.tables.base import metadata

cluster = Table(
    "cluster",
    metadata,
    Column("secret", LargeBinary, primary_key=True),  # signs what crosses the broker
    Column("version", Text, nullable=False),  # of the messages
    Column("epoch", BigInteger, nullable=False),
    Column("members", JSON, nullable=False),
    Column("shards", JSON, nullable=False),
)
