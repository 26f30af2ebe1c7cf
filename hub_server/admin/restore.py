"""Restoring a backup. It is prepared in a staging directory, and the old data is preserved."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import delete, update
from sqlalchemy.exc import DBAPIError

from hub_core.errors import SkillwardError
from hub_server.admin import storage
from hub_server.admin.access_recovery import RESTORE_ACTION, AccessSnapshot, is_snapshot_complete
from hub_server.admin.backup import BackupManifest, read_backup_manifest
from hub_server.admin.recovery import RecoveryResult, apply_recovery_data
from hub_server.admin.recovery_sources import (
    RecoveryData,
    RegistryMismatchError,
    collect_from_data_directory,
    collect_from_database,
    collect_from_keys,
    collect_recovery_data,
)
from hub_server.context import RegistryContext, open_store
from hub_server.index.files import load_root_bytes
from hub_server.settings import ServerSettings
from hub_server.storage.blobs import DirectoryStore
from hub_server.storage.keys import IndexKeys
from hub_server.storage.queries import UNCONFIRMED_OPTION
from hub_server.storage.tables.accounts import DeviceRow, OidcAttemptRow, OptionRow, SessionRow
from hub_server.storage.tables.index import RegistryRow

_REPLACED_PREFIX = "replaced"
# Serials allocated after the backup may be unknown. Skip this many, plus one per second.
_SERIAL_GAP = 1_000_000


class RestoreResult(NamedTuple):
    manifest: BackupManifest
    recovered: RecoveryResult
    kept_in: Path | None
    is_closed: bool


def restore_backup(
    settings: ServerSettings, backup: Path, sources: Sequence[Path], *, all_public: bool
) -> RestoreResult:
    manifest = read_backup_manifest(backup)
    if backup.resolve() == settings.data.resolve():
        raise SkillwardError(f"`--data` is the backup `{backup}`", hint="pass another `--data`")
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    storage.require_database_unused(settings)
    with storage.open_temporary_copy(backup, settings.data) as stage:
        _load_backup(stage, backup, manifest)
        data = RecoveryData()
        replaced_access = _collect_from_replaced_data(data, settings, stage)
        with stage.write() as tx:
            # Any other source may predate the last change of access.
            is_closed = not any(is_snapshot_complete(access, tx) for access in replaced_access)
            if is_closed:
                tx.merge(OptionRow(name=UNCONFIRMED_OPTION, value=str(manifest.taken)))
            else:
                tx.execute(delete(OptionRow).filter_by(name=UNCONFIRMED_OPTION))
        for source in sources:
            collect_recovery_data(data, source, stage)
        recovered = apply_recovery_data(stage, data, RESTORE_ACTION, all_public=all_public)
        _remove_offline_root_key(stage, IndexKeys(settings.key_directory))
        storage.require_database_unused(settings)
        kept_in = _replace_data(stage, settings)
    return RestoreResult(manifest, recovered, kept_in, is_closed)


def _load_backup(stage: RegistryContext, backup: Path, manifest: BackupManifest) -> None:
    if storage.read_registry_id(stage) != manifest.registry:
        raise SkillwardError(
            f"`{backup}` does not contain the database of registry {manifest.registry}",
            hint="use another backup",
        )
    storage.copy_keys(ServerSettings(backup).key_directory, stage.keys.directory)
    with stage.write() as tx:
        if not stage.keys.get_current_key("online", load_root_bytes(tx)):
            raise SkillwardError(
                f"`{backup}` does not contain the current online key", hint="use another backup"
            )
        required, gap = (
            storage.list_required_archives(tx),
            _SERIAL_GAP + max(tx.now - manifest.taken, 0),
        )
        tx.execute(update(RegistryRow).values(next_serial=RegistryRow.next_serial + gap))
        tx.execute(delete(SessionRow))  # a session may have ended after the backup
        tx.execute(delete(DeviceRow))  # an approved code would yield a second token
        tx.execute(delete(OidcAttemptRow))
    backup_store = DirectoryStore(ServerSettings(backup).blob_directory)
    storage.copy_archives(required, backup_store.get, stage.blobs.put)


def _collect_from_replaced_data(
    data: RecoveryData, settings: ServerSettings, stage: RegistryContext
) -> list[AccessSnapshot]:
    """Read the current data and every `replaced-*` directory. Return the current data's access."""
    earlier_count = 0
    directories = sorted(settings.data.glob(f"{_REPLACED_PREFIX}-*"))
    for directory in directories if settings.database else [*directories, settings.data]:
        earlier_count = len(data.access)
        try:
            if ServerSettings(directory).database_file.is_file():
                with suppress(RegistryMismatchError):
                    collect_from_data_directory(data, directory, stage)
        except (SkillwardError, DBAPIError):
            data.warnings.append(
                f"the database in `{directory}` cannot be read, so its later recalls are unknown: "
                "run `skillward admin recover SOURCE` on a mirror or a client's home"
            )
    if settings.database:
        earlier_count = len(data.access)
        with storage.open_storage(settings) as replaced, suppress(RegistryMismatchError):
            collect_from_database(data, replaced, stage.id, "the replaced database")
    collect_from_keys(data, settings.key_directory)
    data.archives.append(open_store(settings).get)
    return data.access[earlier_count:]


def _remove_offline_root_key(stage: RegistryContext, replaced: IndexKeys) -> None:
    """Delete the backup's root key if it has since been taken offline or rotated."""
    with stage.read() as tx:
        root = load_root_bytes(tx)
    with suppress(SkillwardError):
        had_online_key = replaced.get_current_key("online", root) is not None
        if not stage.keys.get_current_key("root", root) or (
            had_online_key and not replaced.find_key("root")
        ):
            stage.keys.get_path("root").unlink(missing_ok=True)


def _replace_data(stage: RegistryContext, settings: ServerSettings) -> Path | None:
    replaced_directory, staged = (
        storage.create_unique_directory(settings.data, _REPLACED_PREFIX),
        stage.settings,
    )
    old_paths, new_paths = [settings.key_directory], [staged.key_directory]
    if settings.store:
        with stage.read() as tx:
            required = storage.list_required_archives(tx)
        store = open_store(settings)
        # The archives of replaced releases become orphans, which `remove-orphans` deletes.
        orphans = {blob.digest for blob in store} - required
        replaced_store = DirectoryStore(ServerSettings(replaced_directory).blob_directory)
        storage.copy_archives(orphans, store.get, replaced_store.put)
        storage.copy_archives(required, stage.blobs.get, store.put)
    else:
        old_paths, new_paths = (
            [*old_paths, settings.blob_directory],
            [*new_paths, staged.blob_directory],
        )
    if settings.database:
        with storage.open_storage(settings) as target, stage.read() as tx:
            if storage.read_registry_id(target):
                with (
                    storage.open_storage(ServerSettings(replaced_directory)) as copy,
                    target.read() as replaced,
                ):
                    storage.replace_rows(replaced, copy)
            storage.replace_rows(tx, target)
    else:
        old_paths, new_paths = (
            [*old_paths, *storage.list_database_files(settings)],
            [*new_paths, staged.database_file],
        )
    stage.engine.dispose()
    storage.move_paths_into(replaced_directory, old_paths)
    storage.move_paths_into(settings.data, new_paths)
    if any(replaced_directory.iterdir()):
        return replaced_directory
    replaced_directory.rmdir()
    return None
