"""Discovery of the skills under a path."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from hub_core.skill.ignore import VERSION_CONTROL
from hub_core.skill.limits import MAX_FILE_BYTES
from hub_core.skill.loader import create_not_found_error, is_skill_file
from hub_core.skill.plugin_layout import find_manifest


def find_skills(
    paths: Iterable[Path],
    *,
    include_plugins: bool = False,
    is_plugin: Callable[[Path], bool] | None = None,
) -> Iterator[Path]:
    """Yield each outermost skill directory under `paths` once, and each zip file in `paths`.

    Directory symlinks are followed, because agents follow them. A directory that cannot be listed
    is also yielded, so that loading it reports the error and the scan does not appear clean.
    With `include_plugins`, a plugin's directory is yielded in place of its skills. `is_plugin`
    replaces the test for a manifest.
    """
    is_plugin = is_plugin or is_plugin_directory
    visited: set[str] = set()
    for path in paths:
        if not path.exists():
            raise create_not_found_error(path)
        pending = [path.parent if is_skill_file(path.name) and path.is_file() else path]
        while pending:
            directory = pending.pop()
            if (real_path := os.path.realpath(directory)) in visited:
                continue
            visited.add(real_path)
            subdirectories = _list_subdirectories(directory)
            if subdirectories is None or (include_plugins and is_plugin(directory)):
                yield directory
            else:
                pending += [directory / name for name in sorted(subdirectories, reverse=True)]


def is_plugin_directory(directory: Path) -> bool:
    def read_file(name: str) -> bytes | None:
        if not os.path.isfile(directory / name):
            return None
        with suppress(OSError), open(directory / name, "rb") as file:
            return file.read(MAX_FILE_BYTES)
        return b""

    return find_manifest(read_file) is not None


def _list_subdirectories(directory: Path) -> list[str] | None:
    """Return None if `directory` is a skill, or cannot be listed."""
    try:
        with os.scandir(directory) as listing:
            is_directory = {child.name: child.is_dir() for child in listing}
    except OSError:
        return None
    if any(is_skill_file(name) and not is_directory[name] for name in is_directory):
        return None
    return [name for name in is_directory if is_directory[name] and name not in VERSION_CONTROL]
