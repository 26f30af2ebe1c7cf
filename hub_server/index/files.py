"""Signing TUF metadata, and storing and loading the index's files."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from securesystemslib.signer import SSlibKey
from sqlalchemy import bindparam, delete, insert, select, update
from tuf.api.metadata import Signed

from hub_core.trust.keys import SigningKey
from hub_core.trust.serialization import encode_json
from hub_server.context import Transaction
from hub_server.errors import UnavailableError
from hub_server.index.constants import METADATA
from hub_server.storage.tables.index import IndexFileRow, RegistryRow

S = TypeVar("S", bound=Signed)

_HAS_PATH = IndexFileRow.path == bindparam("file_path")
_SELECT = select(IndexFileRow.body).where(_HAS_PATH)
_INSERT = insert(IndexFileRow)
_DELETE = delete(IndexFileRow).where(_HAS_PATH)
_SUPERSEDE = update(IndexFileRow).where(_HAS_PATH).values(superseded=bindparam("now"))
_decode_shallow = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_ROOT_VERSION = select(RegistryRow.root_version)


@cache
def to_tuf_key(public_key: str) -> SSlibKey:
    return SSlibKey.from_crypto(Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key)))


def compute_expiry(tx: Transaction, ttl_seconds: int) -> datetime:
    return datetime.fromtimestamp(tx.now + ttl_seconds, UTC)


def sign_role(role: Signed, key: SigningKey, **entries: dict[str, Any]) -> bytes:
    # Without floats or control characters, sorted JSON is TUF's canonical form, and this encoder
    # is far faster than python-tuf's.
    payload = encode_json(role.to_dict() | entries)
    signature = {"keyid": to_tuf_key(key.public_key).keyid, "sig": key.sign(payload).hex()}
    return encode_json({"signatures": [signature], "signed": msgspec.Raw(payload)})


def load_role(tx: Transaction, path: str, role_type: type[S]) -> S:
    return role_type.from_dict(msgspec.json.decode(_load_signed_part(tx, path)))  # type: ignore[return-value]


def load_entries(tx: Transaction, path: str, field: str) -> dict[str, Any]:
    """Return the entries of a snapshot or bin as undecoded JSON, since an edit reads few."""
    return _decode_shallow(_decode_shallow(_load_signed_part(tx, path))[field])


def _load_signed_part(tx: Transaction, path: str) -> msgspec.Raw:
    return _decode_shallow(tx.connection().execute(_SELECT, {"file_path": path}).scalar_one())[
        "signed"
    ]


def store_files(tx: Transaction, files: Mapping[str, bytes]) -> None:
    delete_files(tx, files)
    rows = [{"path": path, "body": body} for path, body in files.items()]
    tx.connection().execute(_INSERT, rows)


def supersede_files(tx: Transaction, paths: Iterable[str]) -> None:
    if rows := [{"file_path": path, "now": tx.now} for path in paths]:
        tx.connection().execute(_SUPERSEDE, rows)


def delete_files(tx: Transaction, paths: Iterable[str]) -> None:
    if rows := [{"file_path": path} for path in paths]:
        tx.connection().execute(_DELETE, rows)


def get_online_key(tx: Transaction) -> SigningKey:
    """Return the key that the current root lists. Another process may have rotated it."""
    keys, version = tx.context.keys, tx.connection().execute(_ROOT_VERSION).scalar_one()
    if version not in keys.online_by_root:
        if not (key := keys.get_current_key("online", load_root_bytes(tx))):
            raise UnavailableError(
                f"the server does not have the online key of root version {version}",
                hint="the operator must copy the current `online.key` into `keys/`",
            )
        keys.online_by_root[version] = key
    return keys.online_by_root[version]


def load_root_bytes(tx: Transaction) -> bytes:
    path = get_root_path(tx.scalars(_ROOT_VERSION).one())
    return tx.scalars(select(IndexFileRow.body).filter_by(path=path)).one()


def get_root_path(version: int) -> str:
    return f"{METADATA}{version}.root.json"
