"""Listings of directories and archives, with file content loaded on demand."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from hub_core.errors import InvalidSkillError
from hub_core.skill.limits import MAX_FILE_BYTES, SizeBudget
from hub_core.skill.models import SkillFile
from hub_core.skill.paths import check_encoding

EntryKind = Literal["file", "directory", "link", "special file"]

_JUNCTION_TAG = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT


class FileEntry(NamedTuple):
    path: str
    kind: EntryKind
    size: int
    executable: bool
    read: Callable[[], bytes]

    def load(self) -> SkillFile:
        return SkillFile(self.path, self.read(), self.executable)


def get_entry_kind(mode: int) -> EntryKind:
    if stat.S_ISREG(mode):
        return "file"
    if stat.S_ISDIR(mode):
        return "directory"
    return "link" if stat.S_ISLNK(mode) else "special file"


def load_files(entries: Iterable[FileEntry]) -> list[SkillFile]:
    """Load entries, having first checked that they are all regular files within the limits."""
    budget, checked = SizeBudget(), []
    for entry in entries:
        check_encoding(entry.path)
        if entry.kind != "file":
            raise InvalidSkillError(
                f"`{entry.path}` is a {entry.kind}, and a skill may contain only regular files",
                hint="replace it with a copy of the file, or list it in `.skillwardignore`",
            )
        budget.add_file(entry.path, entry.size)
        checked.append(entry)
    return [entry.load() for entry in checked]


def walk_directory(
    root: Path, should_descend: Callable[[str], bool] = lambda _: True
) -> Iterator[FileEntry]:
    """List the entries under `root` breadth-first, without following symlinks.

    A directory is itself an entry only if `should_descend` returns False for it.
    """
    pending = [""]
    for prefix in pending:
        with os.scandir(os.path.join(root, prefix)) as listing:
            children = sorted(listing, key=lambda child: child.name)
        for child in children:
            path, file_status = prefix + child.name, child.stat(follow_symlinks=False)
            kind = _get_status_kind(file_status)
            if kind == "directory" and should_descend(path):
                pending.append(f"{path}/")
            else:
                yield create_file_entry(path, child.path, file_status)


def create_file_entry(path: str, location: str, status: os.stat_result) -> FileEntry:
    """Return the entry `path`, whose content is in the file at `location`."""
    # Windows derives the bit from a file's extension.
    executable = os.name != "nt" and bool(status.st_mode & stat.S_IXUSR)
    read = partial(_read_file, location, status.st_size)
    return FileEntry(path, _get_status_kind(status), status.st_size, executable, read)


def _get_status_kind(status: os.stat_result) -> EntryKind:
    """A Windows junction has a directory's mode, but leads elsewhere as a symlink does."""
    if sys.platform == "win32" and getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG:
        return "link"
    return get_entry_kind(status.st_mode)


def _read_file(path: str, size: int) -> bytes:
    with open(path, "rb") as file:
        # If the file has grown, read enough of it for the size limit to apply.
        data = file.read(size + 1)
        return data if len(data) <= size else data + file.read(MAX_FILE_BYTES)
