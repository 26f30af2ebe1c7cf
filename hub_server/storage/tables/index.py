"""Index tables. Signed files are stored here, so that a release and its index commit together."""

from sqlalchemy import BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from hub_server.storage.database import Base


class RegistryRow(Base):
    """The table has exactly one row."""

    __tablename__ = "registry"

    id: Mapped[str] = mapped_column(primary_key=True)
    root_version: Mapped[int] = mapped_column(default=1)
    next_serial: Mapped[int] = mapped_column(default=1)
    starter_fingerprint: Mapped[str] = mapped_column("starter_stamp", default="")
    visitor_salt: Mapped[bytes]


class IndexRow(Base):
    __tablename__ = "indexes"

    scope: Mapped[str] = mapped_column(primary_key=True)
    timestamp_signed_at: Mapped[int] = mapped_column("stamped", BigInteger, index=True)
    all_roles_signed_at: Mapped[int] = mapped_column("resigned", BigInteger)


class IndexFileRow(Base):
    __tablename__ = "index_files"

    path: Mapped[str] = mapped_column(primary_key=True)  # the URL path, including the scope
    superseded: Mapped[int | None] = mapped_column(BigInteger, index=True)
    body: Mapped[bytes]
