"""The tables of search."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "search_listings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("change", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("stars", sa.Integer(), nullable=False),
        sa.Column("downloads", sa.Integer(), nullable=False),
        sa.Column("updated", sa.BigInteger(), nullable=False),
        sa.Column("card", sa.LargeBinary(), nullable=False),
        sa.Column("spellings", sa.String(), nullable=False),
        sa.Column("fact_terms", sa.LargeBinary(), nullable=False),
        sa.Column("text_terms", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_search_listings")),
        sa.UniqueConstraint("change", name=op.f("uq_search_listings_change")),
        sa.UniqueConstraint("owner", "name", name=op.f("uq_search_listings_owner_name")),
    )
    op.create_table(
        "search_powers",
        sa.Column("release_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.Column("file", sa.String(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["release_id"], ["releases.id"], name=op.f("fk_search_powers_release_id")
        ),
        sa.PrimaryKeyConstraint("release_id", "number", name=op.f("pk_search_powers")),
    )
    op.create_index(
        op.f("ix_search_powers_kind_key_release_id"), "search_powers", ["kind", "key", "release_id"]
    )
