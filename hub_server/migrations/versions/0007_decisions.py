"""Who decided a case and why, quarantines of whole skills, and completed form submissions."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("cases", sa.Column("decided_by", sa.String(), nullable=False, server_default=""))
    op.add_column(
        "cases", sa.Column("decided_ms", sa.BigInteger(), nullable=False, server_default="0")
    )
    op.add_column(
        "cases", sa.Column("decision_reason", sa.String(), nullable=False, server_default="")
    )
    op.add_column(
        "skills", sa.Column("quarantine_reason", sa.String(), nullable=False, server_default="")
    )
    op.create_table(
        "form_submissions",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("expires", sa.BigInteger(), nullable=False, index=True),
        sa.Column("response", sa.LargeBinary(), nullable=True),
    )
