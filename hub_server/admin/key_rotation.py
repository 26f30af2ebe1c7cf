"""Taking the root key offline, renewing the root, and replacing keys."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select

from hub_core.errors import SkillwardError
from hub_core.trust.keys import SigningKey
from hub_server.accounts.authorization import OPERATOR_NAME
from hub_server.context import RegistryContext, Transaction
from hub_server.events.log import log_event
from hub_server.index.files import load_root_bytes
from hub_server.index.root import sign_next_root
from hub_server.index.writer import renew_index
from hub_server.storage.keys import KeyName, get_role_public_key, read_key, write_key
from hub_server.storage.tables.index import IndexRow


class RootVersion(NamedTuple):
    version: int
    expires: datetime


def take_root_offline(context: RegistryContext, target: Path) -> None:
    with context.write() as tx:
        context.keys.finalize_rotation(load_root_bytes(tx))
        if not (key := context.keys.get_current_key("root", load_root_bytes(tx))):
            raise SkillwardError(
                f"the root key is not in `{context.keys.directory}`",
                hint="it is already offline, or in another server's data directory",
            )
        _save_offline_key(context, target, key)
        context.keys.get_path("root").unlink()
        log_event(tx, OPERATOR_NAME, "root.offline", key.id)


def renew_root_metadata(context: RegistryContext, key_file: Path | None) -> RootVersion:
    with context.write() as tx:
        root = sign_next_root(tx, _load_root_key(tx, key_file))
        log_event(tx, OPERATOR_NAME, "root.renew", str(root.version))
    return RootVersion(root.version, root.expires)


def rotate_keys(
    context: RegistryContext,
    names: tuple[KeyName, ...],
    key_file: Path | None,
    new_key_file: Path | None,
) -> RootVersion:
    """Write the new keys to disk before the root that lists them commits, so none is lost."""
    if "root" in names and key_file and not new_key_file:
        raise SkillwardError(
            "the root key is offline, so the new root key requires an output file",
            hint="add `--new-root-key FILE`, or replace only the online key with `--only online`",
        )
    with context.write() as tx:
        context.keys.finalize_rotation(load_root_bytes(tx))
        signer, new_keys = (
            _load_root_key(tx, key_file),
            {name: SigningKey.generate() for name in names},
        )
        for name, key in new_keys.items():
            if name == "root" and new_key_file:
                _save_offline_key(context, new_key_file, key)
            else:
                write_key(context.keys.get_path(f"{name}.next"), key)
        root = sign_next_root(tx, signer, new_keys.get("root"), new_keys.get("online"))
        for scope in tx.scalars(select(IndexRow.scope)).all() if "online" in new_keys else ():
            renew_index(tx, scope, every_role=True)
        log_event(tx, OPERATOR_NAME, "root.rotate", str(root.version), keys=", ".join(names))
    with context.write() as tx:
        context.keys.finalize_rotation(load_root_bytes(tx))
        if not context.keys.get_current_key("root", load_root_bytes(tx)):
            context.keys.get_path("root").unlink(missing_ok=True)
    return RootVersion(root.version, root.expires)


def _load_root_key(tx: Transaction, file: Path | None) -> SigningKey:
    root = load_root_bytes(tx)
    key = read_key(file) if file else tx.context.keys.get_current_key("root", root)
    if key and key.public_key == get_role_public_key(root, "root"):
        return key
    raise SkillwardError(
        f"`{file or tx.context.keys.directory}` does not contain the registry's current root key",
        hint="pass the current root key with `--root-key FILE`",
    )


def _save_offline_key(context: RegistryContext, target: Path, key: SigningKey) -> None:
    if target.resolve().is_relative_to(context.settings.data.resolve()):
        raise SkillwardError(f"`{target}` is in the data directory", hint="choose another path")
    # Do not create a missing directory: it is probably a disk that is not mounted.
    if target.exists() or not target.parent.is_dir():
        raise SkillwardError(
            f"`{target}` already exists, or its parent directory does not",
            hint="pass the path of a new file in an existing directory",
        )
    write_key(target, key)
