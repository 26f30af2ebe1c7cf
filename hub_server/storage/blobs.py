"""Archive stores, keyed by skill digest."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from hub_core.filesystem import write_atomically

CHUNK_BYTES = 512 * 1024


class BlobInfo(NamedTuple):
    digest: str
    size: int
    stored: float  # Unix seconds


class BlobStore(Protocol):
    """Every method raises OSError on failure. `str()` is a location without credentials."""

    def put(self, digest: str, data: bytes) -> None:
        """Store `data` durably."""

    def get(self, digest: str) -> bytes | None: ...

    def read(self, digest: str, start: int, size: int) -> bytes: ...

    def has(self, digest: str) -> bool: ...

    def delete(self, digest: str) -> None: ...

    def __iter__(self) -> Iterator[BlobInfo]:
        """Iterate over all archives in arbitrary order."""


def get_blob_path(digest: str) -> str:
    """The layout is the same in every store, so that any tool can copy between them."""
    name = digest.removeprefix("sha256:")
    return f"{name[:2]}/{name}.zip"


def parse_blob_path(path: str) -> str | None:
    match = re.fullmatch(r"([0-9a-f]{2})/(\1[0-9a-f]{62})\.zip", path)
    return f"sha256:{match[2]}" if match else None


class DirectoryStore:
    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def put(self, digest: str, data: bytes) -> None:
        write_atomically(self._get_path(digest), data, private=True)

    def get(self, digest: str) -> bytes | None:
        try:
            return self._get_path(digest).read_bytes()
        except FileNotFoundError:
            return None

    def read(self, digest: str, start: int, size: int) -> bytes:
        with self._get_path(digest).open("rb") as file:
            file.seek(start)
            return file.read(size)

    def has(self, digest: str) -> bool:
        return self._get_path(digest).exists()

    def delete(self, digest: str) -> None:
        self._get_path(digest).unlink(missing_ok=True)

    def __iter__(self) -> Iterator[BlobInfo]:
        for path in self._directory.glob("*/*.zip"):
            if digest := parse_blob_path(f"{path.parent.name}/{path.name}"):
                with suppress(FileNotFoundError):  # purged concurrently
                    status = path.stat()
                    yield BlobInfo(digest, status.st_size, status.st_mtime)

    def __str__(self) -> str:
        return str(self._directory)

    def _get_path(self, digest: str) -> Path:
        return self._directory / get_blob_path(digest)
