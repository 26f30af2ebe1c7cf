"""Files uploaded one by one before a publish. They are in the database, for any server to read."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select

from hub_core.errors import LimitExceededError
from hub_core.skill.limits import MAX_FILES, MAX_SKILL_BYTES
from hub_server.context import RegistryContext, Transaction
from hub_server.storage.tables.catalog import StagedFileRow

_TTL_SECONDS = 3600
_QUOTA_SKILLS = 3  # each user's quota, in skills of the maximum size


def stage_file(tx: Transaction, user: str, ticket: str, data: bytes) -> None:
    delete_staged_files(tx, user, [ticket])  # the request may be a retry
    usage = select(func.count(), func.coalesce(func.sum(StagedFileRow.size), 0))
    file_count, size = tx.execute(usage.where(StagedFileRow.user_name == user)).one()
    if (
        file_count >= _QUOTA_SKILLS * MAX_FILES
        or size + len(data) > _QUOTA_SKILLS * MAX_SKILL_BYTES
    ):
        raise LimitExceededError(
            f"the staged uploads of `{user}` exceed the quota of {_QUOTA_SKILLS * MAX_FILES:,} "
            f"files or {_QUOTA_SKILLS * MAX_SKILL_BYTES:,} bytes",
            hint="they expire within an hour; `skillward publish` needs none",
        )
    expires = tx.now + _TTL_SECONDS
    tx.add(StagedFileRow(user_name=user, ticket=ticket, expires=expires, size=len(data), data=data))


def load_staged_files(tx: Transaction, user: str, tickets: Sequence[str]) -> dict[str, bytes]:
    query = select(StagedFileRow).filter_by(user_name=user).where(StagedFileRow.ticket.in_(tickets))
    return {row.ticket: row.data for row in tx.scalars(query)}


def delete_staged_files(tx: Transaction, user: str, tickets: Sequence[str]) -> None:
    tx.execute(
        delete(StagedFileRow).filter_by(user_name=user).where(StagedFileRow.ticket.in_(tickets))
    )


def delete_expired_files(context: RegistryContext) -> None:
    with context.write() as tx:
        tx.execute(delete(StagedFileRow).where(StagedFileRow.expires <= tx.now))
