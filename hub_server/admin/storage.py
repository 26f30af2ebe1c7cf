"""Opening, copying and moving a registry's database, archives and keys."""

import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from shutil import copyfile
from typing import NamedTuple

from sqlalchemy import Connection, MetaData, Table, func, select, text

from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_server.catalog.streaming import is_archive_intact
from hub_server.context import RegistryContext, Transaction
from hub_server.settings import ServerSettings
from hub_server.storage.database import describe_database, migrate_schema
from hub_server.storage.tables.catalog import ReleaseRow
from hub_server.storage.tables.index import RegistryRow

_LOCK_TIMEOUT_SECONDS = 2
_ROW_BATCH_SIZE = 500
_COPY_THREAD_COUNT = 8
_OTHER_CONNECTIONS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
    " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
)


@contextmanager
def open_storage(settings: ServerSettings) -> Iterator[RegistryContext]:
    """Migrate the schema but, unlike `open_registry`, do not initialize a new registry."""
    context = RegistryContext(settings)
    try:
        migrate_schema(context.engine)
        yield context
    finally:
        context.engine.dispose()


@contextmanager
def open_existing_registry(settings: ServerSettings) -> Iterator[RegistryContext]:
    if settings.database or settings.database_file.is_file():
        with open_storage(settings) as context:
            if read_registry_id(context):
                yield context
                return
    raise SkillwardError(
        f"there is no registry in {'the database' if settings.database else f'`{settings.data}`'}",
        hint="pass the same `--data`, `--database` and `--store` as to `skillward serve`",
    )


def read_registry_id(context: RegistryContext) -> str | None:
    with context.read() as tx:
        return tx.scalar(select(RegistryRow.id))


@contextmanager
def open_temporary_copy(directory: Path, parent_directory: Path) -> Iterator[RegistryContext]:
    """Open a copy of the database in `directory`, since opening the original could modify it."""
    with tempfile.TemporaryDirectory(prefix=".scratch-", dir=parent_directory) as temporary_path:
        for file in list_database_files(ServerSettings(directory)):
            copyfile(file, Path(temporary_path, file.name))
            Path(temporary_path, file.name).chmod(0o600)
        with open_storage(ServerSettings(Path(temporary_path))) as context:
            yield context


def list_database_files(settings: ServerSettings) -> list[Path]:
    files = (Path(f"{settings.database_file}{suffix}") for suffix in ("", "-wal", "-shm"))
    return [file for file in files if file.exists()]


def require_database_unused(settings: ServerSettings) -> None:
    """Raise if a server has the database open. Call this before opening the registry."""
    if _has_connections(settings):
        raise SkillwardError(
            "the registry's database is in use",
            hint="stop every `skillward serve` on it, then run this again",
        )


def _has_connections(settings: ServerSettings) -> bool:
    if settings.database:
        with open_storage(settings) as context, context.engine.connect() as connection:
            for _ in range(_LOCK_TIMEOUT_SECONDS * 10):  # a closed connection is listed briefly
                if not connection.scalar(_OTHER_CONNECTIONS):
                    return False
                connection.rollback()  # pg_stat_activity is a per-transaction snapshot
                time.sleep(0.1)
        return True
    if not settings.database_file.is_file():
        return False
    with closing(sqlite3.connect(settings.database_file, timeout=_LOCK_TIMEOUT_SECONDS)) as sqlite:
        try:
            sqlite.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def replace_rows(source: Transaction, target: RegistryContext) -> None:
    """Copy all rows in one transaction. `target` is empty, or its rows were already saved."""
    reader, source_tables = source.connection(), _reflect_tables(source.connection())
    with target.write() as tx:
        writer, tables = tx.connection(), _reflect_tables(tx.connection())
        is_postgres = writer.dialect.name == "postgresql"
        if is_postgres:
            writer.exec_driver_sql(f"TRUNCATE {', '.join(tables)}")
        for name, table in tables.items():
            query = select(source_tables[name]).execution_options(yield_per=_ROW_BATCH_SIZE)
            for rows in reader.execute(query).mappings().partitions():
                writer.execute(table.insert(), [dict(row) for row in rows])
            if is_postgres and (column := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(name, column.name)
                next_id = func.coalesce(func.max(column), 0) + 1
                writer.execute(select(func.setval(sequence, next_id, False)))


def _reflect_tables(connection: Connection) -> dict[str, Table]:
    """Reflect the schema, so that no table is omitted. The order satisfies foreign keys."""
    schema = MetaData()
    schema.reflect(connection)
    return {table.name: table for table in schema.sorted_tables if table.name != "alembic_version"}


def list_required_archives(tx: Transaction) -> set[str]:
    return set(tx.scalars(select(ReleaseRow.digest).where(ReleaseRow.state != "purged")))


def copy_archives(
    digests: Iterable[str], get: Callable[[str], bytes | None], put: Callable[[str, bytes], None]
) -> set[str]:
    """Copy the intact archives, and return the digests of the missing or damaged ones."""

    def copy_archive(digest: str) -> str | None:
        if (archive := get(digest)) is None or not is_archive_intact(archive, digest):
            return digest
        put(digest, archive)
        return None

    with ThreadPoolExecutor(_COPY_THREAD_COUNT) as pool:
        return set(filter(None, pool.map(copy_archive, digests)))


def copy_keys(source: Path, target: Path) -> None:
    target.mkdir(mode=0o700, exist_ok=True)
    for file in filter(Path.is_file, source.glob("*")):
        write_atomically(target / file.name, file.read_bytes(), private=True)


def create_unique_directory(data: Path, purpose: str) -> Path:
    timestamp = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    return Path(tempfile.mkdtemp(prefix=f"{purpose}-{timestamp}-", dir=data))


def move_paths_into(directory: Path, paths: Iterable[Path]) -> None:
    for path in filter(Path.exists, paths):
        path.rename(directory / path.name)


class MoveResult(NamedTuple):
    database: str
    store: str
    missing: list[str]
    kept_in: Path | None


def move_storage(settings: ServerSettings, database: str, store: str) -> MoveResult:
    """Commit the rows last, so that a failed move can be repeated."""
    new_settings = settings._replace(
        database=database or settings.database, store=store or settings.store
    )
    require_database_unused(settings)
    with (
        open_existing_registry(settings) as source,
        open_storage(new_settings) as target,
        source.read() as tx,
    ):
        if database and read_registry_id(target):
            raise SkillwardError(
                f"{describe_database(target.engine)} already contains a registry",
                hint="create an empty database, and move to that",
            )
        moves_store = str(target.blobs) != str(source.blobs)
        digests = list_required_archives(tx) if moves_store else set()
        missing = copy_archives(digests, source.blobs.get, target.blobs.put)
        if database:
            replace_rows(tx, target)
    # Move the old files, or a server started without the new options would serve stale data.
    old_paths = list_database_files(settings) if database and not settings.database else []
    old_paths += [settings.blob_directory] if moves_store and not settings.store else []
    if kept_in := create_unique_directory(settings.data, "moved") if old_paths else None:
        move_paths_into(kept_in, old_paths)
    return MoveResult(describe_database(target.engine), str(target.blobs), sorted(missing), kept_in)
