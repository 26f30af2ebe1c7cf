"""Measuring and pruning the cache. Backups of edits are never pruned."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct, field

from hub_client.install.transaction import get_backups_directory
from hub_client.paths import get_scan_cache_directory
from hub_client.project.lockfile import LockEntry, read_lock
from hub_client.project.scope import LOCK_FILE, get_scopes_directory
from hub_client.project.state import STATE_FILE, InstallState
from hub_client.project.store import ArchiveStore
from hub_client.state_files import read_state


class CacheUsage(Struct, frozen=True):
    category: str = field(name="what")
    directory: Path = field(name="folder")
    item_count: int = field(name="items")
    size: int


def measure_usage() -> list[CacheUsage]:
    categories = (
        ("archives", ArchiveStore().directory, "*.zip"),
        ("scan reports", get_scan_cache_directory(), ""),
        ("backups of edits", get_backups_directory(), "*"),
    )
    usage = []
    for category, directory, pattern in categories:
        files = _list_files(directory)
        items = list(directory.glob(pattern)) if pattern else files
        usage.append(CacheUsage(category, directory, len(items), _sum_sizes(files)))
    return usage


def prune_cache(*, prune_all: bool) -> CacheUsage:
    """Keep what this machine's scopes use, or with `prune_all`, what cannot be fetched again."""
    store, state_paths = ArchiveStore(), get_scopes_directory().glob(f"*/{STATE_FILE}")
    states = [read_state(path, InstallState) for path in state_paths]
    entries = [entry for state in states for entry in _iter_used_entries(state)]
    # Only a registry keeps its releases: any other source may have changed or disappeared.
    kept = (entry.digest for entry in entries if not prune_all or entry.source != "registry")
    archives = set(store.directory.glob("*.zip")) - set(map(store.get_archive_path, kept))
    receipts = dict(store.iter_receipts())
    if not all(Path(state.base).is_dir() for state in states):
        # A moved project's lockfile cannot be read, and it alone lists the disabled skills.
        archives &= {
            store.get_archive_path(receipt.digest)
            for receipt in receipts.values()
            if receipt and receipt.source == "registry"
        }
    # A receipt that is in use outlives its archive: `list` and `run` need it to trust the signer.
    in_use = {entry.digest for entry in entries}
    stale = [path for path, item in receipts.items() if not item or item.digest not in in_use]
    size = _sum_sizes([*archives, *stale, *_list_files(get_scan_cache_directory())])
    for path in (*archives, *stale):
        path.unlink(missing_ok=True)
    shutil.rmtree(get_scan_cache_directory(), ignore_errors=True)
    return CacheUsage("archives", store.directory, len(archives), size)


def _iter_used_entries(state: InstallState) -> Iterator[LockEntry]:
    yield from read_lock(Path(state.base, LOCK_FILE)).values()
    for records in (state.installed, state.held, state.previous):
        yield from (record.entry for record in records.values())


def _list_files(directory: Path) -> list[Path]:
    return [path for path in directory.rglob("*") if path.is_file()]


def _sum_sizes(paths: Iterable[Path]) -> int:
    return sum(path.lstat().st_size for path in paths)
