"""Checking the database against its indexes, its keys and the archive store."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from sqlalchemy import select

from hub_core.errors import TrustError
from hub_core.formatting import format_count
from hub_core.trust.recalls import Recall, RecallList
from hub_core.trust.records import PUBLIC_SCOPE, RECALLS_TARGET, decode_record
from hub_server.admin.reindex import compute_expected_targets, read_index
from hub_server.admin.storage import copy_archives, list_required_archives
from hub_server.context import RegistryContext, Transaction
from hub_server.index.constants import HOUR
from hub_server.index.files import load_root_bytes
from hub_server.index.renewal import get_expiry_times, list_expiry_warnings
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow

_MIN_ORPHAN_AGE_SECONDS = HOUR  # a publish stores its archive before it commits its release


class IntegrityFault(Struct, frozen=True):
    kind: Literal["database", "key", "signature", "index", "archive"]
    subject: str
    problem: str


class IntegrityReport(Struct, frozen=True, kw_only=True):
    archives: int
    faults: list[IntegrityFault]
    orphans: list[str]  # digests of the archives that no release references
    expires: dict[str, int]
    warnings: list[str]


def check_integrity(context: RegistryContext, *, quick: bool) -> IntegrityReport:
    damaged, orphans = find_damaged_archives(context, quick=quick), _find_orphans(context)
    with context.read() as tx:
        faults = [*_check_database(tx), *_check_signatures(tx), *_check_indexes(tx)]
        for digest, problem in damaged.items():
            faults += _list_archive_faults(tx, digest, problem)
        return IntegrityReport(
            archives=len(list_required_archives(tx)),
            faults=faults,
            orphans=orphans,
            expires=get_expiry_times(tx),
            warnings=list_expiry_warnings(tx),
        )


def find_damaged_archives(context: RegistryContext, *, quick: bool = False) -> dict[str, str]:
    """Map digests to "missing" or "damaged". With `quick`, only list the store."""
    with context.read() as tx:
        required = list_required_archives(tx)
    stored = required & {blob.digest for blob in context.blobs}
    damaged = () if quick else copy_archives(stored, context.blobs.get, lambda *_: None)
    missing = sorted(required - stored)
    return dict.fromkeys(missing, "missing") | dict.fromkeys(sorted(damaged), "damaged")


def remove_orphans(context: RegistryContext) -> int:
    orphans = set(_find_orphans(context))
    with context.write() as tx:  # a publish checks for its archive under the same lock
        orphans -= list_required_archives(tx)
        for digest in orphans:
            context.blobs.delete(digest)
    return len(orphans)


def _find_orphans(context: RegistryContext) -> list[str]:
    old = {
        blob.digest
        for blob in context.blobs
        if blob.stored < context.clock() - _MIN_ORPHAN_AGE_SECONDS
    }
    with context.read() as tx:
        return sorted(old - list_required_archives(tx))


def _check_database(tx: Transaction) -> Iterator[IntegrityFault]:
    if tx.connection().dialect.name == "sqlite":
        messages = tx.connection().exec_driver_sql("PRAGMA integrity_check(5)").scalars()
        yield from (IntegrityFault("database", "SQLite", line) for line in messages if line != "ok")


def _check_signatures(tx: Transaction) -> Iterator[IntegrityFault]:
    if not tx.context.keys.get_current_key("online", load_root_bytes(tx)):
        yield IntegrityFault("key", "online.key", "missing, or not the key listed in the root")
    for role, expiry in get_expiry_times(tx).items():
        if expiry <= tx.now:
            yield IntegrityFault("signature", role, "expired")


def _check_indexes(tx: Transaction) -> Iterator[IntegrityFault]:
    indexes = compute_expected_targets(tx)
    public = _decode_recalls(indexes[PUBLIC_SCOPE])
    for scope, expected in sorted(indexes.items()):
        try:
            stored = read_index(tx, scope).targets
        except TrustError as error:
            yield IntegrityFault("index", scope or "public", error.message)
            continue
        # Every client also reads the public recalls, so a private list may omit those.
        if scope and _decode_recalls(expected) <= _decode_recalls(stored) | public:
            stored[RECALLS_TARGET] = expected[RECALLS_TARGET]
        if count := sum(stored.get(path) != expected.get(path) for path in {*stored, *expected}):
            problem = f"differs from the database in {format_count(count, 'record')}"
            yield IntegrityFault("index", scope or "public", problem)


def _decode_recalls(targets: dict[str, bytes]) -> set[Recall]:
    return set(decode_record(targets.get(RECALLS_TARGET, b"{}"), RecallList).recalls)


def _list_archive_faults(tx: Transaction, digest: str, problem: str) -> Iterator[IntegrityFault]:
    releases = select(SkillRow.owner, SkillRow.name, ReleaseRow.version).join(ReleaseRow)
    releases = releases.where(ReleaseRow.digest == digest, ReleaseRow.state != "purged")
    for owner, name, version in tx.execute(releases):
        yield IntegrityFault("archive", f"{owner}/{name}@{version}", problem)
