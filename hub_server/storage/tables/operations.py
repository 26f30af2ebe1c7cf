"""The tables of the event log, its webhooks and the background jobs."""

from sqlalchemy import BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from hub_server.storage.database import Base


class EventRow(Base):
    """Database triggers reject updates and deletes."""

    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[int] = mapped_column(BigInteger)
    actor: Mapped[str]
    action: Mapped[str]
    owner: Mapped[str] = mapped_column(index=True)
    subject: Mapped[str]
    details: Mapped[dict[str, str]]


class WebhookRow(Base):
    __tablename__ = "webhooks"

    id: Mapped[int] = mapped_column(primary_key=True)
    url: Mapped[str] = mapped_column(unique=True)
    secret: Mapped[str]
    delivered: Mapped[int]  # the id of the last delivered event
    failures: Mapped[int] = mapped_column(default=0)
    last_error: Mapped[str] = mapped_column(default="")
    due: Mapped[int] = mapped_column(BigInteger, default=0)


class JobRow(Base):
    """A job's next due time. A server claims the job by advancing it."""

    __tablename__ = "jobs"

    name: Mapped[str] = mapped_column(primary_key=True)
    due: Mapped[int] = mapped_column(BigInteger)


class TaskRow(Base):
    """A pending task."""

    __tablename__ = "tasks"

    kind: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    due: Mapped[int] = mapped_column(BigInteger)
    attempts: Mapped[int]
