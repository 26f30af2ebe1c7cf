"""The manifest lists a skill's files; its SHA-256 is the skill's digest.

A line is `<sha256> <size> <x or -> <path>`. Lines are sorted by the UTF-8 bytes of their
paths, and each ends in a line feed.
"""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, Self

from hub_core.errors import InvalidSkillError
from hub_core.skill.paths import check_paths

DIGEST_PATTERN = r"^sha256:[0-9a-f]{64}\Z"
_LINE = re.compile(r"([0-9a-f]{64}) (0|[1-9][0-9]{0,15}) ([x-]) (.+)")


def compute_digest(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


class ManifestEntry(NamedTuple):
    path: str
    sha256: str
    size: int
    executable: bool

    @property
    def line(self) -> str:
        return f"{self.sha256} {self.size} {'x' if self.executable else '-'} {self.path}"


class ManifestDiff(NamedTuple):
    changed: list[str]
    missing: list[str]
    extra: list[str]


class Manifest:
    def __init__(self, entries: Iterable[ManifestEntry]) -> None:
        # Code points sort in the order of their UTF-8 bytes.
        self.entries = {entry.path: entry for entry in sorted(entries)}

    @classmethod
    def parse(cls, lines: Iterable[str]) -> Self:
        """Parse stored lines. They are untrusted, so their paths are validated again."""
        entries = []
        for line in lines:
            if not (match := _LINE.fullmatch(line)):
                raise InvalidSkillError(f"`{line}` is not a manifest line")
            entries.append(ManifestEntry(match[4], match[1], int(match[2]), match[3] == "x"))
        check_paths(entry.path for entry in entries)
        return cls(entries)

    @property
    def lines(self) -> list[str]:
        return [entry.line for entry in self.entries.values()]

    @cached_property
    def digest(self) -> str:
        return _hash_lines(self.lines)

    @cached_property
    def content_digest(self) -> str:
        """A digest that survives other installers, which drop modes and add their own files."""
        return _hash_lines(
            f"{entry.sha256} {entry.path}"
            for entry in self.entries.values()
            if not is_installer_metadata(entry.path)
        )

    @cached_property
    def _paths(self) -> list[str]:
        return list(self.entries)

    def list_paths(self, prefix: str) -> list[str]:
        """Return the paths that start with `prefix`, in time proportional to their number."""
        start = end = bisect_left(self._paths, prefix)
        while end < len(self._paths) and self._paths[end].startswith(prefix):
            end += 1
        return self._paths[start:end]

    def extract_directory(self, prefix: str) -> "Manifest":
        entries = (self.entries[path] for path in self.list_paths(prefix))
        return Manifest(entry._replace(path=entry.path.removeprefix(prefix)) for entry in entries)

    def compare(self, other: "Manifest") -> ManifestDiff:
        expected, actual = self.entries, other.entries
        return ManifestDiff(
            changed=[
                path for path in expected if path in actual and expected[path] != actual[path]
            ],
            missing=[path for path in expected if path not in actual],
            extra=[path for path in actual if path not in expected],
        )


def _hash_lines(lines: Iterable[str]) -> str:
    return compute_digest("".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))


def is_installer_metadata(path: str) -> bool:
    return path == "_meta.json" or path.startswith((".clawhub/", ".clawdhub/"))
