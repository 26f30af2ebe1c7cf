"""The cached recall list of each registry. Reading it needs no network."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hub_client.state_files import (
    VersionedState,
    get_registries_directory,
    get_registry_directory,
    read_state,
    update_state,
)
from hub_core.formatting import format_count
from hub_core.trust.recalls import KnownRecalls, Recall

_FILE_NAME = "recalls.json"
_SECONDS_PER_UNIT = {"day": 86400, "hour": 3600, "minute": 60}


class _RecallFile(VersionedState):
    recalls: tuple[Recall, ...] = ()


class CachedRecalls(NamedTuple):
    known: KnownRecalls
    checked: float | None  # the time of the last refresh, in Unix seconds

    @property
    def age(self) -> str:
        if self.checked is None:
            return "never"
        seconds = int(time.time() - self.checked)
        for unit, unit_seconds in _SECONDS_PER_UNIT.items():
            if seconds >= unit_seconds:
                return f"{format_count(seconds // unit_seconds, unit)} ago"
        return "less than a minute ago"


class RecallStore:
    def __init__(self, root: str) -> None:
        self._path = get_registry_directory(root) / _FILE_NAME

    def read(self) -> CachedRecalls:
        checked = self._path.stat().st_mtime if self._path.exists() else None
        return CachedRecalls(KnownRecalls(_read_recalls(self._path)), checked)

    def add(self, recalls: Iterable[Recall]) -> KnownRecalls:
        """Merge the registry's current `recalls` into the cache, and record the refresh time."""
        (known, checked), current = self.read(), tuple(recalls)
        if checked and set(KnownRecalls(known.all + current).all) == set(known.all):
            self._path.touch()
            return known
        with update_state(self._path, _RecallFile) as state:
            known = KnownRecalls(state.recalls + current)
            state.recalls = known.all
        return known


def load_all_recalls() -> CachedRecalls:
    """Return the active recalls of all registries, with the oldest refresh time."""
    paths = list(get_registries_directory().glob(f"*/{_FILE_NAME}"))
    # One registry's `lifted` must not cancel another registry's quarantine of the same release.
    active = (r for path in paths for r in _read_recalls(path) if r.state != "lifted")
    checked = min((path.stat().st_mtime for path in paths), default=None)
    return CachedRecalls(KnownRecalls(active), checked)


def _read_recalls(path: Path) -> tuple[Recall, ...]:
    return read_state(path, _RecallFile).recalls
