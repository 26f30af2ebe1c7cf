"""Signatures of file metadata, which show that files are unchanged without reading them.

A signature includes the inode's change time, which a program cannot set; Windows reports none.
None means that no signature is reliable, and matches nothing.
"""

import os
import stat
import time

_MAX_TREE_ENTRIES = 20_000
_CLOCK_TICK_NS = 20_000_000
_SECOND_NS = 1_000_000_000


def compute_file_signature(path: str) -> int | None:
    """Follow symlinks. A path that cannot be examined has a signature too."""
    try:
        return _hash_status(os.stat(path))
    except OSError as error:
        return error.errno


def compute_tree_signature(root: str) -> int | None:
    """Cover everything under `root` except `.git`, including the targets of symlinks."""
    signatures, pending, visited = [], [root], set()
    while pending:
        path = pending.pop()
        try:
            status = os.stat(path)
            if stat.S_ISDIR(status.st_mode) and (status.st_dev, status.st_ino) not in visited:
                visited.add((status.st_dev, status.st_ino))
                pending += [path + os.sep + name for name in os.listdir(path) if name != ".git"]
            signatures.append(_hash_status(status))
        except OSError as error:
            signatures.append(error.errno)
        if len(signatures) > _MAX_TREE_ENTRIES:
            return None
    return combine_signatures(signatures)


def combine_signatures(signatures: list[int | None]) -> int | None:
    return None if None in signatures else hash(tuple(signatures))


def _hash_status(status: os.stat_result) -> int | None:
    # A second write within one tick of the file system's clock would leave the same timestamps.
    changed = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
    tick = _CLOCK_TICK_NS if changed % _SECOND_NS else 2 * _SECOND_NS
    if abs(time.time_ns() - changed) < tick:
        return None
    return hash((changed, status.st_mtime_ns, status.st_size, status.st_ino, status.st_mode))
