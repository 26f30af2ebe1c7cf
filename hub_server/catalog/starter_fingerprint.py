"""Detecting changes to the starter skills from file metadata alone."""

import hashlib

from hub_core.starter import list_starter_directories


def compute_starter_fingerprint() -> str:
    hasher = hashlib.sha256()
    for name, directory in list_starter_directories().items():
        for path in sorted(directory.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                status = path.stat()
                metadata = (name, path.name, status.st_size, status.st_mtime_ns, status.st_mode)
                hasher.update(repr(metadata).encode())
    return hasher.hexdigest()
