"""Reading the event log."""

from sqlalchemy import select

from hub_core.schemas.registry import EventInfo
from hub_core.skill.names import check_registry_name
from hub_server.accounts.authorization import Caller
from hub_server.context import Transaction
from hub_server.events.log import describe_event
from hub_server.storage.tables.operations import EventRow


def list_events(
    tx: Transaction, caller: Caller, owner: str = "", before: int | None = None, limit: int = 100
) -> list[EventInfo]:
    """Return events newest first: all for a moderator, or those of `owner` for its maintainers."""
    query = select(EventRow).order_by(EventRow.id.desc()).limit(limit)
    if not owner:
        caller.require_moderator()
    else:
        query = query.filter_by(owner=check_registry_name(owner, "owner name"))
        if not caller.is_moderator:
            caller.require_access("maintain", owner)
    if before is not None:
        query = query.where(EventRow.id < before)
    return [describe_event(row) for row in tx.scalars(query)]
