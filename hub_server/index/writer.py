"""Editing a TUF index. An edit signs one bin, the snapshot and the timestamp at any index size.

The stored files are the only state, and are read and replaced inside a write transaction.
"""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from tuf.api.metadata import (
    Delegations,
    MetaFile,
    Signed,
    Snapshot,
    SuccinctRoles,
    TargetFile,
    Targets,
    Timestamp,
)

from hub_core.trust.key_chain import KeyChain
from hub_core.trust.recalls import RecallList
from hub_core.trust.records import (
    PUBLIC_SCOPE,
    RECALLS_TARGET,
    SCOPE_FIELD,
    OwnerRecord,
    get_owner_target,
    get_scope_prefix,
)
from hub_core.trust.serialization import encode_json
from hub_server.context import Transaction
from hub_server.index import files
from hub_server.index.constants import (
    METADATA,
    ROLE_TTL_SECONDS,
    TARGETS,
    TIMESTAMP,
    TIMESTAMP_TTL_SECONDS,
)
from hub_server.index.files import get_online_key
from hub_server.storage.tables.index import IndexRow

_EDITS_KEY = "index edits"


@contextmanager
def defer_signing(tx: Transaction) -> Iterator[dict[str, "_IndexEdit"]]:
    """Sign each edited index once, when the outermost `defer_signing` block exits."""
    if _EDITS_KEY in tx.info:
        yield tx.info[_EDITS_KEY]
        return
    edits: dict[str, _IndexEdit] = tx.info.setdefault(_EDITS_KEY, {})
    try:
        yield edits
    finally:
        del tx.info[_EDITS_KEY]
    for edit in edits.values():
        if edit.changed_roles:
            edit.sign_changes()


def write_targets(
    tx: Transaction, scope: str, targets: Mapping[str, bytes | None], after: int = 0
) -> None:
    """Set targets, or remove those that map to None, in a version above `after`.

    The index of `scope` is created on first use.
    """
    with defer_signing(tx) as edits:
        if scope not in edits:
            edits[scope] = _IndexEdit(tx, scope)
        edit = edits[scope]
        edit.version = max(edit.version, after + 1)
        for path, body in targets.items():
            edit.set_target(path, body)


def renew_index(tx: Transaction, scope: str, *, every_role: bool) -> None:
    """Sign a new timestamp and, with `every_role`, all other roles except the root."""
    edit = _IndexEdit(tx, scope)
    if every_role:
        edit.mark_all_roles_changed()
    edit.sign_changes()


class _IndexEdit:
    def __init__(self, tx: Transaction, scope: str) -> None:
        self._tx = tx
        self._scope = scope
        self._prefix = get_scope_prefix(scope)
        self._key = get_online_key(tx)
        self._tuf_key = files.to_tuf_key(self._key.public_key)
        bit_length = 8 if scope == PUBLIC_SCOPE else 1 if "/" in scope else 4
        self._bins = SuccinctRoles([self._tuf_key.keyid], 1, bit_length, "bin")
        self._loaded_bins: dict[str, dict[str, Any]] = {}  # the entries of each loaded bin
        self._new_files: dict[str, bytes] = {}
        self._superseded: set[str] = set()
        self.changed_roles: set[str] = set()

        row = tx.get(IndexRow, scope)
        self._is_new = row is None
        self._row = row or IndexRow(scope=scope)
        if self._is_new:
            self._timestamp, self._snapshot = Timestamp(), {}
            self.mark_all_roles_changed()
            self.set_target(RECALLS_TARGET, encode_json(RecallList()))
        else:
            self._timestamp = files.load_role(tx, self._prefix + TIMESTAMP, Timestamp)
            self._snapshot = files.load_entries(tx, self._snapshot_path, "meta")
        # Versions follow the clock, so that a restored backup soon exceeds every lost version.
        self.version = max(self._timestamp.version + 1, int(tx.context.clock() * 1000))

    def set_target(self, path: str, body: bytes | None) -> None:
        name = self._bins.get_role_for_target(path)
        entries = self._load_bin(name)
        old = (
            TargetFile.from_dict(msgspec.json.decode(entries[path]), path)
            if path in entries
            else None
        )
        new = None if body is None else TargetFile(len(body), _compute_hashes(body), path)
        if old == new:
            return
        self.changed_roles.add(name)
        if old:
            self._superseded.add(self._get_target_path(old))
            self._new_files.pop(self._get_target_path(old), None)
            del entries[path]
        if new and body:
            entries[path] = _encode_entry(new)
            self._new_files[self._get_target_path(new)] = body
            self._superseded.discard(self._get_target_path(new))
        elif old:
            # Delete a removed target at once: its skill may have become private.
            files.delete_files(self._tx, [self._get_target_path(old)])

    def mark_all_roles_changed(self) -> None:
        self.changed_roles = {Targets.type, *self._bins.get_roles()}
        self._row.all_roles_signed_at = self._tx.now

    def sign_changes(self) -> None:
        for name in self.changed_roles:
            body = self._sign_targets_role(name)
            if not self._is_new:
                self._superseded.add(self._get_role_path(name))
            self._snapshot[f"{name}.json"] = _encode_entry(MetaFile(self.version))
            self._new_files[self._get_role_path(name)] = body
        if self.changed_roles:
            self._superseded.add(self._snapshot_path)
            body = self._sign_role(Snapshot(), ROLE_TTL_SECONDS, meta=self._snapshot)
            self._timestamp.snapshot_meta = MetaFile(self.version, len(body), _compute_hashes(body))
            self._new_files[self._snapshot_path] = body
        timestamp_body = self._sign_role(self._timestamp, TIMESTAMP_TTL_SECONDS)
        self._new_files[self._prefix + TIMESTAMP] = timestamp_body
        files.store_files(self._tx, self._new_files)
        files.supersede_files(self._tx, self._superseded)
        self._row.timestamp_signed_at = self._tx.now
        self._tx.add(self._row)

    def _load_bin(self, name: str) -> dict[str, Any]:
        if name not in self._loaded_bins:
            path = None if self._is_new else self._get_role_path(name)
            self._loaded_bins[name] = files.load_entries(self._tx, path, "targets") if path else {}
        return self._loaded_bins[name]

    def _sign_targets_role(self, name: str) -> bytes:
        if name != Targets.type:
            return self._sign_role(Targets(), ROLE_TTL_SECONDS, targets=self._load_bin(name))
        top = Targets(
            delegations=Delegations({self._tuf_key.keyid: self._tuf_key}, None, self._bins),
            unrecognized_fields={SCOPE_FIELD: self._scope},
        )
        return self._sign_role(top, ROLE_TTL_SECONDS)

    def _sign_role(self, role: Signed, ttl_seconds: int, **entries: dict[str, Any]) -> bytes:
        role.version = self.version
        role.expires = files.compute_expiry(self._tx, ttl_seconds)
        return files.sign_role(role, self._key, **entries)

    @property
    def _snapshot_path(self) -> str:
        return f"{self._prefix}{METADATA}{self._timestamp.snapshot_meta.version}.snapshot.json"

    def _get_role_path(self, name: str) -> str:
        version = msgspec.json.decode(self._snapshot[f"{name}.json"])["version"]
        return f"{self._prefix}{METADATA}{version}.{name}.json"

    def _get_target_path(self, target: TargetFile) -> str:
        return f"{self._prefix}{TARGETS}{target.get_prefixed_paths()[0]}"


def _encode_entry(entry: MetaFile | TargetFile) -> msgspec.Raw:
    return msgspec.Raw(encode_json(entry.to_dict()))


def _compute_hashes(body: bytes) -> dict[str, str]:
    return {"sha256": hashlib.sha256(body).hexdigest()}


def publish_chain(tx: Transaction, chain: KeyChain) -> None:
    record = OwnerRecord(owner=chain.owner, links=tuple(chain.links))
    write_targets(tx, PUBLIC_SCOPE, {get_owner_target(chain.owner): encode_json(record)})
