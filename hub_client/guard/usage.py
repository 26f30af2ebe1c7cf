"""Local use counts. Each skill has a file that grows by one byte for each use.

An append is atomic, so concurrent agents need no lock. The file's mtime is the latest use.
"""

import os
from zlib import crc32

Usage = tuple[int, int | None]  # the count, and the latest use in Unix seconds


def get_usage_directory(data_directory: str) -> str:
    return os.path.join(data_directory, "guard", "usage")


def get_agent_marker_path(data_directory: str, agent: str) -> str:
    """The file exists while the guard is installed for `agent`, and so counts its uses."""
    return os.path.join(get_usage_directory(data_directory), f"{agent}.agent")


def record_use(data_directory: str, real_path: str) -> None:
    try:
        with open(_get_counter_path(data_directory, real_path), "ab") as file:
            file.write(b".")
    except OSError:
        pass  # a full disk must not refuse the skill


def read_usage(data_directory: str, paths: list[str]) -> Usage:
    """Combine the counts of the copies at `paths`."""
    counters = {_get_counter_path(data_directory, os.path.realpath(path)) for path in paths}
    statuses = [os.stat(counter) for counter in counters if os.path.exists(counter)]
    latest_use = max((int(status.st_mtime) for status in statuses), default=None)
    return sum(status.st_size for status in statuses), latest_use


def _get_counter_path(data_directory: str, real_path: str) -> str:
    name = f"{os.path.basename(real_path)[:40]}-{crc32(os.fsencode(real_path)):08x}"
    return os.path.join(get_usage_directory(data_directory), name)
