"""The embedded registry: the server application, called in process.

Importing the application takes longer than an install. While no maintenance is due, a fast path
serves installs and unfiltered searches from SQLite, with the queries that the application uses.
"""

import gc
import json
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from hub_server.catalog.starter_fingerprint import compute_starter_fingerprint
from hub_server.index.constants import compute_renewal_cutoffs
from hub_server.index.paths import ResourcePath
from hub_server.migrations import revisions
from hub_server.settings import ServerSettings
from hub_server.storage import queries
from hub_server.storage.blobs import DirectoryStore

if TYPE_CHECKING:
    from hub_server.in_process import InProcessApplication


class EmbeddedResponse(NamedTuple):
    status: int
    headers: dict[str, str]  # names are lower case
    body: bytes


class EmbeddedRegistry:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._application: InProcessApplication | None = None

    def send_request(
        self, method: str, target: str, headers: Mapping[str, str], body: bytes
    ) -> EmbeddedResponse:
        with self._lock:
            if self._application is None:
                if method == "GET" and (response := self._try_fast_path(target)):
                    return response
                with suspend_gc():
                    from hub_server.in_process import InProcessApplication

                self._application = InProcessApplication(self._settings)
        return EmbeddedResponse(*self._application.send_request(method, target, headers, body))

    def _try_fast_path(self, target: str) -> EmbeddedResponse | None:
        """Return None if the request needs the application."""
        database, resource = self._seeded_database, ResourcePath.parse(target)
        if database is None or database.execute(queries.SELECT_UNCONFIRMED_RESTORE).fetchall():
            return None
        path, _, query_string = target.partition("?")
        if path == "/v1/search":
            with suspend_gc():
                from hub_server.search.selection import search_as_operator

            body = search_as_operator(database.execute, query_string)
            return _build_response(body) if body else None
        if target == "/v1/registry":
            [(registry_id,)] = database.execute("SELECT id FROM registry")
            return _build_response(json.dumps({"id": registry_id, "private": False}).encode())
        if resource is None or resource.owner:
            return None
        if resource.digest:
            rows = database.execute(queries.SELECT_SERVED_ARCHIVE, resource._asdict()).fetchall()
            store = DirectoryStore(self._settings.blob_directory)
            return _build_response(store.get(resource.digest) if rows else None)
        cutoffs = compute_renewal_cutoffs(int(time.time()))
        if database.execute(queries.SELECT_DUE_INDEXES, cutoffs).fetchall():
            return None
        rows = database.execute(queries.SELECT_INDEX_FILE, resource._asdict()).fetchall()
        return _build_response(rows[0][0] if rows else None)

    @cached_property
    def _seeded_database(self) -> sqlite3.Connection | None:
        if database := self._open_database_if_seeded():
            return database
        with suspend_gc():
            import hub_server.catalog.starter  # noqa: F401
            from hub_server.bootstrap import open_seeded_registry

        open_seeded_registry(self._settings).engine.dispose()
        return self._open_database_if_seeded()

    def _open_database_if_seeded(self) -> sqlite3.Connection | None:
        if not self._settings.database_file.is_file():
            return None
        database = sqlite3.connect(self._settings.database_file, check_same_thread=False)
        # Seeding completes a partly initialized directory, or reports why it cannot.
        with suppress(sqlite3.DatabaseError):
            query = "SELECT version_num, starter_stamp FROM alembic_version, registry"
            if database.execute(query).fetchall() == [
                (revisions()[-1], compute_starter_fingerprint())
            ]:
                return database
        database.close()
        return None


def _build_response(body: bytes | None) -> EmbeddedResponse:
    if body:
        return EmbeddedResponse(200, {}, body)
    problem = {"kind": "not-found", "message": "there is no such file"}
    return EmbeddedResponse(404, {}, json.dumps({"error": problem}).encode())


@contextmanager
def suspend_gc() -> Iterator[None]:
    """Speed up imports: their objects live as long as the process, so never collect them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
