"""Moving a skill's directory between file systems, where no rename is possible."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hub_core.filesystem import retry_sharing_violation
from hub_core.skill.entries import walk_directory
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST

_MAIN_FILES = (SKILL_FILE, Path(CLAUDE_MANIFEST).name)


def try_rename(source: Path, target: Path) -> bool:
    """Return False if `source` and `target` are on different file systems."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        retry_sharing_violation(lambda: source.rename(target))
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        return False
    return True


def move_path(source: Path, target: Path) -> None:
    """Move `source` to `target`, which does not exist. A failure leaves `source` complete."""
    if try_rename(source, target):
        return
    discarded_path = target.with_name(f".{os.urandom(4).hex()}.tmp")
    try:
        copy_missing_files(source, discarded_path)
        discarded_path.rename(target)
        remove_original(source, target, discarded_path)
    finally:
        remove_tree(discarded_path, ignore_errors=True)


def copy_missing_files(source: Path, target: Path) -> None:
    """Copy what `target` lacks. Main files come last, so that no agent loads a partial copy."""
    paths = {path: target / path.relative_to(source) for path in _walk_tree(source)}
    missing = [path for path in paths if not os.path.lexists(paths[path])]
    directories = [path for path in missing if _is_directory(path)]
    for path in directories:
        paths[path].mkdir(mode=path.stat().st_mode | 0o700)
    files = set(missing) - set(directories)
    for path in sorted(files, key=lambda path: (path.name in _MAIN_FILES, -len(path.parts), path)):
        if path.name in _MAIN_FILES:
            temporary_path = paths[path].with_name(f".{os.urandom(4).hex()}.tmp")
            shutil.copy2(path, temporary_path, follow_symlinks=False)
            temporary_path.replace(paths[path])
        else:
            shutil.copy2(path, paths[path], follow_symlinks=False)
    for path in directories:
        shutil.copystat(path, paths[path])


def remove_original(original: Path, copy: Path, discarded_path: Path) -> None:
    """Delete `original`. On failure, restore it, and rename `copy` to `discarded_path`."""
    try:
        if _is_directory(original):
            (original / SKILL_FILE).unlink(missing_ok=True)
            remove_tree(original)
        else:
            original.unlink()
    except OSError as error:
        copy_missing_files(copy, original)
        copy.rename(discarded_path)
        # rmtree can report a name that is relative to a directory descriptor.
        raise OSError(error.errno, error.strerror, str(original)) from error


def remove_tree(directory: Path, *, ignore_errors: bool = False) -> None:
    if sys.platform == "win32":  # it cannot delete read-only files, such as git's objects
        with suppress(OSError):
            for entry in walk_directory(directory):
                if entry.kind == "file":
                    (directory / entry.path).chmod(stat.S_IREAD | stat.S_IWRITE)
    shutil.rmtree(directory, ignore_errors=ignore_errors)


def _walk_tree(path: Path) -> Iterator[Path]:
    yield path
    if _is_directory(path):
        for child in path.iterdir():
            yield from _walk_tree(child)


def _is_directory(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
