"""Undoing what a git checkout does to files: their line endings, modes and names vary by system."""

import hashlib
from pathlib import Path

from hub_client.project.local_git import (
    find_work_tree,
    list_work_tree_files,
    read_checkout_settings,
)
from hub_core.skill.manifest import Manifest, ManifestEntry
from hub_core.skill.models import Skill, SkillFile
from hub_core.skill.paths import OMS_SIGNATURE_FILE, fold_path
from hub_core.text_files import convert_crlf_to_lf


def restore_content(data: bytes, expected: ManifestEntry) -> bytes | None:
    """Return `data`, or its LF or CRLF form, whichever has the SHA-256 of `expected`."""
    if len(data) != expected.size and b"\0" not in data:
        data = convert_crlf_to_lf(data)
        data = data.replace(b"\n", b"\r\n") if len(data) < expected.size else data
    is_match = len(data) == expected.size and hashlib.sha256(data).hexdigest() == expected.sha256
    return data if is_match else None


def restore_locked_form(skill: Skill, manifest: Manifest) -> Skill:
    """Give each file the line endings, mode and path spelling that it has in `manifest`.

    The caller verifies the result's digest, so any other difference is still an error.
    """
    if skill.digest == manifest.digest:
        return skill
    entries = {fold_path(path): entry for path, entry in manifest.entries.items()}

    def restore_file(file: SkillFile) -> SkillFile:
        expected = entries.get(fold_path(file.path))
        if not expected or (data := restore_content(file.data, expected)) is None:
            return file
        return SkillFile(expected.path, data, expected.executable)

    return Skill(map(restore_file, skill.files.values()))


def convert_to_committed_form(skill: Skill, directory: Path) -> Skill:
    """Give the files of `directory` the line endings and modes that git would commit.

    Every checkout of a commit then has one digest, and a script from Windows runs on Linux.
    """
    if not directory.is_dir() or not (work_tree := find_work_tree(directory.resolve())):
        return skill
    settings = read_checkout_settings(work_tree)
    # A signature covers the bytes on disk.
    converts = OMS_SIGNATURE_FILE not in skill.files and any(
        b"\r\n" in file.data and b"\0" not in file.data for file in skill.files.values()
    )
    if settings.has_file_modes and not converts:
        return skill
    listed_files = list_work_tree_files(directory, settings)

    def convert_file(file: SkillFile) -> SkillFile:
        if not (listed := listed_files.get(file.path)):
            return file
        if converts and listed.is_committed_as_lf and not listed.requires_crlf:
            file = file._replace(data=convert_crlf_to_lf(file.data))
        if not settings.has_file_modes and listed.is_executable is not None:
            file = file._replace(executable=listed.is_executable)
        return file

    return Skill(map(convert_file, skill.files.values()))
