"""Reading the index files and archives that clients download."""

import re
import threading
from collections import OrderedDict
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import text

from hub_server.catalog.download_log import ServedRelease
from hub_server.catalog.streaming import load_archive, stream_archive
from hub_server.context import RegistryContext
from hub_server.index.constants import TARGETS
from hub_server.index.paths import ResourcePath
from hub_server.storage.queries import SELECT_INDEX_FILE, SELECT_SERVED_ARCHIVE

_MAX_CACHE_BYTES = 64 * 1024 * 1024
_MAX_CACHED_FILE_BYTES = 2 * 1024 * 1024
# A new metadata version replaces the previous one's cache entry, or it would fill the cache.
_VERSION = re.compile(r"\d+\.(?=[^/]+\.json$)")

_SELECT_FILE = text(SELECT_INDEX_FILE)
_SELECT_ARCHIVE = text(SELECT_SERVED_ARCHIVE)


class StoredArchive(NamedTuple):
    body: bytes | Iterator[bytes]
    size: int
    release: ServedRelease


class StaticFileReader:
    """Caches immutable content in an LRU. An archive's visibility is checked on every request."""

    def __init__(self, context: RegistryContext) -> None:
        self._context = context
        self._cache: OrderedDict[str, tuple[str, bytes]] = OrderedDict()  # by unversioned key
        self._size = 0
        self._lock = threading.Lock()

    def get_cached_file(self, key: str) -> bytes | None:
        unversioned_key = _VERSION.sub("", key)
        with self._lock:
            cached_key, body = self._cache.get(unversioned_key, (None, b""))
            if cached_key != key:
                return None
            self._cache.move_to_end(unversioned_key)
            return body

    def read_index_file(self, resource: ResourcePath) -> bytes | None:
        with self._context.engine.connect() as connection:
            body: bytes | None = connection.scalar(_SELECT_FILE, resource._asdict())
        # Targets are not cached: one must disappear as soon as its skill becomes private.
        if body and resource.is_immutable and TARGETS not in resource.stored_path:
            self._add_to_cache(resource.stored_path, body)
        return body

    def find_archive(self, resource: ResourcePath) -> StoredArchive | None:
        with self._context.engine.connect() as connection:
            row = connection.execute(_SELECT_ARCHIVE, resource._asdict()).first()
        if row is None:
            return None
        size, release = row[0], ServedRelease(*row[1:])
        blobs, digest = self._context.blobs, resource.digest
        if size > _MAX_CACHED_FILE_BYTES:  # stream it, so that slow clients use bounded memory
            return StoredArchive(stream_archive(blobs, digest, size), size, release)
        body = self.get_cached_file(digest) or load_archive(blobs, digest)
        self._add_to_cache(digest, body)
        return StoredArchive(body, len(body), release)

    def _add_to_cache(self, key: str, body: bytes) -> None:
        if len(body) > _MAX_CACHED_FILE_BYTES:
            return
        unversioned_key = _VERSION.sub("", key)
        with self._lock:
            self._size += len(body) - len(self._cache.pop(unversioned_key, ("", b""))[1])
            self._cache[unversioned_key] = key, body
            while self._size > _MAX_CACHE_BYTES:
                _, (_, oldest) = self._cache.popitem(last=False)
                self._size -= len(oldest)
