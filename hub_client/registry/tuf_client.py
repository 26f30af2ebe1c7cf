"""One TUF repository of a registry: the public index, or a private one."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path

from tuf.api.exceptions import (
    BadVersionNumberError,
    DownloadHTTPError,
    ExpiredMetadataError,
    LengthOrHashMismatchError,
    RepositoryError,
    UnsignedMetadataError,
)
from tuf.ngclient.fetcher import FetcherInterface
from tuf.ngclient.updater import Updater

from hub_client.http.concurrency import map_concurrently
from hub_client.http.transport import ResponseTooLargeError
from hub_client.registry.listed_targets import ListedTargetCache
from hub_client.state_files import lock_file
from hub_core.errors import SkillwardError, TrustError
from hub_core.filesystem import write_atomically
from hub_core.trust.records import SCOPE_FIELD

_METADATA_PREFIX = "index/metadata/"
_TARGETS_PREFIX = "index/targets/"
CONTACT_OPERATOR_HINT = "try again; if the error persists, tell the registry's operator"

_TIMESTAMP_PATH = f"{_METADATA_PREFIX}timestamp.json"
_MAX_TIMESTAMP_BYTES = 16 * 1024
_MAX_RECORD_BYTES = 64 * 1024 * 1024

# Takes a path and a size limit, and returns None for a missing file.
Download = Callable[[str, int], bytes | None]


class MissingIndexFileError(TrustError):
    """The server lacks a file that its signed index lists."""

    def __init__(self, registry_name: str, path: str) -> None:
        super().__init__(
            f"`{registry_name}` does not serve a file that its signed index lists",
            details={"file": path},
            hint=CONTACT_OPERATOR_HINT,
        )
        self.has_no_index = path == _TIMESTAMP_PATH


class _Fetcher(FetcherInterface):
    """Lets threads share an updater: each holds `lock`, and releases it only to download."""

    def __init__(self, download: Download) -> None:
        self.lock = threading.Lock()
        self.prefetches: dict[str, Future[bytes | None]] = {}
        self._download = download

    def download_bytes(self, url: str, max_length: int) -> bytes:
        self.lock.release()
        try:
            prefetch = self.prefetches.pop(url, None)
            data = prefetch.result() if prefetch else self._download(url, max_length)
        finally:
            self.lock.acquire()
        if data is None:
            raise DownloadHTTPError(url, 404)
        return data

    def _fetch(self, url: str) -> Iterator[bytes]:
        yield self.download_bytes(url, _MAX_RECORD_BYTES)


class ScopeIndex:
    """A verified view of one index, as of the creation of this object."""

    def __init__(
        self, registry_name: str, scope: str, directory: Path, first_root: bytes, download: Download
    ) -> None:
        self.scope = scope
        self._registry_name = registry_name
        self._directory = directory
        self._fetcher = _Fetcher(download)
        with self._lock_and_translate_errors(), self._fetcher.lock, ThreadPoolExecutor(1) as pool:
            # The timestamp is independent of the root update, so both share a round trip.
            self._fetcher.prefetches[_TIMESTAMP_PATH] = pool.submit(
                download, _TIMESTAMP_PATH, _MAX_TIMESTAMP_BYTES
            )
            (directory / "records").mkdir(exist_ok=True)
            self._updater = Updater(
                str(directory), _METADATA_PREFIX, fetcher=self._fetcher, bootstrap=first_root
            )
            with _restore_metadata_on_error(directory):
                self._updater.refresh()
                # The updater has just verified these files, and the directory is still locked.
                targets, snapshot = (
                    json.loads((directory / f"{role}.json").read_bytes())["signed"]
                    for role in ("targets", "snapshot")
                )
                self._check_scope(targets.get(SCOPE_FIELD))
        self._listed = ListedTargetCache(directory / "listed-targets", targets, snapshot)

    def read(self, targets: Sequence[str]) -> list[bytes | None]:
        """Return each target's verified bytes, or None if the index proves its absence."""
        with self._lock_and_translate_errors():
            contents = map_concurrently(self._read_target, targets)
            self._listed.add(compress(targets, contents))
            return contents

    def has_targets(self, targets: Sequence[str]) -> list[bool]:
        with self._lock_and_translate_errors():
            listed = set(self._listed.load())
            unknown = [target for target in targets if target not in listed]
            found = list(compress(unknown, map_concurrently(self._has_target, unknown)))
            self._listed.add(found)
        listed.update(found)
        return [target in listed for target in targets]

    def _has_target(self, target: str) -> bool:
        with self._fetcher.lock:
            return self._updater.get_targetinfo(target) is not None

    def _read_target(self, target: str) -> bytes | None:
        with self._fetcher.lock:
            info = self._updater.get_targetinfo(target)
            if info is None:
                return None
            directory, slash, name = target.rpartition("/")
            cache_path = self._directory / "records" / name.replace(".", f".{directory}.")
            with suppress(OSError, LengthOrHashMismatchError):
                info.verify_length_and_hashes(data := cache_path.read_bytes())
                return data
            path = f"{_TARGETS_PREFIX}{directory}{slash}{next(iter(info.hashes.values()))}.{name}"
            data = self._fetcher.download_bytes(path, min(info.length, _MAX_RECORD_BYTES))
            info.verify_length_and_hashes(data)
            cache_path.write_bytes(data)
            return data

    def _check_scope(self, signed_scope: object) -> None:
        if signed_scope != self.scope:
            raise TrustError(
                f"`{self._registry_name}` served an index with an unexpected scope",
                details={
                    "expected": self.scope or "public",
                    "signed": str(signed_scope or "public"),
                },
                hint=CONTACT_OPERATOR_HINT,
            )

    @contextmanager
    def _lock_and_translate_errors(self) -> Iterator[None]:
        try:
            with lock_file(self._directory / "lock"):
                yield
        except DownloadHTTPError as error:
            raise MissingIndexFileError(self._registry_name, str(error)) from error
        except (RepositoryError, ResponseTooLargeError) as error:
            raise _build_trust_error(self._registry_name, error) from error


@contextmanager
def _restore_metadata_on_error(directory: Path) -> Iterator[None]:
    """Another scope's metadata has valid signatures, and if cached would look like a rollback."""
    paths = [directory / f"{role}.json" for role in ("timestamp", "snapshot", "targets")]
    saved_contents = {path: path.read_bytes() for path in paths if path.exists()}
    try:
        yield
    except Exception:
        for path in paths:
            if path in saved_contents:
                write_atomically(path, saved_contents[path])
            else:
                path.unlink(missing_ok=True)
        raise


def _build_trust_error(registry_name: str, error: Exception) -> SkillwardError:
    details, hint = {"cause": str(error)}, CONTACT_OPERATOR_HINT
    if isinstance(error, BadVersionNumberError | UnsignedMetadataError):
        hint += f"; only if they restored a backup, run `skillward registry reset {registry_name}`"
    if isinstance(error, ExpiredMetadataError):
        problem = "has expired"
        details["local clock"] = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        hint = (
            "check this machine's clock; if it is right, tell the registry's or mirror's operator"
        )
    elif isinstance(error, BadVersionNumberError):
        problem = "is older than the cached version, or mixes files of different versions"
    elif isinstance(error, UnsignedMetadataError):
        problem = "is not signed by the registry's keys"
    elif isinstance(error, LengthOrHashMismatchError | ResponseTooLargeError):
        problem = "has a file whose length or hash does not match the signed metadata"
    else:
        problem = "is malformed"
    return TrustError(f"the index of `{registry_name}` {problem}", details=details, hint=hint)
