"""Atomic file replacement and private directories."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_RETRY_DELAYS_SECONDS = (0.01, 0.05, 0.2, 0.5, 1.0)


def write_atomically(
    path: Path, data: bytes, *, private: bool = False, durable: bool = True
) -> None:
    """Replace the content of `path`, so that a reader sees the old content or the new.

    A symlink is followed, so the caller validates a `path` that a checkout controls. An existing
    file keeps its mode and owner, except that `private` sets mode 0600. With `durable`, the file
    and its directory entry are flushed to disk.
    """
    path = Path(os.path.realpath(path)) if path.is_symlink() else path
    previous = path.stat() if path.exists() else None
    if previous and not stat.S_ISREG(previous.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    new_directories = [parent for parent in path.parents if not parent.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    mode = 0o600 if private else stat.S_IMODE(previous.st_mode) if previous else 0o666
    try:
        with open(temporary_path, "xb", opener=lambda p, flags: os.open(p, flags, mode)) as file:
            if sys.platform != "win32" and previous:
                with suppress(OSError):  # changing the owner needs a privilege
                    os.fchown(file.fileno(), previous.st_uid, previous.st_gid)
                with suppress(PermissionError):  # FAT and SMB mounts have fixed modes
                    os.fchmod(file.fileno(), mode)
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        retry_sharing_violation(lambda: temporary_path.replace(path))
    finally:
        temporary_path.unlink(missing_ok=True)
    if durable and sys.platform != "win32":
        for entry in (path, *new_directories):
            _sync_directory(entry.parent)


def retry_sharing_violation(rename: Callable[[], object]) -> None:
    """Windows denies a rename while a reader, such as a virus scanner, has a file open."""
    for delay in _RETRY_DELAYS_SECONDS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            rename()
            return
        time.sleep(delay)
    rename()


def create_private_directory(directory: Path) -> None:
    """Create `directory` with mode 0700, or restrict an existing one to that mode."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(PermissionError):  # FAT and SMB mounts have fixed modes
        directory.chmod(0o700)


def _sync_directory(directory: Path) -> None:
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # the file system does not support it
            raise
    finally:
        os.close(descriptor)
