"""Adding and withdrawing keys. A token can request a change; only an owner's key approves it."""

from collections.abc import Iterable

import msgspec
from sqlalchemy import ColumnElement, Select, delete, func, select

from hub_core.schemas.accounts import (
    KeyInfo,
    KeyRequest,
    LinkRequest,
    LinkResult,
    OwnerKeys,
    SignedRelease,
    satisfies_level,
)
from hub_core.schemas.registry import KeyRecall
from hub_core.skill.names import check_registry_name
from hub_core.trust.keys import check_public_key, compute_key_id
from hub_core.trust.statements import KeyGrant, KeyRole, KeyStatement
from hub_server.accounts.authorization import OPERATOR_NAME, Caller
from hub_server.accounts.key_chains import append_link, load_chain
from hub_server.accounts.owners import ensure_owner, find_owner, get_owner
from hub_server.catalog.recalls import recall_by_key
from hub_server.context import Transaction
from hub_server.errors import ConflictError, ForbiddenError, NotFoundError
from hub_server.events.log import log_event
from hub_server.storage.tables.accounts import KeyRow
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow

_PENDING_STATES = ("pending", "resetting")
_REQUEST_TTL_SECONDS = 7 * 86400
_MAX_PENDING_KEYS = 10  # per user and owner
_MAX_LINKS = 2000


def list_owner_keys(tx: Transaction, caller: Caller, owner: str) -> OwnerKeys:
    check_registry_name(owner, "owner name")
    if not caller.is_admin:
        _require_key_role(caller, owner)
    keys = _list_key_rows(tx, owner)
    if not caller.has_access("read", owner):  # a non-member with a policy grant
        keys = [key for key in keys if key.holder == caller.user]
    return OwnerKeys(
        links=load_chain(tx, owner).links,
        next_serial=_get_next_owner_serial(tx, owner),
        keys=[_describe_key(key) for key in keys],
    )


def request_key(tx: Transaction, caller: Caller, owner: str, request: KeyRequest) -> KeyInfo:
    """Record a key that awaits approval. The call is idempotent."""
    role = _require_key_role(caller, owner)
    get_owner(tx, owner)
    key_id = compute_key_id(check_public_key(request.public_key))
    keys = _list_key_rows(tx, owner)
    if known := next((key for key in keys if key.id == key_id), None):
        if known.holder != caller.user:
            raise ConflictError(f"key {key_id} belongs to another user")
        if known.state == "pending" and satisfies_level(role, known.role):
            known.role = role  # an earlier request may have used a token with a narrower scope
        return _describe_key(known)
    # Evict the oldest requests, so that a CI job with a new key on each run never fails.
    own_pending = [key for key in keys if (key.state, key.holder) == ("pending", caller.user)]
    for oldest in own_pending[: 1 - _MAX_PENDING_KEYS]:
        tx.delete(oldest)
    tx.execute(delete(KeyRow).where(KeyRow.owner == owner, _build_expired_filter(tx)))
    row = _create_key_row(tx, caller, owner, KeyGrant(request.public_key, role, request.label))
    log_event(tx, row.holder, "key.request", row.id, owner=owner, label=row.label)
    return _describe_key(row)


def deny_key(tx: Transaction, caller: Caller, owner: str, key: str) -> None:
    _require_key_role(caller, owner)
    row = _find_pending_key(tx, owner, key)
    actor = row.holder if row.holder == caller.user else caller.require_access("admin", owner)
    tx.delete(row)
    log_event(tx, actor, "key.deny", key, owner=owner)


def allow_reset(tx: Transaction, owner: str, key: str) -> None:
    """Allow one pending key to replace the chain. Requiring its id excludes a token thief.

    No route calls this, or an administrator's stolen token could take over every owner.
    """
    row = _find_pending_key(tx, owner, key)
    if row.role != "admin":
        raise ConflictError(
            f"key {key} was requested with `{row.role}` access to `{owner}`, not `admin`",
            hint=f"an admin of `{owner}` runs `skillward login --device`, and sends you the key "
            "id that it prints",
        )
    row.state, row.created = "resetting", tx.now
    log_event(tx, OPERATOR_NAME, "key.allow-reset", key, owner=owner, holder=row.holder)


def add_link(tx: Transaction, caller: Caller, owner: str, request: LinkRequest) -> LinkResult:
    actor = caller.require_access("admin", owner)
    (ensure_owner if caller.is_operator else get_owner)(tx, owner)
    chain = load_chain(tx, owner)
    if request.envelope in chain.links:
        return LinkResult(0)
    link = request.envelope.decode_unverified_statement(KeyStatement)
    keys = {key.id: key for key in _list_key_rows(tx, owner)}
    added = keys.get(compute_key_id(link.add.public_key)) if link.add else None
    if link.reset and not (added and added.state == "resetting"):
        raise ForbiddenError(
            f"the operator has not authorized the added key to reset the key chain of `{owner}`"
        )
    if link.previous != chain.pin or link.since > _get_next_owner_serial(tx, owner):
        raise ConflictError(
            f"the key chain of `{owner}` was modified concurrently", hint="try again"
        )
    if len(chain.links) >= _MAX_LINKS and link.add:
        raise ConflictError(f"`{owner}` has reached the limit of {_MAX_LINKS:,} key changes")
    withdrawn = list(chain.keys if link.reset else link.withdraw)
    append_link(tx, chain, request.envelope)
    for key in keys.keys() & withdrawn:
        keys[key].state = "withdrawn"
        log_event(tx, actor, "key.reset" if link.reset else "key.withdraw", key, owner=owner)
    if link.add:
        grant = KeyGrant(link.add.public_key, link.add.role, request.label)
        if len(chain.links) == 1:  # the first key enrolls itself, whatever was requested for it
            added = None
        _activate_key(tx, actor, added or _create_key_row(tx, caller, owner, grant), grant.role)
    if len(chain.links) == 1 and link.since < _get_next_owner_serial(tx, owner):
        raise ConflictError(
            f"`{owner}` published a release concurrently", hint="run the command again"
        )
    return LinkResult(_recall_signed_releases(tx, caller, link, withdrawn, request.recall_reason))


def list_signed_releases(
    tx: Transaction, caller: Caller, owner: str, key: str
) -> list[SignedRelease]:
    """Return the releases that `key` signed, oldest first: the possible revocation points."""
    caller.require_access("admin", owner)
    known = [key] if key in load_chain(tx, owner).keys else []
    return [
        SignedRelease(
            skill=str(row.skill.ref),
            version=row.version,
            serial=row.serial or 0,
            published=row.published,
        )
        for row in tx.scalars(_select_signed_releases(owner, known, 0))
    ]


def _activate_key(tx: Transaction, actor: str, row: KeyRow, role: KeyRole) -> None:
    if not satisfies_level(row.role, role):
        raise ForbiddenError(f"`{row.holder}` may hold a key with the role `{row.role}` at most")
    row.state, row.role = "active", role
    log_event(tx, actor, "key.add", row.id, owner=row.owner, role=role, holder=row.holder)


def _recall_signed_releases(
    tx: Transaction, caller: Caller, link: KeyStatement, withdrawn: list[str], reason: str
) -> int:
    is_unrevoked = ReleaseRow.state.not_in(("revoked", "purged"))
    affected = tx.scalar(
        _select_signed_releases(link.owner, withdrawn, link.since).where(is_unrevoked).limit(1)
    )
    if affected and not reason:
        raise ConflictError(
            f"the key withdrawal would invalidate the signature of {affected.label}",
            hint="check that you published it, then run the command again",
        )
    recalls = [KeyRecall(key=key, since=link.since, reason=reason) for key in withdrawn if reason]
    return sum(len(recall_by_key(tx, caller, link.owner, recall)) for recall in recalls)


def _select_signed_releases(owner: str, keys: Iterable[str], since: int) -> Select[ReleaseRow]:
    return (
        select(ReleaseRow)
        .join(SkillRow)
        .where(SkillRow.owner == owner, ReleaseRow.signer.in_(keys), ReleaseRow.serial >= since)
        .order_by(ReleaseRow.serial)
    )


def _get_next_owner_serial(tx: Transaction, owner: str) -> int:
    """Count only this owner's releases, so that other owners' publishes neither leak nor race."""
    last = select(func.max(ReleaseRow.serial)).join(SkillRow).where(SkillRow.owner == owner)
    return (tx.scalar(last) or 0) + 1


def _require_key_role(caller: Caller, owner: str) -> KeyRole:
    level = caller.get_access_level(owner)
    if level is None or level == "read":
        raise caller.create_forbidden_error("publish", owner)
    return level


def _list_key_rows(tx: Transaction, owner: str) -> list[KeyRow]:
    if find_owner(tx, owner) is None:
        return []
    current = select(KeyRow).where(KeyRow.owner == owner, ~_build_expired_filter(tx))
    return list(tx.scalars(current.order_by(KeyRow.created, KeyRow.id)))


def _build_expired_filter(tx: Transaction) -> ColumnElement[bool]:
    return KeyRow.state.in_(_PENDING_STATES) & (KeyRow.created < tx.now - _REQUEST_TTL_SECONDS)


def _find_pending_key(tx: Transaction, owner: str, key: str) -> KeyRow:
    for row in _list_key_rows(tx, owner):
        if row.id == key and row.state in _PENDING_STATES:
            return row
    raise NotFoundError(
        f"`{owner}` has no pending key {key}",
        hint="`skillward login` on the new machine prints its key's id",
    )


def _create_key_row(tx: Transaction, caller: Caller, owner: str, grant: KeyGrant) -> KeyRow:
    row = KeyRow(
        owner=owner,
        id=compute_key_id(grant.public_key),
        public_key=grant.public_key,
        role=grant.role,
        state="pending",
        holder=caller.require_user(),
        label=grant.label,
        created=tx.now,
    )
    return tx.merge(row)  # an expired request for the same key may still exist


def _describe_key(row: KeyRow) -> KeyInfo:
    return msgspec.convert(row, KeyInfo, from_attributes=True)
