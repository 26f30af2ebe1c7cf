"""An index of the audited lock entries by directory."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hub_client.audit.models import SkillOrigin
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.project.drift import FileDifference, compare_checkout
from hub_client.project.lockfile import LockEntry, read_lock
from hub_client.project.scope import InstallScope, get_scopes_directory
from hub_client.project.state import STATE_FILE, InstallState, read_install_state
from hub_client.project.store import ArchiveStore
from hub_client.state_files import read_state
from hub_core.skill.manifest import Manifest


class ScopedLockEntry(NamedTuple):
    """A lock entry with its scope and its install directories."""

    scope: InstallScope
    state: InstallState
    name: str
    entry: LockEntry
    manifest: Manifest
    directories: list[Path]

    @property
    def identity(self) -> tuple[Path, str, str]:
        return self.scope.base, self.name, self.entry.digest

    def get_copy_manifest(self, directory: Path) -> Manifest:
        return self.scope.get_copy_manifest(self.name, self.entry, directory)

    def find_drift(self, directory: Path) -> list[FileDifference]:
        manifest = self.get_copy_manifest(directory)
        return [
            difference
            for difference in compare_checkout(directory, manifest)
            if difference.is_drift
        ]


class LockIndex:
    def __init__(self, projects: Iterable[Path | None], skipped: SkippedChecks) -> None:
        self.entries: list[ScopedLockEntry] = []
        self._store = ArchiveStore()
        self._skipped = skipped
        self._projects: set[Path | None] = set()
        self._by_directory: dict[str, list[ScopedLockEntry]] = {}
        self.add_scopes(projects)

    def add_scopes(self, projects: Iterable[Path | None]) -> None:
        for project in projects:
            if project in self._projects:
                continue
            self._projects.add(project)
            scope = InstallScope(project)
            with self._skipped.capture_errors(f"`{scope.lock_path}` was skipped"):
                for scoped_entry in _read_scope_entries(scope, self._skipped):
                    self.entries.append(scoped_entry)
                    for directory in scoped_entry.directories:
                        self._by_directory.setdefault(str(directory), []).append(scoped_entry)

    def find_entry(self, paths: Iterable[str], digest: str) -> ScopedLockEntry | None:
        """Prefer the entry with `digest`: `git pull` can change the locked version."""
        entries = [(entry, path) for path in paths for entry in self._by_directory.get(path, ())]
        for scoped_entry, _ in entries:
            if scoped_entry.entry.digest == digest:
                return scoped_entry
        # A checkout's line endings and modes give the locked files another digest.
        for scoped_entry, path in entries[1:]:
            with suppress(OSError):
                if not scoped_entry.find_drift(Path(path)):
                    return scoped_entry
        return entries[0][0] if entries else None

    def get_origin(self, scoped_entry: ScopedLockEntry) -> SkillOrigin:
        entry = scoped_entry.entry
        return SkillOrigin(
            source=entry.source,
            skill=entry.skill,
            version=entry.version or entry.commit or "",
            location=entry.location,
            level=entry.level,
            signer=entry.signer,
            verified=entry.is_published and self._store.was_verified(entry),
            lockfile=str(scoped_entry.scope.lock_path),
            dependencies=entry.dependencies,
        )


def list_known_projects() -> list[Path]:
    """List the existing projects in which this user has installed a skill."""
    states = (
        read_state(path, InstallState) for path in get_scopes_directory().glob(f"*/{STATE_FILE}")
    )
    bases = {Path(state.base) for state in states if state.base} - {InstallScope(None).base}
    return sorted(filter(Path.is_dir, bases))


def _read_scope_entries(scope: InstallScope, skipped: SkippedChecks) -> Iterator[ScopedLockEntry]:
    lock, state = read_lock(scope.lock_path), read_install_state(scope)
    for name, record in state.installed.items():
        if record.entry != lock.get(name):
            yield ScopedLockEntry(
                scope,
                state,
                name,
                record.entry,
                record.entry.manifest,
                [*map(Path, record.directories)],
            )
    for name, entry in lock.items():
        with skipped.capture_errors(f"`{name}` in `{scope.lock_path}` was skipped"):
            directories = scope.list_skill_directories(name, entry) if entry.enabled else []
            yield ScopedLockEntry(scope, state, name, entry, entry.manifest, directories)
