"""Entry points for the `skillward admin` commands that act on a whole registry."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy.exc import SQLAlchemyError

from hub_core.errors import SkillwardError
from hub_server.admin import (
    access_recovery,
    backup,
    integrity,
    key_rotation,
    mirror,
    recovery,
    reindex,
    storage,
)
from hub_server.admin.restore import RestoreResult, restore_backup
from hub_server.context import RegistryContext
from hub_server.settings import ServerSettings
from hub_server.storage.errors import describe_cause

P = ParamSpec("P")
R = TypeVar("R")


@contextmanager
def _translate_database_errors() -> Iterator[None]:
    try:
        yield
    except SQLAlchemyError as error:
        raise SkillwardError(
            f"the database failed: {describe_cause(error)}",
            hint="check that it is running and has free space; if it is damaged, restore a backup",
        ) from error


def _bind_registry(
    operation: Callable[Concatenate[RegistryContext, P], R],
) -> Callable[Concatenate["RegistryAdministration", P], R]:
    """Turn `operation` into a method that opens the registry for the duration of the call."""

    def call_operation(self: "RegistryAdministration", /, *args: P.args, **kwargs: P.kwargs) -> R:
        with _translate_database_errors(), storage.open_existing_registry(self.settings) as context:
            return operation(context, *args, **kwargs)

    return call_operation


class RegistryAdministration:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings

    check_integrity = _bind_registry(integrity.check_integrity)
    confirm_restore = _bind_registry(access_recovery.confirm_restore)
    create_backup = _bind_registry(backup.create_backup)
    export_mirror = _bind_registry(mirror.export_mirror)
    rebuild_index = _bind_registry(reindex.repair_indexes)
    recover_data = _bind_registry(recovery.recover_from_sources)
    remove_orphans = _bind_registry(integrity.remove_orphans)
    renew_root = _bind_registry(key_rotation.renew_root_metadata)
    rotate_keys = _bind_registry(key_rotation.rotate_keys)
    take_root_offline = _bind_registry(key_rotation.take_root_offline)

    @_translate_database_errors()
    def restore_backup(
        self, path: Path, sources: Sequence[Path], all_public: bool
    ) -> RestoreResult:
        return restore_backup(self.settings, path, sources, all_public=all_public)

    @_translate_database_errors()
    def move_storage(self, database: str, store: str) -> storage.MoveResult:
        return storage.move_storage(self.settings, database, store)
