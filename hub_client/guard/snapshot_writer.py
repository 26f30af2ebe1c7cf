"""Updating a snapshot. Several sessions share one, so each update merges under a lock."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hub_client.guard.models import RemovedSkill, SkillIndex, SnapshotData
from hub_client.guard.snapshot import Snapshot
from hub_client.state_files import lock_file
from hub_core.filesystem import create_private_directory, write_atomically
from hub_core.formatting import escape_unprintable

_MAX_SESSIONS = 50
_MAX_AGE_SECONDS = 30 * 86400


@contextmanager
def update_snapshot(snapshot: Snapshot) -> Iterator[SnapshotData]:
    path = Path(snapshot.path)
    create_private_directory(path.parent)
    with lock_file(path.with_name("lock")):
        snapshot.reload()
        yield snapshot.data
        write_atomically(path, json.dumps(snapshot.data).encode(), durable=False)


def add_session(data: SnapshotData, session: str) -> None:
    data["sessions"] = list(dict.fromkeys([*data["sessions"], session]))[-_MAX_SESSIONS:]
    data["removed"] = [
        removed for removed in data["removed"] if set(removed["sessions"]) & set(data["sessions"])
    ]


def replace_index(data: SnapshotData, index: SkillIndex) -> None:
    """Record each skill that has disappeared, for the sessions that may have loaded it."""
    paths = {skill["paths"][0] for skill in index["skills"]}
    for skill in data["index"]["skills"]:
        if (path := skill["paths"][0]) not in paths:
            decision = data["decisions"].pop(path, None)
            message = (decision and decision["message"]) or (
                f"Skillward refused `{escape_unprintable(skill['label'])}`: it was removed or "
                "disabled after this session started. `skillward audit` shows any recall."
            )
            removed = RemovedSkill(skill=skill, sessions=list(data["sessions"]), message=message)
            data["removed"] = [*(r for r in data["removed"] if r["skill"] != skill), removed]
    data["index"] = index


def prune_snapshots(snapshot: Snapshot) -> None:
    for path in Path(snapshot.path).parent.glob("*.json"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _MAX_AGE_SECONDS:
                path.unlink()
