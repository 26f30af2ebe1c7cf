"""The files that other clients upload before they publish."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "staged_files",
        sa.Column("user_name", sa.String(), nullable=False),
        sa.Column("ticket", sa.String(), nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("user_name", "ticket", name=op.f("pk_staged_files")),
    )
    op.create_index(op.f("ix_staged_files_expires"), "staged_files", ["expires"])
