"""Opening a registry: schema migration, first-time initialization and the starter skills."""

import time
from collections.abc import Callable

from sqlalchemy import select

from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_server.catalog.starter_fingerprint import compute_starter_fingerprint
from hub_server.context import RegistryContext
from hub_server.settings import ServerSettings
from hub_server.storage.database import describe_database, migrate_schema
from hub_server.storage.tables.catalog import SERVED, ReleaseRow
from hub_server.storage.tables.index import RegistryRow


def open_registry(
    settings: ServerSettings, clock: Callable[[], float] = time.time
) -> RegistryContext:
    """Open a data directory. A new one gets its tables, its keys and an empty index."""
    # Without this check, a forgotten `--database` would create a second, empty registry.
    # The file is read before the database, because initialization writes it last.
    id_file = settings.id_file
    expected_id = id_file.read_text("utf-8-sig").strip() if id_file.exists() else ""
    context = RegistryContext(settings, clock)
    migrate_schema(context.engine)
    with context.read() as tx:
        actual_id = tx.scalar(select(RegistryRow.id))
    if expected_id and actual_id != expected_id:
        raise SkillwardError(
            f"the keys in `{settings.key_directory}` belong to a registry that is not in this"
            " database",
            details={"database": describe_database(context.engine)},
            hint="pass that registry's database as `--database`, or use another `--data`",
        )
    if actual_id is None:
        from hub_server.index.root import initialize_registry  # imports python-tuf

        with context.write() as tx:
            initialize_registry(tx)
        write_atomically(id_file, f"{context.id}\n".encode(), private=True)
    return context


def open_seeded_registry(settings: ServerSettings) -> RegistryContext:
    """Open a registry, check its store, and publish the starter skills that have changed."""
    context = open_registry(settings)
    served = select(ReleaseRow.digest).where(ReleaseRow.state.in_(SERVED))
    with context.read() as tx:
        seeded_fingerprint = tx.scalar(select(RegistryRow.starter_fingerprint))
        newest_digests = tx.scalars(served.order_by(ReleaseRow.id.desc()).limit(100)).all()
    try:
        # A server with the wrong `--store` would write archives that no other server can read.
        if newest_digests and not any(map(context.blobs.has, newest_digests)):
            raise SkillwardError(
                f"this registry's archives are not in `{context.blobs}`",
                hint="pass their location as `--store`, or restore them from a backup",
            )
        if (fingerprint := compute_starter_fingerprint()) != seeded_fingerprint:
            from hub_server.catalog.starter import seed_starter  # imports the scanner

            seed_starter(context, fingerprint)
    except OSError as error:
        raise SkillwardError(
            f"the registry's store cannot be used: {error}",
            hint="check that it exists, has free space, and is readable and writable by this user",
        ) from error
    return context
