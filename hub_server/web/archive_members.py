"""Finds the archive members that scan reports name. Crafted input is slow: use `worker`."""

from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import accumulate
from posixpath import basename
from typing import NamedTuple

from hub_core.errors import InvalidSkillError
from hub_core.scan.file_types import detect_file_type
from hub_core.scan.files.archives import iter_archive_members
from hub_core.scan.files.binaries import extract_trailing_data
from hub_core.skill.limits import SizeBudget
from hub_core.skill.models import SkillFile

MEMBER_SEPARATOR = "!/"


class OpenedFile(NamedTuple):
    file: SkillFile
    member_paths: list[str]  # empty unless `file` is an archive


def find_stored_path(path: str, stored_paths: Container[str]) -> str | None:
    """Return `path`, or the archive that contains it, if that is in `stored_paths`."""
    candidates = accumulate(path.split(MEMBER_SEPARATOR), lambda *pair: MEMBER_SEPARATOR.join(pair))
    return next((candidate for candidate in candidates if candidate in stored_paths), None)


def open_member(file: SkillFile, path: str) -> OpenedFile:
    """Return the member at `path`, or else the innermost archive that `path` names."""
    budget = SizeBudget()
    while True:
        member_paths, selected_member = [], None
        for member in _iter_members(file, budget):
            member_paths.append(member.path)
            if (path + MEMBER_SEPARATOR).startswith(member.path + MEMBER_SEPARATOR):
                selected_member = member  # of several with one name, extraction keeps the last
        if selected_member is None:
            return OpenedFile(file, member_paths)
        file = selected_member


def _iter_members(file: SkillFile, budget: SizeBudget) -> Iterator[SkillFile]:
    kind = detect_file_type(file.data).kind
    if kind == "archive":
        with suppress(InvalidSkillError):  # the scan reports it as a finding on `file`
            yield from iter_archive_members(file, budget)
    elif kind in ("asset", "data") and (trailer := extract_trailing_data(file.data)):
        yield SkillFile(f"{file.path}{MEMBER_SEPARATOR}{basename(file.path)}", trailer)
