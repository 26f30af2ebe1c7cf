"""Verified streams of stored archives. A stream holds one chunk, and no file or connection."""

import hashlib
import logging
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain

from hub_core.errors import InvalidSkillError
from hub_core.skill.archive import read_archive
from hub_server.errors import UnavailableError
from hub_server.storage.blobs import CHUNK_BYTES, BlobStore

_MAX_CACHED_ARCHIVES = 20_000
_log = logging.getLogger(__name__)
# Verification loads a whole archive, so one thread does it for all requests.
_verifier = ThreadPoolExecutor(1, thread_name_prefix="verify-archive")
_checksums_by_digest: dict[str, list[int]] = {}  # the CRC-32 of each chunk of a verified archive
_damaged_digests: set[str] = set()


class DamagedArchiveError(UnavailableError):
    """The store has no archive that matches the digest."""


def report_damage(digest: str, label: str = "") -> DamagedArchiveError:
    """Log the fault, and return the error to raise."""
    _checksums_by_digest.pop(digest, None)
    _damaged_digests.add(digest)
    _log.error("the archive %s is missing or damaged: run `skillward admin check`", digest)
    return DamagedArchiveError(
        f"the archive of {label or digest} is missing from the registry's store, or corrupt",
        hint="tell the registry's operator; publishing the same files again restores it",
    )


def check_known_damage(blobs: BlobStore, digest: str) -> None:
    """Raise if this process has found the archive damaged, and it has not been repaired since."""
    if digest in _damaged_digests:
        _verifier.submit(_verify_archive, blobs, digest).result()
        _damaged_digests.discard(digest)


def is_archive_intact(archive: bytes | None, digest: str) -> bool:
    try:
        return archive is not None and read_archive(archive).digest == digest
    except InvalidSkillError:
        return False


def load_archive(blobs: BlobStore, digest: str, label: str = "") -> bytes:
    if (archive := blobs.get(digest)) and is_archive_intact(archive, digest):
        return archive
    raise report_damage(digest, label)


def stream_archive(blobs: BlobStore, digest: str, size: int) -> Iterator[bytes]:
    """Damage after the first verification ends the stream before the affected chunk."""
    checksums = _checksums_by_digest.get(digest)
    if checksums is None:
        checksums = _verifier.submit(_verify_archive, blobs, digest).result()
    chunks = _read_verified_chunks(blobs, digest, 0, size, checksums)
    return chain([next(chunks)], chunks)  # the first is read before the status line is sent


def stream_range(
    blobs: BlobStore, digest: str, start: int, size: int, sha256: str
) -> Iterator[bytes]:
    """Verify `size` bytes at offset `start` against `sha256`, then stream them."""
    hasher, checksums, first_chunk = hashlib.sha256(), [], b""
    for chunk in _read_chunks(blobs, digest, start, size):
        hasher.update(chunk)
        checksums.append(zlib.crc32(chunk))
        first_chunk = first_chunk or chunk
    if hasher.hexdigest() != sha256:
        raise report_damage(digest)
    if size <= CHUNK_BYTES:
        return iter([first_chunk])
    return _read_verified_chunks(blobs, digest, start, size, checksums)


def _verify_archive(blobs: BlobStore, digest: str) -> list[int]:
    if checksums := _checksums_by_digest.get(digest):
        return checksums
    archive = memoryview(load_archive(blobs, digest))
    offsets = range(0, len(archive), CHUNK_BYTES)
    checksums = [zlib.crc32(archive[offset : offset + CHUNK_BYTES]) for offset in offsets]
    if len(_checksums_by_digest) >= _MAX_CACHED_ARCHIVES:
        _checksums_by_digest.clear()
    _checksums_by_digest[digest] = checksums
    return checksums


def _read_chunks(blobs: BlobStore, digest: str, start: int, size: int) -> Iterator[bytes]:
    for offset in range(0, size, CHUNK_BYTES):
        chunk = b""
        with suppress(FileNotFoundError):
            chunk = blobs.read(digest, start + offset, min(CHUNK_BYTES, size - offset))
        if not chunk:
            raise report_damage(digest)
        yield chunk


def _read_verified_chunks(
    blobs: BlobStore, digest: str, start: int, size: int, checksums: Sequence[int]
) -> Iterator[bytes]:
    for index, chunk in enumerate(_read_chunks(blobs, digest, start, size)):
        if zlib.crc32(chunk) != checksums[index]:
            raise report_damage(digest)
        yield chunk
