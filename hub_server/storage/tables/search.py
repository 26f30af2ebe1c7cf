"""The source of the search index, and the capabilities of every release."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
    text,
)

from hub_server.storage.database import Base, create_partial_index

IS_WILDCARD_KEY = text("key LIKE '%*%'")

# Rows are never deleted: other processes detect a removal through `listed`.
listings = Table(
    "search_listings",
    Base.metadata,
    Column("id", Integer, primary_key=True),
    Column("owner", String, nullable=False),
    Column("name", String, nullable=False),
    # Writers are serialized, so changes become visible in numeric order.
    Column("change", BigInteger, nullable=False, unique=True),
    Column("revision", BigInteger, nullable=False),  # the last change other than popularity
    Column("listed", Boolean, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("stars", Integer, nullable=False),
    Column("downloads", Integer, nullable=False),
    Column("updated", BigInteger, nullable=False),
    Column("card", LargeBinary, nullable=False),
    Column("spellings", String, nullable=False),
    Column("fact_terms", LargeBinary, nullable=False),
    Column("text_terms", LargeBinary, nullable=False),
    UniqueConstraint("owner", "name"),
)

capability_uses = Table(
    "search_powers",
    Base.metadata,
    Column("release_id", ForeignKey("releases.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("kind", String, nullable=False),
    Column("key", String, nullable=False),  # the value, or a parent domain or directory
    Column("value", String, nullable=False),
    Column("file", String, nullable=False),
    Column("line", Integer, nullable=False),
    Index(None, "kind", "key", "release_id"),
    create_partial_index("ix_search_powers_wildcards", "kind", "key", where=IS_WILDCARD_KEY),
)
