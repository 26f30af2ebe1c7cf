"""The audited skills that an inventory report cannot take from the install state."""

from collections.abc import Iterable, Iterator

from hub_client.audit.items import InventoryItem
from hub_client.teams.models import ObservedCopy


def list_observed_copies(items: Iterable[InventoryItem]) -> Iterator[ObservedCopy]:
    """Yield each copy that an agent loads, unless this machine installed exactly these files."""
    for item in items:
        skill, locked = item.skill, item.scoped_entry
        record = locked and locked.state.installed.get(locked.name)
        if not skill.agents or (record and item.entry and record.entry.digest == item.entry.digest):
            continue
        release = skill.recall or skill.origin
        for path in skill.paths:
            yield ObservedCopy(
                path,
                item.project,
                skill.name,
                skill.digest,
                skill.secrets,
                release.skill,
                release.version,
            )
