"""The tables of reviews, inventories and authenticated downloads. Times are Unix seconds.

They have natural keys and no foreign keys, so that a restore can merge rows from later data.
"""

from sqlalchemy import BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from hub_server.storage.database import Base


class ReviewRow(Base):
    """A reviewer's latest statement about a digest."""

    __tablename__ = "reviews"

    owner: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True)
    reviewer: Mapped[str] = mapped_column(primary_key=True)  # a public key
    signed: Mapped[int] = mapped_column(BigInteger)
    withdrawn: Mapped[bool]
    envelope: Mapped[bytes]


class MachineRow(Base):
    __tablename__ = "machines"

    owner: Mapped[str] = mapped_column(primary_key=True)
    user_name: Mapped[str] = mapped_column(primary_key=True)
    machine_id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    last_seen: Mapped[int] = mapped_column(BigInteger)


class InstallationRow(Base):
    __tablename__ = "installations"

    owner: Mapped[str] = mapped_column(primary_key=True)
    user_name: Mapped[str] = mapped_column(primary_key=True)
    machine_id: Mapped[str] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)  # hashes `project`, `name` and `digest`
    project: Mapped[str]
    name: Mapped[str] = mapped_column(index=True)
    digest: Mapped[str] = mapped_column(index=True)
    content_digest: Mapped[str | None] = mapped_column(index=True)
    skill: Mapped[str] = mapped_column(index=True)
    version: Mapped[str]
    managed: Mapped[bool]
    secrets: Mapped[list[str]]
    first_seen: Mapped[int] = mapped_column(BigInteger)
    # Both are null while it is installed, so that an unchanged report writes no row here.
    last_seen: Mapped[int | None] = mapped_column(BigInteger)
    removed: Mapped[int | None] = mapped_column(BigInteger)


class UserDownloadRow(Base):
    __tablename__ = "user_downloads"

    owner: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[str] = mapped_column(primary_key=True)
    user_name: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(index=True)
    was_member: Mapped[bool]  # the user had access to `owner` at one of the downloads
    first: Mapped[int] = mapped_column(BigInteger)
    last: Mapped[int] = mapped_column(BigInteger)
