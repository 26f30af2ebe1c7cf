"""Storing the inventory that machines report, and deleting old records."""

import msgspec
from sqlalchemy import delete, exists, func, select

from hub_core.errors import LimitExceededError
from hub_core.schemas.teams import (
    MAX_INSTALLATION_COUNT,
    MAX_SECRET_COUNT,
    RETENTION_DAYS,
    Installation,
    InventoryReport,
)
from hub_core.skill.manifest import compute_digest
from hub_server.accounts.authorization import Caller
from hub_server.accounts.owners import get_owner
from hub_server.context import RegistryContext, Transaction
from hub_server.index.constants import DAY
from hub_server.storage.tables.accounts import OwnerRow
from hub_server.storage.tables.teams import InstallationRow, MachineRow, ReviewRow, UserDownloadRow

MAX_MACHINE_COUNT = 500  # for one user and owner
MAX_REMOVED_COUNT = MAX_INSTALLATION_COUNT  # for one machine; the oldest are deleted

IS_ON_MACHINE = (
    (InstallationRow.owner == MachineRow.owner)
    & (InstallationRow.user_name == MachineRow.user_name)
    & (InstallationRow.machine_id == MachineRow.machine_id)
)


def store_report(tx: Transaction, caller: Caller, owner: str, report: InventoryReport) -> None:
    """A machine belongs to the user who reports it, so nobody can change another's records."""
    user = caller.require_membership(owner)
    machine_key = {
        "owner": get_owner(tx, owner).name,
        "user_name": user,
        "machine_id": report.machine_id,
    }
    machine = tx.get(MachineRow, machine_key) or _add_machine(tx, machine_key, report.machine)
    rows = {row.key: row for row in tx.scalars(select(InstallationRow).filter_by(**machine_key))}
    for installation in (*report.removed, *report.installations):
        key = compute_digest(msgspec.json.encode(installation.identity))[-32:]
        if not (row := rows.get(key)):
            row = rows[key] = InstallationRow(**machine_key, key=key, first_seen=tx.now, secrets=[])
            tx.add(row)
        _update_row(row, installation)
    installed = {installation.identity for installation in report.installations}
    absent = [row for row in rows.values() if (row.project, row.name, row.digest) not in installed]
    for row in absent:
        if row.removed is None:
            row.last_seen, row.removed = max(machine.last_seen, row.first_seen), tx.now
    tx.flush()  # a row must be stored before it can be deleted
    for row in sorted(absent, key=lambda row: -(row.removed or 0))[MAX_REMOVED_COUNT:]:
        tx.delete(row)
    machine.name, machine.last_seen = report.machine, tx.now


def prune_team_records(context: RegistryContext) -> None:
    """Delete the records older than `RETENTION_DAYS`, and those of deleted owners."""
    deleted_owners = select(OwnerRow.name).filter_by(deleted=True)
    with context.write() as tx:
        cutoff = tx.now - RETENTION_DAYS * DAY
        is_machine_expired = (MachineRow.last_seen < cutoff) | MachineRow.owner.in_(deleted_owners)
        has_no_machine = ~exists().where(IS_ON_MACHINE)
        for statement in (
            delete(UserDownloadRow).where(UserDownloadRow.last < cutoff),
            delete(ReviewRow).where(ReviewRow.owner.in_(deleted_owners)),
            delete(MachineRow).where(is_machine_expired),
            delete(InstallationRow).where((InstallationRow.removed < cutoff) | has_no_machine),
        ):
            tx.execute(statement.execution_options(synchronize_session=False))


def _add_machine(tx: Transaction, key: dict[str, str], name: str) -> MachineRow:
    owner, user = key["owner"], key["user_name"]
    count_query = (
        select(func.count()).select_from(MachineRow).filter_by(owner=owner, user_name=user)
    )
    if tx.scalars(count_query).one() >= MAX_MACHINE_COUNT:
        raise LimitExceededError(
            f"`{user}` already has {MAX_MACHINE_COUNT} machines that report to `{owner}`",
            hint="turn `report-inventory` off on short-lived machines, such as CI runners",
        )
    machine = MachineRow(**key, name=name, last_seen=tx.now)
    tx.add(machine)
    return machine


def _update_row(row: InstallationRow, installation: Installation) -> None:
    # A secret stays listed, since the copy could read it at some time.
    secrets = list(dict.fromkeys([*row.secrets, *installation.secrets]))[-MAX_SECRET_COUNT:]
    for name, value in (msgspec.structs.asdict(installation) | {"secrets": secrets}).items():
        setattr(row, name, value)
    row.last_seen = row.removed = None
