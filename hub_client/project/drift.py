"""Comparing a directory with a manifest, without writing or following symlinks."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Literal

from msgspec import Struct

from hub_client.project.checkout import restore_content
from hub_client.project.local_git import (
    WorkTreeFile,
    find_work_tree,
    list_work_tree_files,
    read_checkout_settings,
)
from hub_client.project.store import ArchiveStore
from hub_core.skill.entries import FileEntry, walk_directory
from hub_core.skill.limits import MAX_FILE_BYTES
from hub_core.skill.manifest import Manifest, ManifestEntry
from hub_core.skill.models import Skill, SkillFile
from hub_core.text_files import convert_crlf_to_lf

DifferenceKind = Literal[
    "changed", "missing", "extra", "link", "line-endings", "mode", "checkout", "bytecode", "litter"
]

# Overwriting these would lose a user's work.
_EDIT_KINDS: tuple[DifferenceKind, ...] = ("changed", "missing", "extra", "link")
# Checking out, running or browsing a skill causes these, and they do not affect its behavior.
_HARMLESS_KINDS: tuple[DifferenceKind, ...] = ("checkout", "bytecode", "litter")
_SHELL_SUFFIXES = ("", ".sh", ".bash", ".zsh", ".ksh", ".command")
_SHELL_SHEBANG = re.compile(rb"#!.*\b[a-z]{0,2}sh\b")
_OS_FILE_MAGIC = {".DS_Store": b"\0\0\0\1Bud1", "Thumbs.db": b"\xd0\xcf\x11\xe0"}


class FileDifference(Struct, frozen=True):
    file: str
    kind: DifferenceKind

    @property
    def is_edit(self) -> bool:
        return self.kind in _EDIT_KINDS

    @property
    def is_drift(self) -> bool:
        return self.kind not in _HARMLESS_KINDS


def find_differences(directory: Path, manifest: Manifest) -> list[FileDifference]:
    if directory.is_symlink():
        return [FileDifference(".", "link")]
    present = _list_entries(directory, manifest)
    differences = [FileDifference(p, "missing") for p in manifest.entries if p not in present]
    for path, entry in present.items():
        expected = manifest.entries.get(path)
        if kind := _compare_file(entry, expected) if expected else _classify_extra(entry):
            differences.append(FileDifference(path, kind))
    # The mixed line endings of a file cannot be derived from its converted form.
    changed = [
        d.file
        for d in differences
        if d.kind == "changed" and _has_convertible_size(present[d.file], manifest.entries[d.file])
    ]
    if changed and (stored := ArchiveStore().load_skill(manifest.digest)):
        converted = {
            path
            for path in changed
            if convert_crlf_to_lf(present[path].read())
            == convert_crlf_to_lf(stored.files[path].data)
        }
        differences = _relabel_differences(differences, converted, "line-endings")
    return sorted(differences, key=lambda difference: difference.file)


def compare_checkout(directory: Path, manifest: Manifest) -> list[FileDifference]:
    """Like `find_differences`, but a harmless conversion by git has the kind `checkout`."""
    differences = find_differences(directory, manifest)
    converted = [d for d in differences if d.kind in ("line-endings", "mode")]
    if not converted or not (work_tree := find_work_tree(directory)):
        return differences
    settings = read_checkout_settings(work_tree)
    present, listed = _list_entries(directory, manifest), list_work_tree_files(directory, settings)

    def is_harmless(path: str, kind: DifferenceKind) -> bool:
        entry, file = present[path], listed.get(present[path].path)
        has_other_mode = settings.has_file_modes and _has_other_mode(entry, manifest.entries[path])
        # A commit from Windows drops the bit. A bit that was added is a change.
        if has_other_mode and (entry.executable or not file or file.is_executable is not False):
            return False
        return kind == "mode" or bool(file and _is_converted_by_git(entry, file))

    paths = {d.file for d in converted if d.file in present and is_harmless(d.file, d.kind)}
    return _relabel_differences(differences, paths, "checkout")


def read_copy(directory: Path, manifest: Manifest) -> Skill | None:
    """Read the skill that `manifest` describes, or return None if a file is missing or differs.

    The result has the line endings and modes of `manifest`, whatever a checkout has on disk.
    """
    present = {} if directory.is_symlink() else _list_entries(directory, manifest)
    files = []
    for path, expected in manifest.entries.items():
        entry = present.get(path)
        if not entry or entry.kind != "file" or not _has_convertible_size(entry, expected):
            return None
        if (data := restore_content(entry.read(), expected)) is None:
            return None
        files.append(SkillFile(path, data, expected.executable))
    return Skill(files) if files else None


def _list_entries(directory: Path, manifest: Manifest) -> dict[str, FileEntry]:
    """Use the paths of `manifest` as keys: git and file systems on macOS normalize Unicode."""
    present = {e.path: e for e in walk_directory(directory)} if directory.is_dir() else {}
    missing = {unicodedata.normalize("NFC", p): p for p in manifest.entries.keys() - present}
    for path in present.keys() - manifest.entries if missing else ():
        if locked_path := missing.pop(unicodedata.normalize("NFC", path), None):
            present[locked_path] = present.pop(path)
    return present


def _compare_file(entry: FileEntry, expected: ManifestEntry) -> DifferenceKind | None:
    if entry.kind != "file":
        return "link"
    if not _has_convertible_size(entry, expected):
        return "changed"
    data = entry.read()
    if (restored := restore_content(data, expected)) is None:
        return "changed"
    if restored != data:
        return "line-endings"
    return "mode" if _has_other_mode(entry, expected) else None


def _has_convertible_size(entry: FileEntry, expected: ManifestEntry) -> bool:
    return entry.size <= 2 * expected.size


def _has_other_mode(entry: FileEntry, expected: ManifestEntry) -> bool:
    return os.name != "nt" and entry.executable != expected.executable  # Windows has no such bit


def _is_converted_by_git(entry: FileEntry, file: WorkTreeFile) -> bool:
    """False if the conversion could make a shell run commands that the scan did not see."""
    if not file.is_tracked:
        return False
    if b"\r\n" not in (data := entry.read()):
        return True  # the scanner analyzes this form
    # A carriage return ends a line continuation, and can change a here-document's delimiter.
    suffix = os.path.splitext(entry.path)[1].lower()
    is_shell = suffix in _SHELL_SUFFIXES or _SHELL_SHEBANG.match(data[:256])
    return file.is_committed_as_lf and not (is_shell and (b"\\\r\n" in data or b"<<" in data))


def _relabel_differences(
    differences: list[FileDifference], paths: set[str], kind: DifferenceKind
) -> list[FileDifference]:
    return [FileDifference(d.file, kind) if d.file in paths else d for d in differences]


def _classify_extra(entry: FileEntry) -> DifferenceKind:
    if entry.kind != "file" or entry.size > MAX_FILE_BYTES:
        return "extra"
    *directories, name = entry.path.split("/")
    if directories[-1:] == ["__pycache__"] and name.endswith(".pyc"):
        # Python generates timestamp-based bytecode. Hash-based bytecode (PEP 552) can be
        # committed, and would run instead of the scanned source.
        return "extra" if entry.read()[4:8] in (b"\1\0\0\0", b"\3\0\0\0") else "bytecode"
    magic = _OS_FILE_MAGIC.get(name)
    return "litter" if magic and entry.read().startswith(magic) else "extra"
