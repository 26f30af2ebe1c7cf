"""Fingerprints of recalled releases."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("releases", sa.Column("fingerprint", sa.LargeBinary(), nullable=True))
    op.add_column("releases", sa.Column("segment_pairs", sa.LargeBinary(), nullable=True))
