"""Applying ClawHub's recalls to the unmanaged skills that its own client installed."""

from collections.abc import Sequence
from pathlib import Path

from hub_client.audit.items import InventoryItem
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.project.installer_records import read_clawhub_record
from hub_client.resolution.recall_refresh import RecallRefresher, find_clawhub_recall


def check_unmanaged_skills(
    items: Sequence[InventoryItem], skipped: SkippedChecks, *, offline: bool
) -> None:
    skills = (item.skill for item in items if not item.scoped_entry and item.skill.paths)
    records = [
        (skill, record) for skill in skills if (record := read_clawhub_record(Path(skill.paths[0])))
    ]
    if not records:
        return
    from hub_client.resolution.clawhub_recalls import ClawHubCopy  # loads the source readers
    from hub_client.sources.clawhub import ClawHubRef, get_clawhub_url

    copies = []
    for skill, record in records:
        # A skill's own files must not choose the server that is contacted.
        with skipped.capture_errors(f"`{skill.name}` was not checked against ClawHub"):
            if record.url == get_clawhub_url():
                ref = ClawHubRef.parse(f"{ClawHubRef(record.owner, record.slug)}@{record.version}")
                copies.append((skill, ClawHubCopy(ref, skill.digest)))
    refresher = RecallRefresher(offline=offline)
    refresher.refresh_clawhub([copy for _, copy in copies])
    for status in refresher.statuses.values():
        if status.error:
            skipped.add(f"the recalls of `{status.label}` were not refreshed", status.error)
    for skill, copy in copies:
        skill.recall = skill.recall or find_clawhub_recall(str(copy.ref), copy.ref.version)
