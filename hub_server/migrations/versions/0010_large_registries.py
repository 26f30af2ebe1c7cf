"""Archive checksums, and partial indexes for pages that would otherwise read a whole table."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("releases", sa.Column("archive_sha256", sa.String(), nullable=True))
    for name, table, columns, condition in (
        ("ix_skills_quarantined", "skills", ["id"], "quarantine_reason <> ''"),
        ("ix_search_powers_wildcards", "search_powers", ["kind", "key"], "key LIKE '%*%'"),
    ):
        where = sa.text(condition)
        op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)
