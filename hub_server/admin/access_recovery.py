"""Carrying access restrictions from later data over to a restored backup."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, inspect, select
from sqlalchemy.orm import selectinload

from hub_core.errors import SkillwardError
from hub_core.schemas.accounts import SiteRole, satisfies_level
from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import OPERATOR, OPERATOR_NAME
from hub_server.accounts.key_chains import disable_unauthorized_keys
from hub_server.admin.reindex import rebuild_indexes
from hub_server.catalog.cases import close_cases, list_open_cases
from hub_server.catalog.lifecycle import reindex_skill
from hub_server.catalog.queries import get_skill
from hub_server.catalog.recalls import recall_releases
from hub_server.context import RegistryContext, Transaction, is_restore_unconfirmed
from hub_server.events.log import log_event
from hub_server.index.writer import defer_signing
from hub_server.storage.database import Base
from hub_server.storage.queries import UNCONFIRMED_OPTION
from hub_server.storage.tables.accounts import (
    GrantRow,
    KeyRow,
    MemberRow,
    OptionRow,
    OwnerRow,
    RoleHolderRow,
    TokenRow,
    UserRow,
)
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow
from hub_server.storage.tables.operations import EventRow, WebhookRow

RESTORE_ACTION = "registry.restore"

_EVENTS = select(EventRow.id, EventRow.at, EventRow.action, EventRow.subject)
_GRANT_TABLES = (GrantRow, MemberRow, RoleHolderRow, TokenRow)
_COMPARED_TABLES = (*_GRANT_TABLES, KeyRow, OptionRow, OwnerRow, UserRow, WebhookRow)
_SITE_ROLES: tuple[SiteRole, ...] = ("user", "moderator", "admin")


class AccessSnapshot(NamedTuple):
    event_hashes: list[int]  # in log order
    skills: dict[SkillId, SkillRow]
    releases: dict[tuple[SkillId, str], ReleaseRow]  # by skill and version
    rows: dict[type[Base], dict[Any, Any]]  # by table, then by primary key
    is_unconfirmed: bool


def read_access_snapshot(tx: Transaction) -> AccessSnapshot:
    return AccessSnapshot(
        event_hashes=[hash(tuple(event)) for event in tx.execute(_EVENTS.order_by(EventRow.id))],
        skills={skill.ref: skill for skill in tx.scalars(select(SkillRow))},
        releases={(row.skill.ref, row.version): row for row in tx.scalars(select(ReleaseRow))},
        rows={table: _read_rows(tx, table) for table in _COMPARED_TABLES},
        is_unconfirmed=is_restore_unconfirmed(tx),
    )


def extends_event_log(later: AccessSnapshot, tx: Transaction) -> bool:
    """Whether `later` has this event log and more. Otherwise a token that it lacks may be newer.

    While a restore is unconfirmed, the events since that restore are not compared.
    """
    events = _EVENTS.order_by(EventRow.id.desc())
    if closure := tx.get(OptionRow, UNCONFIRMED_OPTION):  # its value is the time of the backup
        restores = events.where(EventRow.at >= int(closure.value))
        if restore := tx.execute(restores.filter_by(action=RESTORE_ACTION)).first():
            events = events.where(EventRow.at < restore.at)
    last_event = tx.execute(events.limit(1)).first()
    return last_event is not None and hash(tuple(last_event)) in later.event_hashes[:-1]


def has_unknown_events(later: AccessSnapshot, tx: Transaction) -> bool:
    return bool(set(later.event_hashes) - {hash(tuple(event)) for event in tx.execute(_EVENTS)})


def is_snapshot_complete(later: AccessSnapshot, tx: Transaction) -> bool:
    """Whether `later` has every event of this log, and has no unconfirmed restore of its own."""
    last = tx.execute(_EVENTS.order_by(EventRow.id.desc()).limit(1)).first()
    return not later.is_unconfirmed and (last is None or hash(tuple(last)) in later.event_hashes)


def confirm_restore(
    context: RegistryContext, private_skills: Sequence[str], *, revoke_tokens: bool
) -> None:
    with context.write() as tx:
        if not tx.get(OptionRow, UNCONFIRMED_OPTION):
            raise SkillwardError("no restore is pending confirmation", hint="the registry is open")
        for name in private_skills:
            if not (skill := get_skill(tx, SkillId.parse(name))):
                raise SkillwardError(f"there is no skill `{name}`", hint="correct `--private`")
            skill.private = True
            reindex_skill(tx, skill)
        if private_skills:
            rebuild_indexes(tx)
        if revoke_tokens:
            tx.execute(delete(TokenRow))
        tx.execute(delete(OptionRow).filter_by(name=UNCONFIRMED_OPTION))
        log_event(tx, OPERATOR_NAME, "registry.confirm-restore", context.id)


def restrict_access(tx: Transaction, later: AccessSnapshot) -> None:
    """Remove all access that `later` does not give."""
    for table in _GRANT_TABLES:
        for row, later_row in _pair_rows(tx, later, table):
            if later_row is None:
                tx.delete(row)
            elif table is TokenRow:
                row.sets_password &= later_row.sets_password
            elif table is MemberRow and satisfies_level(row.role, later_row.role):
                row.role = later_row.role
    _restrict_settings(tx, later)
    _restrict_keys_and_users(tx, later)
    with defer_signing(tx):
        for skill in tx.scalars(select(SkillRow).options(selectinload(SkillRow.releases))).all():
            if skill.ref in later.skills:
                _restrict_skill(tx, skill, later)


def _read_rows(tx: Transaction, table: type[Base]) -> dict[Any, Any]:
    return {inspect(row).identity: row for row in tx.scalars(select(table))}


def _pair_rows(tx: Transaction, later: AccessSnapshot, table: type[Base]) -> list[tuple[Any, Any]]:
    """Return each current row of `table` with its later version, or with None."""
    return [(row, later.rows[table].get(key)) for key, row in _read_rows(tx, table).items()]


def _restrict_settings(tx: Transaction, later: AccessSnapshot) -> None:
    for webhook, later_webhook in _pair_rows(tx, later, WebhookRow):
        if later_webhook is None or later_webhook.secret != webhook.secret:
            tx.delete(webhook)
    for option in later.rows[OptionRow].values():
        if option.name != UNCONFIRMED_OPTION:
            tx.merge(OptionRow(name=option.name, value=option.value))
    for owner, later_owner in _pair_rows(tx, later, OwnerRow):
        if later_owner:
            owner.deleted |= later_owner.deleted
            owner.requires_review |= later_owner.requires_review


def _restrict_keys_and_users(tx: Transaction, later: AccessSnapshot) -> None:
    for key, later_key in _pair_rows(tx, later, KeyRow):
        if later_key is None and key.state in ("pending", "resetting"):
            tx.delete(key)
        elif later_key and later_key.state not in ("active", "pending", "resetting"):
            key.state = later_key.state
    deleted_user = UserRow(banned=True, site_role="user", provider_groups=[])
    for user, later_user in _pair_rows(tx, later, UserRow):
        if (user.name,) not in later.rows[OwnerRow]:
            continue  # added after the restore
        later_user = later_user or deleted_user
        groups = later_user.provider_groups
        user.provider_groups = [group for group in user.provider_groups if group in groups]
        if (user.issuer, user.subject) != (later_user.issuer, later_user.subject):
            user.issuer = user.subject = None
        user.password_hash = later_user.password_hash
        user.site_role = min(user.site_role, later_user.site_role, key=_SITE_ROLES.index)
        disable_unauthorized_keys(tx, user.name)
        user.banned |= later_user.banned


def _restrict_skill(tx: Transaction, skill: SkillRow, later: AccessSnapshot) -> None:
    later_skill, old_values = later.skills[skill.ref], _list_indexed_values(skill)
    skill.revision = max(skill.revision, later_skill.revision)  # prevents replay of signed actions
    skill.private |= later_skill.private
    skill.transferred |= later_skill.transferred
    skill.tier = later_skill.tier
    skill.quarantine_reason = later_skill.quarantine_reason
    skill.tags = dict(sorted(skill.tags.items() & later_skill.tags.items()))
    if later_skill.deprecation:
        skill.deprecation, skill.successor = later_skill.deprecation, later_skill.successor
    for release in skill.releases:
        later_release = later.releases.get((skill.ref, release.version))
        if later_release and later_release.digest == release.digest:
            _restrict_release(tx, release, later_release)
    if skill.indexed and _list_indexed_values(skill) != old_values:
        reindex_skill(tx, skill)


def _list_indexed_values(skill: SkillRow) -> list[object]:
    """Return what `_restrict_skill` can change in the skill's record or search listing."""
    return [
        (skill.private, skill.transferred, skill.tier, skill.tags),
        (skill.deprecation, skill.successor),
        *((release.state, release.verdict) for release in skill.releases),
    ]


def _restrict_release(tx: Transaction, release: ReleaseRow, later: ReleaseRow) -> None:
    release.yanked |= later.yanked
    release.approved &= later.approved
    if release.state == "live" and release.yanked:
        release.state, release.reason = "yanked", later.reason
    if release.verdict == "pass" and later.verdict != "pass":
        release.verdict, release.ruleset = later.verdict, ""  # the rescan job renews the report
    if release.serial or later.serial or release.state == later.state:
        return
    # The release was never served, so no recall list has the decision on it.
    if later.state in ("revoked", "purged"):
        reason = later.reason or "recalled"
        recall_releases(tx, OPERATOR, [release], later.state, reason, match_copies=False)
    elif later.state == "rejected" and release.state in ("held", "waiting"):
        release.state, release.reason = later.state, later.reason
        close_cases(tx, list_open_cases(tx, release), "reject", OPERATOR_NAME, later.reason)
