"""Keeping the reviews, inventories and downloads that were recorded after a backup."""

from dataclasses import dataclass, field

from sqlalchemy import select

from hub_server.catalog.download_log import merge_download
from hub_server.context import Transaction
from hub_server.storage.tables.teams import InstallationRow, MachineRow, ReviewRow, UserDownloadRow


@dataclass
class TeamRecords:
    reviews: list[ReviewRow] = field(default_factory=list)
    downloads: list[UserDownloadRow] = field(default_factory=list)
    machines: list[tuple[MachineRow, list[InstallationRow]]] = field(default_factory=list)


def read_team_records(records: TeamRecords, tx: Transaction) -> None:
    records.reviews += tx.scalars(select(ReviewRow))
    records.downloads += tx.scalars(select(UserDownloadRow))
    for machine in tx.scalars(select(MachineRow)).all():
        installations = tx.scalars(select(InstallationRow).filter_by(**_get_machine_key(machine)))
        records.machines.append((machine, list(installations)))


def merge_team_records(tx: Transaction, records: TeamRecords) -> None:
    """The later record wins, so that a restore undoes no withdrawal and loses no evidence."""
    for review in records.reviews:
        stored = tx.get(ReviewRow, (review.owner, review.digest, review.reviewer))
        if not stored or (stored.signed, stored.withdrawn) < (review.signed, review.withdrawn):
            tx.merge(review)
    for download in records.downloads:
        merge_download(tx, download)
    for machine, installations in records.machines:
        stored_machine = tx.get(MachineRow, _get_machine_key(machine))
        if not stored_machine or stored_machine.last_seen <= machine.last_seen:
            for row in (machine, *installations):
                tx.merge(row)


def _get_machine_key(machine: MachineRow) -> dict[str, str]:
    return {
        "owner": machine.owner,
        "user_name": machine.user_name,
        "machine_id": machine.machine_id,
    }
