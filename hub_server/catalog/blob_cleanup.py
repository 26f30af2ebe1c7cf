"""Deleting archives after the commit, since the store cannot roll back."""

import logging
from functools import partial

from sqlalchemy import select

from hub_server.context import RegistryContext, Transaction
from hub_server.events.task_queue import add_task, claim_task, finish_task
from hub_server.storage.errors import STORAGE_FAILURES, describe_cause
from hub_server.storage.tables.catalog import ReleaseRow

_log = logging.getLogger(__name__)


def delete_unused_archive(tx: Transaction, digest: str) -> None:
    add_task(tx, "erase", digest)
    tx.after_commit.append(partial(_delete_archive, tx.context, digest))


def delete_next_archive(context: RegistryContext) -> bool:
    """Retry one deletion that a crash or outage interrupted. Return whether one was due."""
    if task := claim_task(context, "erase"):
        _delete_archive(context, task.subject)
    return task is not None


def _delete_archive(context: RegistryContext, digest: str) -> None:
    in_use = select(ReleaseRow.id).where(ReleaseRow.digest == digest, ReleaseRow.state != "purged")
    try:
        with context.write() as tx:  # excludes a concurrent publish of this digest
            if not tx.scalar(in_use.limit(1)):
                context.blobs.delete(digest)
            finish_task(tx, "erase", digest)
    except STORAGE_FAILURES as error:
        _log.error("the archive %s will be deleted later: %s", digest, describe_cause(error))
