"""Renewing index metadata before it expires, and pruning superseded files."""

import logging
from datetime import UTC, datetime

from sqlalchemy import delete, func, select, text, update

from hub_server.context import RegistryContext, Transaction
from hub_server.index.constants import (
    ROLE_TTL_SECONDS,
    ROOT_TTL_SECONDS,
    SUPERSEDED_TTL_SECONDS,
    TIMESTAMP_TTL_SECONDS,
    compute_renewal_cutoffs,
)
from hub_server.index.root import load_current_root, renew_root
from hub_server.index.writer import renew_index
from hub_server.storage.queries import SELECT_DUE_INDEXES
from hub_server.storage.tables.index import IndexFileRow, IndexRow

_TTL_SECONDS = {
    "root": ROOT_TTL_SECONDS,
    "targets": ROLE_TTL_SECONDS,
    "timestamp": TIMESTAMP_TTL_SECONDS,
}
_WARNING_FRACTION = 0.48  # of the TTL remaining: just after a missed renewal at 0.5

_log = logging.getLogger(__name__)


def renew_batch(context: RegistryContext) -> bool:
    """Renew one batch of the indexes that are due, and return whether there were any."""
    with context.read() as tx:
        if not _find_due_scopes(tx):
            return False
    with context.write() as tx:
        renew_root(tx)
        for scope, every_role in _find_due_scopes(tx).items():
            renew_index(tx, scope, every_role=every_role)
    return True


def renew_all_roles(context: RegistryContext) -> None:
    """Mark every role as due, and renew the first batch, which includes the public index.

    A server calls this on start-up: its data may be a restored backup, and clients reject a role
    whose version is below one that they have seen.
    """
    with context.write() as tx:
        due = compute_renewal_cutoffs(tx.now)["role_cutoff"] - 1
        tx.execute(
            update(IndexRow)
            .where(IndexRow.all_roles_signed_at > due)
            .values(all_roles_signed_at=due)
        )
    renew_batch(context)


def get_expiry_times(tx: Transaction) -> dict[str, int]:
    """Return the earliest expiry of each kind of role, in Unix seconds."""
    oldest = select(func.min(IndexRow.timestamp_signed_at), func.min(IndexRow.all_roles_signed_at))
    timestamp_signed_at, all_roles_signed_at = tx.execute(oldest).one()
    return {
        "root": int(load_current_root(tx).expires.timestamp()),
        "targets": (all_roles_signed_at or 0) + ROLE_TTL_SECONDS,
        "timestamp": (timestamp_signed_at or 0) + TIMESTAMP_TTL_SECONDS,
    }


def list_expiry_warnings(tx: Transaction) -> list[str]:
    warnings = []
    for role, expiry in get_expiry_times(tx).items():
        if expiry - tx.now < _TTL_SECONDS[role] * _WARNING_FRACTION:
            expiry_text = f"{datetime.fromtimestamp(expiry, UTC):%Y-%m-%d %H:%M} UTC"
            advice = (
                "run `skillward admin renew-root --root-key FILE`"
                if role == "root"
                else "a running server renews it, if it has the online key and a writable database"
            )
            warnings.append(f"the {role} signature expires on {expiry_text}: {advice}")
    return warnings


def log_expiry_warnings(context: RegistryContext) -> None:
    with context.read() as tx:
        for warning in list_expiry_warnings(tx):
            _log.warning(warning)


def prune_superseded_files(context: RegistryContext) -> None:
    with context.write() as tx:
        cutoff = tx.now - SUPERSEDED_TTL_SECONDS
        tx.execute(delete(IndexFileRow).where(IndexFileRow.superseded < cutoff))


def _find_due_scopes(tx: Transaction) -> dict[str, bool]:
    rows = tx.execute(text(SELECT_DUE_INDEXES), compute_renewal_cutoffs(tx.now))
    return {scope: bool(every_role) for scope, every_role in rows}
