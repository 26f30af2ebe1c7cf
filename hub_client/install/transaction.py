"""Changing directories and files atomically.

New directories are staged in the data directory, and a journal is written before any change.
Deleting the journal commits the transaction. While the journal exists, the transaction is rolled
back: immediately after an error, or by the next command after a kill.
"""

import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from hub_client.install.moving import copy_missing_files, remove_original, remove_tree, try_rename
from hub_client.paths import get_data_directory
from hub_client.project.drift import find_differences
from hub_client.state_files import VersionedState, read_state
from hub_core.filesystem import create_private_directory, write_atomically
from hub_core.skill.manifest import Manifest
from hub_core.skill.models import Skill


class DirectoryOperation(NamedTuple):
    directory: Path
    skill: Skill | None  # None removes the directory
    backup: Path | None = None  # where to keep the current content


class _DirectoryRecord(Struct):
    directory: str = field(name="folder")
    staged: str
    files: list[str]  # the manifest of the staged directory
    rollback_path: str | None = field(name="parked")  # where the old directory is moved


class _WriteRecord(Struct):
    path: str
    old: bytes | None
    new: bytes


class _Journal(VersionedState):
    steps: list[_DirectoryRecord] = field(default_factory=list)
    writes: list[_WriteRecord] = field(default_factory=list)


def get_backups_directory() -> Path:
    return get_data_directory() / "backups"


def create_backup_path(name: str) -> Path:
    backup_id = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"
    return get_backups_directory() / backup_id / name


def write_files(directory: Path, skill: Skill) -> None:
    for file in skill.files.values():
        path = directory / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        opener = partial(os.open, mode=0o755 if file.executable else 0o644)
        with open(path, "xb", opener=opener) as stream:
            stream.write(file.data)


class FileTransaction:
    """The caller holds the scope's lock."""

    def __init__(self, state_directory: Path) -> None:
        self._journal_path = state_directory / "journal.json"
        self._work_directory = state_directory / "work"

    def commit(
        self,
        operations: Sequence[DirectoryOperation],
        files: Mapping[Path, bytes],
        check_inputs: Callable[[], None],
    ) -> None:
        """`check_inputs` runs between `operations` and the writes, and raises to roll back."""
        try:
            steps = list(map(self._stage_operation, operations))
            writes = [_WriteRecord(str(path), _read_file(path), new) for path, new in files.items()]
            journal = _Journal(steps=steps, writes=writes)
            write_atomically(self._journal_path, msgspec.json.encode(journal))
            for step in steps:
                if step.rollback_path:
                    self._move_from_target(Path(step.directory), Path(step.rollback_path))
                if step.files:
                    self._move_to_target(Path(step.staged), Path(step.directory), is_staged=True)
            check_inputs()
            for path, content in files.items():
                write_atomically(path, content)
            self._journal_path.unlink()
        finally:
            self.roll_back()

    def roll_back(self) -> list[Path] | None:
        """Undo an unfinished transaction, and return the backups made. None if there is none."""
        backups = None
        if self._journal_path.exists():
            journal = read_state(self._journal_path, _Journal)
            backups = list(filter(None, map(self._undo_step, reversed(journal.steps))))
            for write in journal.writes:
                _undo_write(write)
            self._journal_path.unlink()
        remove_tree(self._work_directory, ignore_errors=True)
        return backups

    def _stage_operation(self, operation: DirectoryOperation) -> _DirectoryRecord:
        (directory, skill, backup), staged = operation, self._create_work_path()
        if skill:
            write_files(staged, skill)
        exists = os.path.lexists(directory)
        rollback_path = str(backup or self._create_work_path()) if exists else None
        files = skill.manifest.lines if skill else []
        return _DirectoryRecord(str(directory), str(staged), files, rollback_path)

    def _undo_step(self, step: _DirectoryRecord) -> Path | None:
        directory, rollback_path, backup = Path(step.directory), step.rollback_path, None
        if not os.path.lexists(rollback_path) if rollback_path else os.path.lexists(step.staged):
            return None  # the step had not started
        if os.path.lexists(directory):
            # The directory may have been edited since the kill.
            differences = find_differences(directory, Manifest.parse(step.files))
            if any(change.is_edit and change.kind != "missing" for change in differences):
                backup = create_backup_path(directory.name)
            self._move_from_target(directory, backup or self._create_work_path())
        if rollback_path:
            self._move_to_target(Path(rollback_path), directory)
        return backup

    def _move_from_target(self, directory: Path, destination: Path) -> None:
        if destination.is_relative_to(get_backups_directory()):
            create_private_directory(get_backups_directory())  # a backup can contain a `.env`
        if try_rename(directory, destination):
            return
        copy = self._create_work_path()
        self._work_directory.mkdir(parents=True, exist_ok=True)
        copy_missing_files(directory, copy)
        copy.rename(destination)
        remove_original(directory, destination, self._create_work_path())

    def _move_to_target(self, source: Path, directory: Path, *, is_staged: bool = False) -> None:
        if try_rename(source, directory):
            return
        if source.is_symlink() or not source.is_dir():
            shutil.move(source, directory)
            return
        # A rollback treats a missing staged directory as a sign that the copy has started.
        source = source.rename(self._create_work_path()) if is_staged else source
        copy_missing_files(source, directory)
        source.rename(self._create_work_path())

    def _create_work_path(self) -> Path:
        """Paths are unique, so that an earlier transaction's files are never taken for these."""
        return self._work_directory / os.urandom(6).hex()


def _read_file(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _undo_write(write: _WriteRecord) -> None:
    path = Path(write.path)
    for temporary_path in path.parent.glob(f".{path.name}.*.tmp"):
        temporary_path.unlink()
    if _read_file(path) != write.new:
        return  # not yet written, or changed since
    if write.old is None:
        path.unlink()
    else:
        write_atomically(path, write.old)
