"""An organisation's machines, and the recalled releases that they have or had."""

from typing import NamedTuple

from sqlalchemy import case, func, select

from hub_core.schemas.teams import RECALLED_STATES, ExposedRelease
from hub_server.accounts.authorization import Caller
from hub_server.context import Transaction
from hub_server.storage.tables.catalog import ReleaseRow
from hub_server.storage.tables.teams import InstallationRow, MachineRow
from hub_server.teams.exposure import describe_exposed_release, filter_visible_releases
from hub_server.teams.inventory import IS_ON_MACHINE

_IS_INSTALLED = InstallationRow.removed.is_(None)


class Incident(NamedTuple):
    release: ExposedRelease
    installed_count: int
    removed_count: int


class MachineSummary(NamedTuple):
    user: str
    name: str
    last_seen: int
    installed_count: int


def list_incidents(tx: Transaction, caller: Caller, owner: str) -> list[Incident]:
    """Return those that are still installed first, then the most recently recalled."""
    caller.require_access("admin", owner)
    is_copy = (InstallationRow.digest == ReleaseRow.digest) | (
        InstallationRow.content_digest == ReleaseRow.content_digest
    )
    query = (
        select(ReleaseRow.id, func.sum(case((_IS_INSTALLED, 1), else_=0)), func.count())
        .join(InstallationRow, is_copy)
        .where(InstallationRow.owner == owner, ReleaseRow.state.in_(RECALLED_STATES))
        .group_by(ReleaseRow.id)
    )
    counts = {key: (installed, total - installed) for key, installed, total in tx.execute(query)}
    releases = select(ReleaseRow).where(ReleaseRow.id.in_(counts))
    newest_first = tx.scalars(releases.order_by(ReleaseRow.recalled_ms.desc())).all()
    incidents = (
        Incident(describe_exposed_release(release), *counts[release.id])
        for release in filter_visible_releases(caller, newest_first)
    )
    return sorted(incidents, key=lambda incident: not incident.installed_count)


def list_machines(
    tx: Transaction, caller: Caller, owner: str, offset: int, limit: int
) -> list[MachineSummary]:
    caller.require_access("admin", owner)
    installed_count = select(func.count()).where(IS_ON_MACHINE, _IS_INSTALLED).correlate(MachineRow)
    query = (
        select(MachineRow.user_name, MachineRow.name, MachineRow.last_seen)
        .add_columns(installed_count.scalar_subquery())
        .where(MachineRow.owner == owner)
        .order_by(MachineRow.user_name, MachineRow.name, MachineRow.machine_id)
    )
    return [MachineSummary(*row) for row in tx.execute(query.offset(offset).limit(limit))]
