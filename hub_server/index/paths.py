"""The URL paths of the index's files and the archives."""

import re
from typing import NamedTuple, Self

from hub_core.skill.names import NAME_PATTERN

_PATH = re.compile(
    rf"/(?P<prefix>private/(?P<owner>{NAME_PATTERN})(?:\.(?P<name>{NAME_PATTERN}))?/)?"
    r"(?:archives/(?P<hash>[0-9a-f]{64})\.zip|(?P<file>index/[a-z0-9/.-]{1,200}))"
)


class ResourcePath(NamedTuple):
    owner: str  # empty for the public scope
    name: str  # set only for the scope of one private skill
    stored_path: str  # empty for an archive
    digest: str  # empty for a file of the index

    @classmethod
    def parse(cls, path: str) -> Self | None:
        if not (match := _PATH.fullmatch(path)):
            return None
        prefix, owner, name, archive, file = match.groups("")
        # Every scope has the same roots.
        stored_path = file if archive or file.endswith(".root.json") else prefix + file
        return cls(owner, name, stored_path, archive and f"sha256:{archive}")

    @property
    def is_root(self) -> bool:
        return self.stored_path.endswith(".root.json")

    @property
    def is_immutable(self) -> bool:
        return not self.stored_path.endswith("/timestamp.json")
