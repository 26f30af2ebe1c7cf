"""Caching ClawHub's moderation decisions as recalls, which every command then applies."""

import time
from collections.abc import Collection
from typing import NamedTuple, Self

from msgspec.structs import replace

from hub_client.project.lockfile import LockEntry
from hub_client.project.store import ArchiveStore
from hub_client.registry.recalls import RecallStore
from hub_client.sources.clawhub import ClawHubClient, ClawHubRef
from hub_core.trust.recalls import Recall


class ClawHubCopy(NamedTuple):
    """Files that a lockfile or another installer attributes to a version on ClawHub."""

    ref: ClawHubRef
    digest: str
    # Set only if this machine downloaded the files from ClawHub. Otherwise an edited lockfile
    # could recall any skill, by attributing its files to a blocked version.
    content_digest: str | None = None

    @classmethod
    def from_entry(cls, entry: LockEntry) -> Self:
        ref = ClawHubRef.parse(f"{ClawHubRef.parse(entry.location)}@{entry.version}")
        is_verified = entry.files and ArchiveStore().was_verified(entry)
        return cls(ref, entry.digest, entry.manifest.content_digest if is_verified else None)

    @classmethod
    def from_recall(cls, recall: Recall) -> Self:
        ref = ClawHubRef.parse(f"{recall.skill}@{recall.version}")
        return cls(ref, recall.digest, recall.content_digest)


def update_recalls(store: RecallStore, copies: Collection[ClawHubCopy]) -> list[ClawHubRef]:
    """Record or lift the recall of each copy. Return the versions that ClawHub does not list."""
    statuses = ClawHubClient().fetch_statuses(copy.ref for copy in copies)
    cached, changes = store.read().known.all, []
    # The newest record wins, so the timestamp must increase even if the clock was set back.
    timestamp = max([time.time_ns() // 1_000_000, *(recall.at + 1 for recall in cached)])
    active = {(r.skill, r.version, r.digest): r for r in cached if r.state != "lifted"}
    for ref, digest, content_digest in copies:
        status, recall = statuses[ref], active.get((str(ref), ref.version, digest))
        if recall and status.state == "available":
            changes.append(replace(recall, state="lifted", at=timestamp))
        elif status.is_recalled and not recall:
            recall = Recall(
                skill=str(ref),
                version=ref.version,
                digest=digest,
                # An owner's deletion must not recall other copies of the same files.
                content_digest=content_digest if status.state == "blocked" else None,
                state="quarantined",
                reason=status.reason,
                at=timestamp,
            )
            changes.append(recall)
    store.add(changes)
    return [ref for ref, status in statuses.items() if status.state == "unlisted"]
