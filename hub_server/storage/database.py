"""Database engines, the ORM base class and schema migration."""

import sqlite3
from typing import Any, ClassVar

import msgspec
from sqlalchemy import (
    JSON,
    URL,
    Connection,
    Engine,
    Index,
    MetaData,
    TextClause,
    create_engine,
    event,
    inspect,
    text,
)
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import DeclarativeBase

from hub_core.errors import SkillwardError
from hub_server.errors import require_extra
from hub_server.migrations import MIGRATIONS, revisions
from hub_server.settings import ServerSettings

WRITE_LOCK_TIMEOUT_SECONDS = 60
_WRITE_LOCK_ID = 0x5357  # arbitrary, but the same on all servers
_BEGIN_WRITING = (
    # At a stricter level, a writer would read a snapshot from before it got the lock.
    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
    f"SET LOCAL lock_timeout = '{WRITE_LOCK_TIMEOUT_SECONDS}s';"
    # A server that hangs or disconnects while it holds the lock must not block the others.
    "SET LOCAL idle_in_transaction_session_timeout = '45s';"
    f"SELECT pg_advisory_xact_lock({_WRITE_LOCK_ID})"
)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {dict[str, str]: JSON, list[str]: JSON}


def create_partial_index(name: str, *columns: str, where: TextClause) -> Index:
    """A query uses the index only if it has the same `where`, with no bound parameters."""
    return Index(name, *columns, sqlite_where=where, postgresql_where=where)


def create_database_engine(settings: ServerSettings) -> Engine:
    json_options = {
        "json_serializer": lambda value: msgspec.json.encode(value).decode(),
        "json_deserializer": msgspec.json.decode,
    }
    if settings.database.strip():
        require_extra("postgres", "psycopg")
        from hub_server.storage.postgres import create_postgres_engine

        return create_postgres_engine(settings.database.strip(), **json_options)
    settings.database_file.touch(mode=0o600)  # the directory may be readable by other users
    url = URL.create("sqlite", database=str(settings.database_file))
    engine = create_engine(url, pool_size=8, max_overflow=64, **json_options)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def describe_database(engine: Engine) -> str:
    """Return the database's location, without its password or options."""
    url = engine.url
    if engine.dialect.name == "sqlite":
        return url.database or ""
    return str(URL.create("postgresql", url.username, None, url.host, url.port, url.database))


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `begin_transaction` issues BEGIN
    connection.executescript(
        f"PRAGMA busy_timeout = {WRITE_LOCK_TIMEOUT_SECONDS * 1000};"
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
        # Purged data must not remain in free pages.
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
    )


def begin_transaction(connection: Connection, *, write: bool) -> None:
    """Readers get a snapshot and never block. Writers are serialized across processes."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
    elif write:
        connection.exec_driver_sql(_BEGIN_WRITING)


def truncate_write_ahead_log(engine: Engine) -> None:
    """Empty SQLite's log, which would otherwise keep old copies of deleted rows."""
    if engine.dialect.name == "sqlite":
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def migrate_schema(engine: Engine) -> None:
    """Upgrade the schema. Alembic is slow to import, so it is loaded only when needed."""
    known_revisions = revisions()
    revision = _read_revision(engine)
    if revision == known_revisions[-1]:
        return
    if revision is not None and revision not in known_revisions:
        raise SkillwardError(
            f"the database has revision {revision}; the newest known is {known_revisions[-1]}",
            hint="upgrade skillward",
        )
    from alembic import command
    from alembic.config import Config

    with engine.begin() as connection:
        begin_transaction(connection, write=True)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def _read_revision(engine: Engine) -> str | None:
    try:
        with engine.connect() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()
    except DBAPIError as error:
        raise SkillwardError(
            f"the registry's database cannot be opened: {error.orig}",
            details={"database": describe_database(engine)},
            hint="check its permissions and the free disk space, or restore a backup"
            if engine.dialect.name == "sqlite"
            else "check the URL, and that the database is running and has been created",
        ) from error
