"""Moving refused copies out of the agents' directories, and restoring them. Nothing is deleted."""

import os
import shutil
from pathlib import Path

from msgspec import field

from hub_client.install.moving import move_path
from hub_client.paths import get_data_directory
from hub_client.state_files import VersionedState, read_state, update_state
from hub_core.errors import SkillwardError
from hub_core.skill.names import slugify

_RECORD_FILE = "record.json"


class _QuarantineRecord(VersionedState):
    paths: list[str] = field(default_factory=list)  # the nth is kept in the directory named n


def quarantine_paths(skill_name: str, paths: list[str]) -> Path:
    """Move `paths` into a new directory, and return it. Its name is the quarantine id."""
    root = _get_quarantine_root()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)  # a skill can contain a `.env`
    directory = root / f"{slugify(skill_name)[:40] or 'skill'}-{os.urandom(3).hex()}"
    # The record is written first, so that every moved path is restorable after a kill.
    with update_state(directory / _RECORD_FILE, _QuarantineRecord) as record:
        record.paths = paths
    for path, stored_path in _map_stored_paths(paths, directory).items():
        move_path(Path(path), stored_path)
    return directory


def restore_quarantined_copies(quarantine_id: str) -> list[str]:
    """Move the copies back, and return their paths."""
    records = {path.parent.name: path for path in _get_quarantine_root().glob(f"*/{_RECORD_FILE}")}
    if (record := records.get(quarantine_id.strip())) is None:
        raise SkillwardError(
            f"no quarantine record matches `{quarantine_id}`",
            details={"in quarantine": ", ".join(sorted(records)) or "nothing"},
            hint="specify the name that `skillward audit --quarantine` printed",
        )
    stored_paths = _map_stored_paths(read_state(record, _QuarantineRecord).paths, record.parent)
    paths = [path for path, stored_path in stored_paths.items() if os.path.lexists(stored_path)]
    if occupied := list(filter(os.path.lexists, paths)):
        raise SkillwardError(
            f"`{occupied[0]}` already exists, so nothing was restored",
            hint=f"move it away first; the quarantined copy stays in `{record.parent}`",
        )
    for path in paths:
        move_path(stored_paths[path], Path(path))
    shutil.rmtree(record.parent)
    return paths


def _map_stored_paths(paths: list[str], directory: Path) -> dict[str, Path]:
    return {path: directory / str(n) / os.path.basename(path) for n, path in enumerate(paths, 1)}


def _get_quarantine_root() -> Path:
    return get_data_directory() / "quarantine"
