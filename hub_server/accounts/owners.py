"""Owners. Users and organisations share one namespace."""

from sqlalchemy import bindparam, delete, func, select

from hub_core.schemas.accounts import OwnerInfo, OwnerKind, OwnerRequest, OwnerSettings
from hub_core.skill.names import (
    STARTER_OWNER,
    check_registry_name,
    is_registry_name,
    normalize_name,
)
from hub_server.accounts.authorization import Caller
from hub_server.context import Transaction
from hub_server.errors import ConflictError, NotFoundError
from hub_server.events.log import log_event
from hub_server.storage.tables.accounts import KeyRow, MemberRow, OwnerRow
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow

_MAX_ORGANISATIONS = 100
# Names that could impersonate the registry or a vendor. Only an administrator assigns them.
_RESERVED_NAMES = frozenset(
    """admin administrator anthropic api claude clawhub codex copilot cursor gemini github google
    hermes local moderator official openai openclaw opencode registry root security settings
    skillward staff support system verified""".split()  # noqa: SIM905
)
_HOMOGLYPHS = str.maketrans("01", "ol")
_OWNER_QUERY = select(OwnerRow).filter_by(name=bindparam("name"))


def find_owner(tx: Transaction, name: str) -> OwnerRow | None:
    row = tx.scalar(_OWNER_QUERY, {"name": name}) if is_registry_name(name) else None
    return None if row is None or row.deleted else row


def get_owner(tx: Transaction, name: str) -> OwnerRow:
    if row := find_owner(tx, name):
        return row
    raise NotFoundError(
        f"there is no owner `{name}`",
        hint=f"check the name, or run `skillward owner create {name}`",
    )


def ensure_owner(tx: Transaction, name: str) -> OwnerRow:
    """Find or create an owner for the operator. `admin add-user` can claim it later."""
    return find_owner(tx, name) or claim_name(tx, name, "user", may_be_reserved=True)


def claim_name(tx: Transaction, name: str, kind: OwnerKind, *, may_be_reserved: bool) -> OwnerRow:
    check_name_available(tx, name, may_be_reserved=may_be_reserved)
    row = OwnerRow(name=name, normalized_name=normalize_name(name), kind=kind, created=tx.now)
    tx.add(row)
    tx.flush()
    return row


def check_name_available(tx: Transaction, name: str, *, may_be_reserved: bool) -> None:
    normalized_name = normalize_name(check_registry_name(name, "owner name"))
    hint = "choose another name"
    if existing := tx.scalar(select(OwnerRow).filter_by(normalized_name=normalized_name)):
        if existing.deleted:
            raise ConflictError(
                f"`{existing.name}` was deleted, and names are not reused", hint=hint
            )
        conflict = "is taken" if existing.name == name else f"is too close to `{existing.name}`"
        raise ConflictError(f"the name `{name}` {conflict}", hint=hint)
    is_reserved = normalized_name.translate(_HOMOGLYPHS) in {*_RESERVED_NAMES, STARTER_OWNER}
    if is_reserved and not may_be_reserved:
        raise ConflictError(
            f"the name `{name}` is reserved", hint=f"{hint}, or ask an administrator"
        )


def create_organisation(tx: Transaction, caller: Caller, request: OwnerRequest) -> OwnerInfo:
    user = caller.require_unrestricted_token()
    membership_count = tx.scalars(
        select(func.count()).select_from(MemberRow).filter_by(user_name=user)
    ).one()
    if membership_count >= _MAX_ORGANISATIONS and not caller.is_admin:
        raise ConflictError(
            f"`{user}` has reached the limit of {_MAX_ORGANISATIONS} organisations",
            hint="ask an administrator",
        )
    row = claim_name(tx, request.name, "organisation", may_be_reserved=caller.is_admin)
    row.display_name = request.display_name
    if not caller.is_operator:
        tx.add(MemberRow(owner=row.name, user_name=user, role="admin"))
    log_event(tx, user, "owner.create", row.name, owner=row.name)
    return describe_owner(row)


def update_owner(tx: Transaction, caller: Caller, name: str, settings: OwnerSettings) -> OwnerInfo:
    actor = require_manager(caller, name)
    row = get_owner(tx, name)
    if settings.display_name is not None:
        row.display_name = settings.display_name
    if settings.requires_review is not None:
        if settings.requires_review and row.kind == "user":
            raise ConflictError(f"`{name}` is a user, and only an organisation has reviewers")
        row.requires_review = settings.requires_review
    review = "required" if row.requires_review else "not required"
    log_event(tx, actor, "owner.change", name, owner=name, display=row.display_name, review=review)
    return describe_owner(row)


def delete_organisation(tx: Transaction, caller: Caller, name: str) -> None:
    actor = require_manager(caller, name)
    row = get_owner(tx, name)
    if row.kind == "user":
        raise ConflictError(
            f"`{name}` is a user",
            hint=f"ask the operator to run `skillward admin delete-user {name}`",
        )
    retire_owner(tx, actor, row)


def retire_owner(tx: Transaction, actor: str, row: OwnerRow) -> None:
    """Mark an owner deleted. Its name and key chain remain, so lockfiles stay valid."""
    live_skills = select(SkillRow.name).join(ReleaseRow).where(ReleaseRow.state == "live")
    if skill := tx.scalar(
        live_skills.where(SkillRow.owner == row.name, ~SkillRow.transferred).limit(1)
    ):
        raise ConflictError(
            f"`{row.name}` still has live releases, such as of `{skill}`",
            hint="transfer, yank or revoke them first",
        )
    row.deleted = True
    tx.execute(delete(MemberRow).filter_by(owner=row.name))
    tx.execute(delete(KeyRow).filter_by(owner=row.name))
    log_event(tx, actor, "owner.delete", row.name, owner=row.name)


def require_manager(caller: Caller, owner: str) -> str:
    """Require an admin of `owner`, or of the registry (who recovers abandoned owners)."""
    return caller.require_user() if caller.is_admin else caller.require_access("admin", owner)


def describe_owner(row: OwnerRow) -> OwnerInfo:
    return OwnerInfo(
        name=row.name,
        kind=row.kind,
        display_name=row.display_name,
        requires_review=row.requires_review,
    )
