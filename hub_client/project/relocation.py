"""Finding the state of a project whose directory was renamed or moved.

State is stored by project path. A move preserves modification times, which a checkout does not,
so those of the installed copies identify the project at its new path.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import field

from hub_client.project.scope import InstallScope, get_scopes_directory
from hub_client.state_files import VersionedState, read_state
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_core.skill.paths import SKILL_FILE

FINGERPRINT_FILE = "fingerprint.json"


class _Fingerprint(VersionedState):
    project: str = ""
    inode: int = 0
    mtimes_ns: dict[str, int] = field(default_factory=dict)  # by path relative to the project

    def is_at_recorded_path(self) -> bool:
        path = Path(self.project)
        return bool(self.project) and path.exists() and path.stat().st_ino == self.inode

    def matches(self, project: Path) -> bool:
        return any(_get_mtime_ns(project / path) == ns for path, ns in self.mtimes_ns.items())


def find_state_directory(scope: InstallScope) -> Path:
    """Return `scope.state_directory`, or that of the path that the project was moved from."""
    if scope.project is None:
        return scope.state_directory
    own = _read_fingerprint(scope.state_directory)
    if own.is_at_recorded_path() or own.matches(scope.project):
        return scope.state_directory
    for directory in sorted(get_scopes_directory().glob("*")):
        other = _read_fingerprint(directory)
        with suppress(OSError):  # the other project is unreadable
            if other.matches(scope.project) and not other.is_at_recorded_path():
                return directory
    return scope.state_directory


def save_fingerprint(scope: InstallScope, skill_directories: Iterable[str]) -> None:
    """It runs after the commit, so a failure is ignored; the next command writes it again."""
    if (project := scope.project) is None:
        return
    with suppress(OSError):
        prefix = os.path.join(project, "")
        mtimes_ns = {
            path.removeprefix(prefix).replace(os.sep, "/"): mtime_ns
            for directory in skill_directories
            for path in (directory, os.path.join(directory, SKILL_FILE))
            if path.startswith(prefix) and (mtime_ns := _get_mtime_ns(path))
        }
        current = _Fingerprint(
            project=str(project), inode=project.stat().st_ino, mtimes_ns=mtimes_ns
        )
        if current != _read_fingerprint(scope.state_directory):
            data = msgspec.json.encode(current)
            write_atomically(scope.state_directory / FINGERPRINT_FILE, data, durable=False)


def _read_fingerprint(state_directory: Path) -> _Fingerprint:
    try:
        return read_state(state_directory / FINGERPRINT_FILE, _Fingerprint)
    except (SkillwardError, OSError):
        return _Fingerprint()


def _get_mtime_ns(path: Path | str) -> int | None:
    try:
        return os.lstat(path).st_mtime_ns
    except OSError:
        return None
