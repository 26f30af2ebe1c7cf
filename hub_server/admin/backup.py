"""Creating backups: a data directory with SQLite and plain archives, for every back end."""

from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_server.admin import storage
from hub_server.context import RegistryContext
from hub_server.index.files import load_root_bytes
from hub_server.settings import ServerSettings
from hub_server.storage.blobs import DirectoryStore

BACKUP_FORMAT = 1
_MANIFEST_FILE = "backup.json"
_MAX_ATTEMPTS = 5


class _FormatHeader(Struct, frozen=True, kw_only=True):
    format: int = BACKUP_FORMAT


class BackupManifest(_FormatHeader, frozen=True, kw_only=True):
    registry: str
    taken: int  # Unix seconds
    archives: int
    missing: list[str]  # digests of the archives that are missing or damaged in the store
    has_root_key: bool


def create_backup(context: RegistryContext, target: Path) -> BackupManifest:
    """Write the backup to a temporary directory, and rename it to `target` when complete."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise SkillwardError(f"`{target}` is not empty", hint="pass a new directory")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as temporary_path:
        staging = Path(temporary_path, "backup")
        manifest = _take_snapshot(context, ServerSettings(staging))
        write_atomically(
            staging / _MANIFEST_FILE,
            msgspec.json.format(msgspec.json.encode(manifest)) + b"\n",
            private=True,
        )
        if target.exists():
            target.rmdir()
        staging.rename(target)
    return manifest


def read_backup_manifest(backup: Path) -> BackupManifest:
    try:
        text = (backup / _MANIFEST_FILE).read_text("utf-8-sig")
        if msgspec.json.decode(text, type=_FormatHeader).format > BACKUP_FORMAT:
            raise SkillwardError(
                f"`{backup}` has a newer format than the supported format {BACKUP_FORMAT}",
                hint="upgrade skillward",
            )
        return msgspec.json.decode(text, type=BackupManifest)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SkillwardError(
            f"`{backup}` is not a backup: it has no readable `{_MANIFEST_FILE}`",
            hint="pass a directory that `skillward admin backup` created",
        ) from error


def _copy_data(context: RegistryContext, destination: ServerSettings) -> tuple[int, set[str]]:
    """Copy a database snapshot and its archives. Return their count and the missing digests."""
    for file in storage.list_database_files(destination):
        file.unlink()
    with storage.open_storage(destination) as target, context.read() as tx:
        storage.replace_rows(tx, target)
        required = storage.list_required_archives(tx)
    store = DirectoryStore(destination.blob_directory)
    copied = {blob.digest for blob in store}
    for digest in copied - required:
        store.delete(digest)
    return len(required), storage.copy_archives(required - copied, context.blobs.get, store.put)


def _take_snapshot(context: RegistryContext, staging: ServerSettings) -> BackupManifest:
    """Copy the data and keys. Retry if a concurrent purge or rotation invalidates the copy."""
    for _ in range(_MAX_ATTEMPTS):
        with context.read() as tx:
            taken, root = tx.now, load_root_bytes(tx)
        archives, missing = _copy_data(context, staging)
        storage.copy_keys(context.keys.directory, staging.key_directory)
        with context.read() as tx:
            if load_root_bytes(tx) != root or missing - storage.list_required_archives(tx):
                continue
        if not context.keys.get_current_key("online", root):
            raise SkillwardError(
                f"`{context.keys.directory}` does not contain the registry's current online key",
                hint="pass the directory of a server that can publish as `--data`",
            )
        return BackupManifest(
            registry=context.id,
            taken=taken,
            archives=archives - len(missing),
            missing=sorted(missing),
            has_root_key=context.keys.get_current_key("root", root) is not None,
        )
    raise SkillwardError(
        f"concurrent purges or key rotations invalidated {_MAX_ATTEMPTS} backup attempts",
        hint="run the command again when they have finished",
    )
