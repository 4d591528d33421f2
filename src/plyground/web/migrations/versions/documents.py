"""Create the table of games and ratings."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("updated", sa.Double, nullable=False),
        sa.Column("first_holder", sa.String, index=True),
        sa.Column("second_holder", sa.String, index=True),
        sa.Column("content", sa.Text, nullable=False),
    )
