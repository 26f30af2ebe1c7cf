"""A small tmpfs in a private mount namespace, for full-disk tests."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

PAGE = 4096
# The shell's working directory remains the real one, which it copies into the tmpfs.
_MOUNT = 'cd "$0" && mount -t tmpfs -o size=160m small "$0" && cp -a . "$0" && cd / && exec "$@"'


def build_small_disk_prefix(directory):
    """Return a command prefix that mounts a tmpfs over `directory`."""
    if shutil.which("unshare"):
        own_user = ["--map-current-user", "--keep-caps"] if os.getuid() else []
        unshare = ["unshare", *own_user, "--mount"]
        if subprocess.run([*unshare, "true"]).returncode == 0:
            return [*unshare, "sh", "-c", _MOUNT, directory]
    pytest.skip("`unshare` cannot mount a small disk here")


def fill_disk(pid, directory, free_pages=0):
    """Fill the tmpfs of process `pid` except for `free_pages`, and return the filler file."""
    filler = Path(f"/proc/{pid}/root{directory}/ballast")
    assert shutil.disk_usage(filler.parent).total <= 160 * 2**20  # never the real disk
    with filler.open("ab", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(16 * PAGE))
    os.truncate(filler, filler.stat().st_size - free_pages * PAGE)
    return filler
