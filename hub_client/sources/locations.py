"""Comparing the locations of unsigned skills, regardless of how their URLs are spelled."""

import re
from typing import NamedTuple

from hub_client.project.lockfile import LockEntry, SourceKind, strip_selector

# The scheme and user of a URL, or the user and colon of `git@host:path`.
_GIT_HOST = re.compile(r"^(?:git\+)?(?:\w+://(?:[^/]*@)?([^/]*)|(?:[^/:]*@)?([^/:]*):)/?")


class LocationKey(NamedTuple):
    kind: SourceKind
    container: str  # the repository, archive, index or ClawHub skill; empty for a directory
    path: str

    @classmethod
    def parse(cls, kind: SourceKind, location: str) -> "LocationKey":
        if kind == "path":
            return cls(kind, "", location.removeprefix("./").removesuffix("."))
        container, _, path = strip_selector(kind, location).partition("#")
        if kind == "git":
            container = re.sub(r"^github:", "https://github.com/", container)
            container = _GIT_HOST.sub(r"\1\2/", container).rstrip("/").removesuffix(".git")
            container = container.lower() if container.startswith("github.com/") else container
        return cls(kind, container, path)

    @classmethod
    def from_entry(cls, entry: LockEntry) -> "LocationKey":
        return cls.parse(entry.source, entry.location)

    def contains(self, other: "LocationKey") -> bool:
        if (self.kind, self.container) != (other.kind, other.container):
            return False
        if not self.path:  # the project's directory does not contain `../a` or `/a`
            return self.kind != "path" or not re.match(r"\.\./|[/~]|\w:", other.path)
        return f"{other.path}/".startswith(f"{self.path}/")


def has_same_source(first: LockEntry, second: LockEntry) -> bool:
    """Unlike the origin, this is also true of a skill that has moved within its repository."""
    if first.source == second.source == "git":
        return LocationKey.from_entry(first).container == LocationKey.from_entry(second).container
    return first.origin == second.origin
