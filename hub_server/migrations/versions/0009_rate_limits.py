"""Rate limit counters that all server processes share."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "rate_counters",
        sa.Column("key", sa.String(), primary_key=True),
        sa.Column("expires", sa.BigInteger(), nullable=False, index=True),
        sa.Column("count", sa.Integer(), nullable=False),
    )
