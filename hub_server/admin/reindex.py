"""Rebuilding the TUF indexes from the catalog, and verifying stored ones as a client would."""

from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import msgspec
from sqlalchemy import delete, select, update
from sqlalchemy.orm import selectinload
from tuf.api.exceptions import RepositoryError
from tuf.api.metadata import Metadata, Root, Signed, Snapshot, TargetFile, Targets, Timestamp

from hub_core.errors import TrustError
from hub_core.trust.envelope import Envelope
from hub_core.trust.records import (
    PUBLIC_SCOPE,
    RECALLS_TARGET,
    SCOPE_FIELD,
    OwnerRecord,
    get_owner_target,
    get_scope_prefix,
    get_skill_target,
)
from hub_core.trust.serialization import decode_json, encode_json
from hub_server.accounts.authorization import OPERATOR_NAME
from hub_server.catalog.index_records import build_recall_list, build_skill_record, list_scopes
from hub_server.context import RegistryContext, Transaction
from hub_server.events.log import log_event
from hub_server.index.constants import METADATA, TARGETS, TIMESTAMP
from hub_server.index.root import load_current_root, renew_root
from hub_server.index.writer import write_targets
from hub_server.storage.tables.accounts import LinkRow
from hub_server.storage.tables.catalog import SkillRow
from hub_server.storage.tables.index import IndexFileRow, IndexRow

S = TypeVar("S", bound=Signed)

_HINT = "run `skillward admin rebuild-index`"


def compute_expected_targets(tx: Transaction) -> dict[str, dict[str, bytes]]:
    """Return the expected content of each target, by scope and then by path."""
    indexes: dict[str, dict[str, bytes]] = defaultdict(dict)
    skills = select(SkillRow).where(SkillRow.indexed).options(selectinload(SkillRow.releases))
    for skill in tx.scalars(skills.execution_options(yield_per=500)):
        body = encode_json(build_skill_record(skill))
        for scope in list_scopes(skill):
            indexes[scope][get_skill_target(skill.ref)] = body
    for owner, links in load_stored_links(tx).items():
        record = OwnerRecord(owner=owner, links=tuple(links))
        indexes[PUBLIC_SCOPE][get_owner_target(owner)] = encode_json(record)
    for scope in {PUBLIC_SCOPE, *indexes, *tx.scalars(select(IndexRow.scope))}:
        indexes[scope][RECALLS_TARGET] = encode_json(build_recall_list(tx, scope))
    return indexes


def load_stored_links(tx: Transaction) -> dict[str, list[Envelope]]:
    chains = defaultdict(list)
    links = select(LinkRow.owner, LinkRow.envelope).order_by(LinkRow.position)
    for owner, link in tx.execute(links):
        chains[owner].append(decode_json(link, Envelope))
    return chains


def repair_indexes(context: RegistryContext) -> int:
    with context.write() as tx:
        renew_root(tx)
        log_event(tx, OPERATOR_NAME, "registry.rebuild", context.id)
        return rebuild_indexes(tx)


def rebuild_indexes(tx: Transaction, after: int = 0) -> int:
    """Rewrite every index with a version above `after`, and return the number of indexes."""
    indexes, after = compute_expected_targets(tx), max(after, get_highest_version(tx))
    tx.execute(delete(IndexRow))
    tx.execute(delete(IndexFileRow).where(IndexFileRow.path.contains(TARGETS)))
    is_replaced = IndexFileRow.superseded.is_(None) & ~IndexFileRow.path.endswith(".root.json")
    tx.execute(update(IndexFileRow).where(is_replaced).values(superseded=tx.now))
    for scope, targets in indexes.items():
        write_targets(tx, scope, targets, after=after)
    return len(indexes)


def get_highest_version(tx: Transaction) -> int:
    timestamps = select(IndexFileRow.body).where(IndexFileRow.path.endswith(TIMESTAMP))
    return max(map(parse_metadata_version, tx.scalars(timestamps)), default=0)


def parse_metadata_version(metadata: bytes) -> int:
    """Return 0 if `metadata` is malformed."""
    with suppress(ValueError, KeyError, TypeError, msgspec.DecodeError):
        return int(msgspec.json.decode(metadata)["signed"]["version"])
    return 0


class StoredIndex(NamedTuple):
    top: Targets
    bins: dict[str, Targets]
    targets: dict[str, bytes]


def read_index(tx: Transaction, scope: str) -> StoredIndex:
    """Verify signatures and hashes. The caller checks expiry."""
    reader = _IndexFileReader(tx, get_scope_prefix(scope))
    root = load_current_root(tx)
    timestamp = reader.read_role(TIMESTAMP, Timestamp, root, Timestamp.type)
    path = f"{METADATA}{timestamp.snapshot_meta.version}.snapshot.json"
    snapshot = reader.read_role(path, Snapshot, root, Snapshot.type)
    paths = {
        file.removesuffix(".json"): f"{METADATA}{meta.version}.{file}"
        for file, meta in snapshot.meta.items()
    }
    top = reader.read_role(paths.pop(Targets.type), Targets, root, Targets.type)
    if top.unrecognized_fields.get(SCOPE_FIELD) != scope:
        raise TrustError(f"the signed scope is not `{scope or 'public'}`", hint=_HINT)
    bins = {name: reader.read_role(path, Targets, top, name) for name, path in paths.items()}
    targets = (target for role in bins.values() for target in role.targets.values())
    return StoredIndex(top, bins, {target.path: reader.read_target(target) for target in targets})


def get_target_path(target: TargetFile) -> str:
    return TARGETS + target.get_prefixed_paths()[0]


class _IndexFileReader:
    def __init__(self, tx: Transaction, prefix: str) -> None:
        self._prefix = prefix
        current = select(IndexFileRow.path, IndexFileRow.body).filter_by(superseded=None)
        is_in_scope = IndexFileRow.path.startswith(f"{prefix}index/")
        self._files = dict(tx.execute(current.where(is_in_scope)).all())

    def read_role(self, path: str, role_type: type[S], delegator: Root | Targets, name: str) -> S:
        try:
            metadata: Metadata[Any] = Metadata.from_bytes(self._get_file(path))
            delegator.verify_delegate(name, metadata.signed_bytes, metadata.signatures)
        except (RepositoryError, ValueError) as error:
            raise TrustError(
                f"`{path}` is corrupt or has an invalid signature", hint=_HINT
            ) from error
        if not isinstance(metadata.signed, role_type):
            raise TrustError(f"`{path}` is not a {role_type.type} role", hint=_HINT)
        return metadata.signed

    def read_target(self, target: TargetFile) -> bytes:
        try:
            target.verify_length_and_hashes(body := self._get_file(get_target_path(target)))
        except RepositoryError as error:
            raise TrustError(
                f"`{target.path}` does not match its signed hash", hint=_HINT
            ) from error
        return body

    def _get_file(self, path: str) -> bytes:
        if (body := self._files.get(self._prefix + path)) is None:
            raise TrustError(f"`{path}` is missing from the index", hint=_HINT)
        return body
