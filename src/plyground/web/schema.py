"""The database's one table. A change to it needs a migration."""

from typing import Final

from sqlalchemy import Column, Double, Integer, MetaData, String, Table, Text

# The newest migration. A database that is at it starts without loading Alembic.
REVISION: Final = "1"

METADATA: Final = MetaData()
DOCUMENTS: Final = Table(
    "documents",
    METADATA,
    Column("key", String, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("updated", Double, nullable=False),
    Column("first_holder", String, index=True),
    Column("second_holder", String, index=True),
    Column("content", Text, nullable=False),
)
