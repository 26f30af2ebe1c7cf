"""The input of an inventory report."""

from pathlib import Path
from typing import NamedTuple


class ObservedCopy(NamedTuple):
    """A skill that a scan found on disk, and whose files no lockfile entry describes."""

    path: str
    project: Path | None
    name: str
    digest: str
    secrets: list[str]
    skill: str = ""  # the release that it is an edited or near copy of
    version: str = ""
