"""The entry point for inventory reports. Unless a policy turns them on, it does nothing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from hub_client.error_handling import warn_on_error
from hub_client.policy.loader import load_trusted_rules
from hub_client.teams.models import ObservedCopy
from hub_core.errors import SkillwardError

if TYPE_CHECKING:
    from hub_client.policy.rules import Organisation

DEFAULT_TIMEOUT_SECONDS = 5.0
_FAILURE = "the inventory was not reported"


@contextmanager
def report_inventory(
    *, offline: bool, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
) -> Iterator[list[ObservedCopy]]:
    """Report the inventory after the block, which adds the copies that it finds to the list.

    It is also read before the block, so that a skill which the block removes is on record.
    A failure is a warning, and the next command reports what this one could not.
    """
    observed: list[ObservedCopy] = []
    if not (organisations := _list_recipients()):
        yield observed
        return
    from hub_client.teams.inventory import record_inventory, send_inventory

    with warn_on_error(_FAILURE):
        record_inventory(organisations, ())
    try:
        yield observed
    finally:
        with warn_on_error(_FAILURE):
            record_inventory(organisations, observed)
            if not offline:
                send_inventory(organisations, timeout_seconds)


def _list_recipients() -> "list[Organisation]":
    with suppress(SkillwardError):  # the gate and `audit` report an invalid policy
        configured = (rules.organisation for rules in load_trusted_rules())
        return [item for item in configured if item and item.report_inventory]
    return []
