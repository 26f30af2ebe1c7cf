"""Reading files from a stored release, with memory use independent of the archive's size."""

from collections.abc import Iterator
from typing import NamedTuple

from hub_core.skill.manifest import ManifestEntry
from hub_core.skill.models import SkillFile
from hub_server.catalog.queries import iter_manifest_entries
from hub_server.catalog.streaming import stream_archive, stream_range
from hub_server.context import Transaction
from hub_server.storage.tables.catalog import ReleaseRow

_HEADER_BYTES = 30  # the fixed part of a zip local file header


class FileStream(NamedTuple):
    """`chunks` can be read after the transaction has ended."""

    path: str
    size: int
    executable: bool
    chunks: Iterator[bytes]


def read_stored_file(tx: Transaction, release: ReleaseRow, path: str) -> SkillFile | None:
    file = stream_file(tx, release, path)
    return SkillFile(path, b"".join(file.chunks), file.executable) if file else None


def stream_file(tx: Transaction, release: ReleaseRow, path: str) -> FileStream | None:
    for start, (name, sha256, size, executable) in _locate_entries(release):
        if name == path:
            chunks = stream_range(tx.context.blobs, release.digest, start, size, sha256)
            return FileStream(path, size, executable, chunks)
    return None


def stream_files(tx: Transaction, release: ReleaseRow) -> list[FileStream]:
    """The streams share one pass over the archive, so read them in order."""
    chunks, buffer, buffer_end = stream_release_archive(tx, release), b"", 0

    def read_range(start: int, end: int) -> Iterator[bytes]:
        nonlocal buffer, buffer_end
        while start < end:
            while buffer_end <= start:
                buffer = next(chunks)
                buffer_end += len(buffer)
            buffer_start = buffer_end - len(buffer)
            yield buffer[start - buffer_start : end - buffer_start]
            start = buffer_end

    return [
        FileStream(path, size, executable, read_range(start, start + size))
        for start, (path, _, size, executable) in _locate_entries(release)
    ]


def stream_release_archive(tx: Transaction, release: ReleaseRow) -> Iterator[bytes]:
    """The chunks can be read after the transaction has ended."""
    return stream_archive(tx.context.blobs, release.digest, release.archive_size)


def _locate_entries(release: ReleaseRow) -> Iterator[tuple[int, ManifestEntry]]:
    """Stored archives are uncompressed and in order, so the manifest gives each file's offset."""
    start = 0
    for entry in iter_manifest_entries(release):
        start += _HEADER_BYTES + len(entry.path.encode())
        yield start, entry
        start += entry.size
