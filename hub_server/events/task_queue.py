"""Durable tasks. A task commits with its cause, and any server retries it until it is finished."""

from typing import Literal

from sqlalchemy import delete, select

from hub_server.context import RegistryContext, Transaction
from hub_server.storage.tables.operations import TaskRow

TaskKind = Literal["erase", "scan"]

_INITIAL_BACKOFF_SECONDS = 30
_MAX_BACKOFF_SECONDS = 3600


def add_task(tx: Transaction, kind: TaskKind, subject: str) -> None:
    tx.merge(TaskRow(kind=kind, subject=subject, due=tx.now, attempts=0))


def claim_task(context: RegistryContext, kind: TaskKind) -> TaskRow | None:
    """Claiming a task schedules its next attempt, so a server that crashes needs no cleanup."""
    with context.read() as tx:
        if _find_due_task(tx, kind) is None:
            return None
    with context.write() as tx:
        if task := _find_due_task(tx, kind):
            task.due = tx.now + min(
                _INITIAL_BACKOFF_SECONDS * 4 ** min(task.attempts, 4), _MAX_BACKOFF_SECONDS
            )
            task.attempts += 1
        return task


def finish_task(tx: Transaction, kind: TaskKind, subject: str) -> None:
    tx.execute(delete(TaskRow).filter_by(kind=kind, subject=subject))


def _find_due_task(tx: Transaction, kind: TaskKind) -> TaskRow | None:
    due = select(TaskRow).where(TaskRow.kind == kind, TaskRow.due <= tx.now)
    return tx.scalar(due.order_by(TaskRow.due).limit(1))
