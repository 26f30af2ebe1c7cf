"""Targets that an index is known to list, since verifying a large bin again takes 15 ms."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from tuf.api.metadata import SuccinctRoles


class ListedTargetCache:
    """An entry is valid while its bin has the same version. The caller locks the directory."""

    def __init__(self, path: Path, targets: Mapping[str, Any], snapshot: Mapping[str, Any]) -> None:
        """`targets` and `snapshot` are the signed parts of verified metadata."""
        self._path = path
        bins = (targets.get("delegations") or {}).get("succinct_roles")
        self._bins = SuccinctRoles.from_dict(dict(bins)) if bins else None
        self._files = snapshot["meta"]

    def load(self) -> dict[str, int]:
        """Return the bin version of each valid entry. A damaged file has none."""
        entries: dict[str, int] = {}
        with suppress(OSError, ValueError):
            entries = msgspec.json.decode(self._path.read_bytes(), type=dict[str, int])
        return {name: v for name, v in entries.items() if v == self._get_bin_version(name)}

    def add(self, targets: Iterable[str]) -> None:
        added = {name: v for name in targets if (v := self._get_bin_version(name))}
        if added and not added.keys() <= (entries := self.load()).keys():
            self._path.write_bytes(msgspec.json.encode(entries | added))

    def _get_bin_version(self, target: str) -> int | None:
        file = self._bins and self._files.get(f"{self._bins.get_role_for_target(target)}.json")
        return int(file["version"]) if file else None
