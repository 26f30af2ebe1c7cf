"""An open registry, and the transactions that every service takes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from sqlalchemy import Connection, select, text
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session

from hub_core.errors import SkillwardError
from hub_server.errors import require_extra
from hub_server.settings import ServerSettings
from hub_server.storage import database
from hub_server.storage.blobs import BlobStore, DirectoryStore
from hub_server.storage.keys import IndexKeys
from hub_server.storage.queries import SELECT_UNCONFIRMED_RESTORE
from hub_server.storage.tables.index import RegistryRow


class Transaction(Session):
    """A database transaction. The caller of a service decides where it ends."""

    def __init__(self, context: "RegistryContext", connection: Connection) -> None:
        super().__init__(connection, expire_on_commit=False)
        self.context = context
        self.now = int(context.clock())  # Unix seconds
        self.after_commit: list[Callable[[], None]] = []
        self.deferred_error: SkillwardError | None = None  # raised after the commit


class RegistryContext:
    def __init__(self, settings: ServerSettings, clock: Callable[[], float] = time.time) -> None:
        settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.settings = settings
        self.clock = clock
        self.blobs = open_store(settings)
        self.engine = database.create_database_engine(settings)
        self.keys = IndexKeys(settings.key_directory)
        # The database also serializes writers, but by sleeping and retrying.
        self._write_lock = threading.Lock()

    @cached_property
    def id(self) -> str:
        """The digest of the first root, which identifies this registry in signed statements."""
        with self.read() as tx:
            return tx.scalars(select(RegistryRow.id)).one()

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self.engine.connect() as connection, Transaction(self, connection) as tx:
            database.begin_transaction(connection, write=False)
            yield tx

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Commit unless the block raises. Writers are serialized, so do slow work outside it."""
        with self._acquire_write_lock(), self.engine.begin() as connection:
            database.begin_transaction(connection, write=True)
            with Transaction(self, connection) as tx:
                yield tx
                tx.flush()
        for callback in tx.after_commit:
            callback()
        if tx.deferred_error:
            raise tx.deferred_error

    @contextmanager
    def _acquire_write_lock(self) -> Iterator[None]:
        if not self._write_lock.acquire(timeout=database.WRITE_LOCK_TIMEOUT_SECONDS):
            raise PoolTimeout(f"no write lock after {database.WRITE_LOCK_TIMEOUT_SECONDS} s")
        try:
            yield
        finally:
            self._write_lock.release()


def open_store(settings: ServerSettings) -> BlobStore:
    location = settings.store.strip()
    if location.lower().startswith("s3://"):
        require_extra("s3", "botocore")
        from hub_server.storage.s3 import S3Store

        return S3Store(location)
    if "://" in location:
        raise SkillwardError(
            "the store is neither a directory nor an S3 URL",
            hint="use the form `s3://BUCKET/PREFIX?endpoint=https://s3.example.com`",
        )
    return DirectoryStore(
        Path(location).expanduser().absolute() if location else settings.blob_directory
    )


def is_restore_unconfirmed(tx: Transaction) -> bool:
    """Whether the registry is closed until `admin confirm-restore`."""
    return tx.scalar(text(SELECT_UNCONFIRMED_RESTORE)) is not None
