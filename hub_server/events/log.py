"""The append-only event log."""

import msgspec

from hub_core.schemas.registry import EventInfo
from hub_server.context import Transaction
from hub_server.storage.tables.operations import EventRow

SYSTEM = "(registry)"  # the actor of automatic actions; not a valid user name


def log_event(
    tx: Transaction, actor: str, action: str, subject: str, /, *, owner: str = "", **details: str
) -> None:
    """Record an action. Moderators see every event, and the maintainers of `owner` see its own."""
    event = EventRow(at=tx.now, actor=actor, action=action, subject=subject, owner=owner)
    event.details = {name: value for name, value in details.items() if value}
    tx.add(event)


def describe_event(row: EventRow) -> EventInfo:
    return msgspec.convert(row, EventInfo, from_attributes=True)
