"""Applying recovery data, so that a restored registry agrees with what its clients saw."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from sqlalchemy import update
from tuf.api.exceptions import RepositoryError
from tuf.api.metadata import Metadata, Root

from hub_core.errors import TrustError
from hub_core.schemas.registry import KeyRecall
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.statements import KeyStatement
from hub_server.accounts.authorization import OPERATOR, OPERATOR_NAME
from hub_server.accounts.key_chains import append_link, load_chain
from hub_server.admin.access_recovery import (
    RESTORE_ACTION,
    extends_event_log,
    has_unknown_events,
    restrict_access,
)
from hub_server.admin.integrity import find_damaged_archives
from hub_server.admin.recall_recovery import replay_recalls, reserve_owner
from hub_server.admin.recovery_sources import (
    RecoveryData,
    collect_recovery_data,
    list_served_releases,
)
from hub_server.admin.reindex import parse_metadata_version, rebuild_indexes
from hub_server.admin.team_recovery import merge_team_records
from hub_server.catalog.index_records import get_next_serial
from hub_server.catalog.recalls import recall_by_key
from hub_server.catalog.streaming import is_archive_intact
from hub_server.context import RegistryContext, Transaction
from hub_server.events.log import log_event
from hub_server.index.files import load_root_bytes
from hub_server.index.root import load_current_root, renew_root, store_root
from hub_server.storage.keys import KEY_NAMES, get_role_public_key, write_key
from hub_server.storage.tables.accounts import KeyRow
from hub_server.storage.tables.index import RegistryRow


class RecoveryResult(Struct, kw_only=True):
    recalls: int = 0
    links: int = 0
    roots: int = 0
    archives: int = 0
    lost: list[str] = []  # releases that the later data served, and the backup lacks
    warnings: list[str] = []

    @property
    def counts(self) -> dict[str, int]:
        return {
            "recall": self.recalls,
            "key change": self.links,
            "root": self.roots,
            "archive": self.archives,
        }


def recover_from_sources(
    context: RegistryContext, sources: Iterable[Path], all_public: bool
) -> RecoveryResult:
    data = RecoveryData()
    for source in sources:
        collect_recovery_data(data, source, context)
    return apply_recovery_data(context, data, "registry.recover", all_public=all_public)


def apply_recovery_data(
    context: RegistryContext, data: RecoveryData, action: str, *, all_public: bool
) -> RecoveryResult:
    result = RecoveryResult(warnings=list(data.warnings))
    _repair_archives(context, data, result)
    with context.write() as tx:
        later = [access for access in data.access if extends_event_log(access, tx)]
        if action != RESTORE_ACTION and any(
            access not in later and has_unknown_events(access, tx) for access in data.access
        ):
            result.warnings.append(
                "a source has events that this registry lacks, but the two logs have diverged, so "
                "its access changes were not applied: repeat them, or restore again with "
                "`--recover-from`"
            )
        serial = max(get_next_serial(tx), data.next_serial)
        tx.execute(update(RegistryRow).values(next_serial=serial))
        _adopt_roots(tx, data, result)
        renew_root(tx)
        rebuild_indexes(tx, data.version)  # the steps below edit the indexes
        result.recalls, recall_warnings = replay_recalls(tx, data.recalls, all_public=all_public)
        result.warnings += recall_warnings
        for owner, links in data.chains:
            _extend_chain(tx, owner, links, data, result)
        for access in sorted(later, key=lambda access: len(access.event_hashes)):
            restrict_access(tx, access)
        rebuild_indexes(tx)
        merge_team_records(tx, data.teams)
        recalled = {f"{report.recall.skill}@{report.recall.version}" for report in data.recalls}
        result.lost = sorted(data.releases - list_served_releases(tx) - recalled)
        log_event(tx, OPERATOR_NAME, action, context.id, recalls=str(result.recalls))
        root = load_root_bytes(tx)
    context.keys.finalize_rotation(root)
    return result


def _repair_archives(context: RegistryContext, data: RecoveryData, result: RecoveryResult) -> None:
    for digest, problem in find_damaged_archives(context).items():
        copies = (read_archive(digest) for read_archive in data.archives)
        if archive := next((copy for copy in copies if is_archive_intact(copy, digest)), None):
            context.blobs.put(digest, archive)
            result.archives += 1
        else:
            result.warnings.append(f"the archive {digest} is {problem}")


def _adopt_roots(tx: Transaction, data: RecoveryData, result: RecoveryResult) -> None:
    """Store the later roots, since clients reject earlier ones, if their online key is found."""
    later = _verify_later_roots(load_current_root(tx), data.roots)
    keys, current_root = tx.context.keys, load_root_bytes(tx)
    current_keys = filter(None, (keys.get_current_key(name, current_root) for name in KEY_NAMES))
    available_keys = {key.public_key: key for key in (*current_keys, *data.keys)}
    if later and get_role_public_key(later[-1], "online") not in available_keys:
        result.warnings.append(
            "the keys were rotated after the backup, and the new online key is in no source: "
            "run `skillward admin rotate-keys`, then have users run `skillward registry reset NAME`"
        )
        return
    for body in later:
        store_root(tx, parse_metadata_version(body), body)
    result.roots = len(later)
    for name in KEY_NAMES if later else ():
        if key := available_keys.get(get_role_public_key(later[-1], name)):
            write_key(keys.get_path(f"{name}.next"), key)


def _verify_later_roots(trusted: Root, candidates: list[bytes]) -> list[bytes]:
    later = []
    for body in sorted(candidates, key=parse_metadata_version):
        with suppress(RepositoryError):
            root = Metadata[Root].from_bytes(body)
            if isinstance(root.signed, Root) and root.signed.version == trusted.version + 1:
                for signer in (trusted, root.signed):
                    signer.verify_delegate(Root.type, root.signed_bytes, root.signatures)
                trusted = root.signed
                later.append(body)
    return later


def _extend_chain(
    tx: Transaction,
    owner: str,
    links: Iterable[Envelope],
    data: RecoveryData,
    result: RecoveryResult,
) -> None:
    chain, candidates = load_chain(tx, owner), list(links)
    if candidates == chain.links[: len(candidates)]:
        return
    try:
        KeyChain(tx.context.id, owner, candidates)
        if candidates[: len(chain.links)] != chain.links:
            raise TrustError("the key chain has diverged from the stored key chain")
    except TrustError as error:
        result.warnings.append(f"a later key chain of `{owner}` was skipped: {error.message}")
        return
    reserve_owner(tx, owner)
    # A `StoredChain` would reject the links of a key that has since been barred.
    extended_chain = KeyChain(tx.context.id, owner, chain.links)
    for link in candidates[len(chain.links) :]:
        append_link(tx, extended_chain, link)
        _update_key_rows(tx, extended_chain, link, data)
        result.links += 1


def _update_key_rows(tx: Transaction, chain: KeyChain, link: Envelope, data: RecoveryData) -> None:
    owner, statement = chain.owner, link.decode_unverified_statement(KeyStatement)
    signer = tx.get(KeyRow, (owner, link.signer_id))
    default_holder = (signer.holder, signer.label) if signer and statement.withdraw else (owner, "")
    for key in chain.keys.values():
        if not (row := tx.get(KeyRow, (owner, key.id))):
            holder, label = data.holders.get((owner, key.id), default_holder)
            row = KeyRow(owner=owner, id=key.id, public_key=key.public_key, created=tx.now)
            row.holder, row.label, row.state, row.role = holder, label, "active", key.role
            tx.add(row)
        if row.state in ("pending", "resetting"):
            row.state, row.role = "active", key.role
        if key.withdrawn_since is not None:
            row.state = "withdrawn"
            reason = "its owner withdrew the key that signed it"
            request = KeyRecall(key=key.id, since=key.withdrawn_since, reason=reason)
            recall_by_key(tx, OPERATOR, owner, request)
