"""The root role, which lists the keys of every index. Only this module signs with its key."""

import secrets

import msgspec
from sqlalchemy import select
from tuf.api.metadata import Metadata, Root

from hub_core.skill.manifest import compute_digest
from hub_core.trust.keys import SigningKey
from hub_core.trust.records import PUBLIC_SCOPE
from hub_core.trust.serialization import encode_json
from hub_server.context import Transaction
from hub_server.index.constants import ROOT_TTL_SECONDS
from hub_server.index.files import (
    compute_expiry,
    get_root_path,
    load_root_bytes,
    sign_role,
    store_files,
    to_tuf_key,
)
from hub_server.index.writer import write_targets
from hub_server.storage.keys import get_role_public_key
from hub_server.storage.tables.index import RegistryRow


def initialize_registry(tx: Transaction) -> None:
    """Create the keys, the first root and an empty public index, unless they exist."""
    if tx.scalar(select(RegistryRow.id)):
        return
    keys = tx.context.keys
    root_key, online_key = keys.get_or_create_key("root"), keys.get_or_create_key("online")
    body = sign_role(_build_root(tx, 1, root_key.public_key, online_key.public_key), root_key)
    store_files(tx, {get_root_path(1): body})
    tx.add(RegistryRow(id=compute_digest(body), visitor_salt=secrets.token_bytes(32)))
    tx.flush()
    write_targets(tx, PUBLIC_SCOPE, {})


def load_current_root(tx: Transaction) -> Root:
    return Metadata[Root].from_bytes(load_root_bytes(tx)).signed


def renew_root(tx: Transaction) -> None:
    """Sign the next root after half of the current one's TTL, if the root key is online."""
    is_due = load_current_root(tx).expires <= compute_expiry(tx, ROOT_TTL_SECONDS // 2)
    if is_due and (key := tx.context.keys.get_current_key("root", load_root_bytes(tx))):
        sign_next_root(tx, key)


def sign_next_root(
    tx: Transaction,
    key: SigningKey,
    new_root: SigningKey | None = None,
    online: SigningKey | None = None,
) -> Root:
    """With a new `online` key, the caller must re-sign every index in the same transaction."""
    online_public = (
        online.public_key if online else get_role_public_key(load_root_bytes(tx), "online")
    )
    version = load_current_root(tx).version + 1
    root = _build_root(tx, version, (new_root or key).public_key, online_public)
    # Clients accept a new root key only if both it and the old one sign.
    signed = [msgspec.json.decode(sign_role(root, signer)) for signer in (key, new_root) if signer]
    signatures = [signature for metadata in signed for signature in metadata["signatures"]]
    store_root(tx, root.version, encode_json(signed[0] | {"signatures": signatures}))
    return root


def store_root(tx: Transaction, version: int, body: bytes) -> None:
    store_files(tx, {get_root_path(version): body})
    tx.scalars(select(RegistryRow)).one().root_version = version
    tx.flush()


def _build_root(tx: Transaction, version: int, root_key: str, online_key: str) -> Root:
    root = Root(version, expires=compute_expiry(tx, ROOT_TTL_SECONDS), consistent_snapshot=True)
    for role in root.roles:
        root.add_key(to_tuf_key(root_key if role == Root.type else online_key), role)
    return root
