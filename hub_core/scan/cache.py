"""The on-disk cache of reports and of stages' outputs, keyed by content digest and ruleset."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import msgspec

from hub_core.scan.report import Report
from hub_core.scan.ruleset import compute_ruleset_version, list_rule_files

_Entry = TypeVar("_Entry")


class ScanCache(NamedTuple):
    """Disabled without a `directory`. The ruleset in the path also versions the file format."""

    directory: Path | None = None

    @classmethod
    def from_directory(cls, cache_dir: Path | None, rule_paths: Sequence[Path] = ()) -> Self:
        list_rule_files(rule_paths)  # validates the paths, also when caching is disabled
        return cls(cache_dir and cache_dir.absolute() / compute_ruleset_version(rule_paths))

    def get(self, key: str) -> Report | None:
        return self.read_entry(key, Report)

    def put(self, key: str, report: Report) -> None:
        """Store `report` unless the scan failed."""
        if not report.failures:
            self.write_entry(key, report)

    def read_entry(self, key: str, entry_type: type[_Entry]) -> _Entry | None:
        if self.directory and key:
            with suppress(OSError, ValueError):
                path = self.directory / key.removeprefix("sha256:")
                checksum, _, data = path.read_bytes().partition(b"\n")
                if checksum == _compute_checksum(key, data):
                    return msgspec.json.decode(data, type=entry_type)
        return None

    def write_entry(self, key: str, entry: object) -> None:
        """A torn write fails the checksum, and is a miss."""
        if self.directory and key:
            with suppress(OSError, UnicodeError):  # an unwritable cache only costs time
                data = msgspec.json.encode(entry)
                self.directory.mkdir(parents=True, exist_ok=True)
                path = self.directory / key.removeprefix("sha256:")
                path.write_bytes(b"%s\n%s" % (_compute_checksum(key, data), data))


NO_CACHE = ScanCache()


def _compute_checksum(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).hexdigest().encode()
