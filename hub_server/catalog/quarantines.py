"""Quarantines of whole skills, and those that a ban imposes.

A ban and a moderator's quarantine are independent: ending one leaves the other in force.
"""

from collections.abc import Collection, Iterable

from sqlalchemy import Select, func, select, union
from sqlalchemy.orm import contains_eager, selectinload

from hub_core.schemas.registry import QuarantinedRelease, QuarantineInfo
from hub_server.accounts.authorization import Caller
from hub_server.accounts.users import is_banned, set_ban_state
from hub_server.catalog.cases import BAN_REASON, close_cases, get_quarantine_reason
from hub_server.catalog.lifecycle import log_skill, resume_held_release
from hub_server.catalog.queries import list_visible_releases
from hub_server.catalog.recalls import recall_releases
from hub_server.context import Transaction
from hub_server.errors import ConflictError, InvalidFieldError
from hub_server.storage.tables.catalog import IS_SKILL_QUARANTINED, CaseRow, ReleaseRow, SkillRow
from hub_server.storage.tables.operations import EventRow

# Each half can use an index, which one condition on both tables cannot.
_QUARANTINED_SKILL_IDS = union(
    select(ReleaseRow.skill_id).where(
        ReleaseRow.recalled_ms > 0, ReleaseRow.state == "quarantined"
    ),
    select(SkillRow.id).where(IS_SKILL_QUARANTINED),
)


def quarantine_skill(tx: Transaction, caller: Caller, skill: SkillRow, reason: str) -> None:
    """Quarantine each served release, and hold later ones."""
    recall_releases(tx, caller, skill.releases, "quarantined", reason)
    skill.quarantine_reason = reason
    log_skill(tx, caller.require_user(), "quarantine", skill, reason=reason)


def can_lift_skill(tx: Transaction, skill: SkillRow) -> bool:
    return bool(skill.quarantine_reason) or any(_can_lift(tx, row) for row in skill.releases)


def lift_skill(tx: Transaction, caller: Caller, skill: SkillRow, reason: str) -> None:
    if not can_lift_skill(tx, skill):
        raise _create_lift_error(tx, skill, f"`{skill.ref}`")
    skill.quarantine_reason = ""
    _lift_releases(tx, caller, skill.releases, reason)
    log_skill(tx, caller.require_user(), "lift", skill, reason=reason)
    _end_holds(tx, caller, skill.owner, reason)


def lift_release(tx: Transaction, caller: Caller, release: ReleaseRow, reason: str) -> None:
    if not _can_lift(tx, release):
        raise _create_lift_error(tx, release.skill, f"{release.label} ({release.state})")
    _lift_releases(tx, caller, [release], reason)


def is_quarantined_by_ban(tx: Transaction, release: ReleaseRow) -> bool:
    return _has_ban_reason(release) and is_banned(tx, release.skill.owner)


def ban_user(tx: Transaction, caller: Caller, user: str, reason: str) -> None:
    if not reason:
        raise InvalidFieldError("reason", "a ban needs a reason", hint="the event log keeps it")
    set_ban_state(tx, caller, user, True, reason)
    _quarantine_for_ban(tx, caller, list_ban_targets(tx, user, is_ban=True))


def unban_user(tx: Transaction, caller: Caller, user: str, reason: str) -> None:
    set_ban_state(tx, caller, user, False, reason)
    releases = list_ban_targets(tx, user, is_ban=False)
    recall_releases(tx, caller, releases, "lifted", reason, is_eligible=_has_ban_reason)
    _end_holds(tx, caller, user, reason)


def list_ban_targets(tx: Transaction, user: str, *, is_ban: bool) -> list[ReleaseRow]:
    """Return the releases that a ban of `user` would quarantine, or that an unban would lift."""
    query = select(ReleaseRow).join(SkillRow).options(contains_eager(ReleaseRow.skill))
    owned = tx.scalars(query.where(SkillRow.owner == user).order_by(ReleaseRow.id))
    return [row for row in owned if (row.is_served if is_ban else _has_ban_reason(row))]


def count_quarantines(tx: Transaction, caller: Caller) -> int:
    caller.require_moderator()
    return tx.scalars(select(func.count()).select_from(_QUARANTINED_SKILL_IDS.subquery())).one()


def list_quarantines(
    tx: Transaction, caller: Caller, offset: int, limit: int
) -> list[QuarantineInfo]:
    """List the skills that are quarantined or have a quarantined release, latest first."""
    caller.require_moderator()
    latest_recall = func.coalesce(func.max(ReleaseRow.recalled_ms), 0)
    query = _select_quarantined().order_by(latest_recall.desc(), SkillRow.id)
    query = query.offset(offset).limit(limit).options(selectinload(SkillRow.releases))
    skills = tx.scalars(query).all()
    actors = _load_quarantine_actors(tx, {skill.owner for skill in skills})
    return [
        QuarantineInfo(
            skill=str(skill.ref),
            reason=skill.quarantine_reason,
            imposed_by=actors.get(str(skill.ref), "") if skill.quarantine_reason else "",
            releases=[
                QuarantinedRelease(
                    version=release.version,
                    reason=release.reason,
                    imposed_by=actors.get(f"{skill.ref}@{release.version}", ""),
                    imposed=(release.recalled_ms or 0) // 1000,
                )
                for release in list_visible_releases(caller, skill)
                if release.state == "quarantined"
            ],
        )
        for skill in skills
    ]


def _select_quarantined() -> Select[SkillRow]:
    is_quarantined = (ReleaseRow.state == "quarantined") | (SkillRow.quarantine_reason != "")
    query = select(SkillRow).join(ReleaseRow).where(SkillRow.id.in_(_QUARANTINED_SKILL_IDS))
    return query.where(is_quarantined).group_by(SkillRow.id)


def _load_quarantine_actors(tx: Transaction, owners: Collection[str]) -> dict[str, str]:
    """Map each event subject to the actor of its latest quarantine."""
    events = select(EventRow.subject, EventRow.actor).where(
        EventRow.owner.in_(owners), EventRow.action.in_(("release.quarantine", "skill.quarantine"))
    )
    return dict(tx.execute(events.order_by(EventRow.id)).all())


def _has_ban_reason(release: ReleaseRow) -> bool:
    return (release.state, release.reason) == ("quarantined", BAN_REASON)


def _can_lift(tx: Transaction, release: ReleaseRow) -> bool:
    return release.state == "quarantined" and not is_quarantined_by_ban(tx, release)


def _create_lift_error(tx: Transaction, skill: SkillRow, label: str) -> ConflictError:
    hint = f"`{skill.owner}` is banned; `skillward moderate ban {skill.owner} --undo` ends the ban"
    return ConflictError(
        f"{label} has no quarantine that can be lifted",
        hint=hint if is_banned(tx, skill.owner) else None,
    )


def _lift_releases(
    tx: Transaction, caller: Caller, releases: Iterable[ReleaseRow], reason: str
) -> None:
    lifted = recall_releases(
        tx, caller, releases, "lifted", reason, is_eligible=lambda row: _can_lift(tx, row)
    )
    if banned := [release for release in lifted if is_banned(tx, release.skill.owner)]:
        _quarantine_for_ban(tx, caller, banned)


def _quarantine_for_ban(tx: Transaction, caller: Caller, releases: list[ReleaseRow]) -> None:
    # Spam often copies legitimate skills, so the recall must not match other copies.
    recall_releases(
        tx,
        caller,
        releases,
        "quarantined",
        BAN_REASON,
        match_copies=False,
        is_eligible=lambda release: release.is_served,
    )


def _end_holds(tx: Transaction, caller: Caller, owner: str, reason: str) -> None:
    """Close the `quarantine` cases of each skill of `owner` that is no longer quarantined."""
    query = select(CaseRow).filter_by(kind="quarantine", outcome="").join(ReleaseRow).join(SkillRow)
    for case in tx.scalars(query.where(SkillRow.owner == owner).order_by(CaseRow.id)).all():
        if not get_quarantine_reason(tx, case.release.skill):
            close_cases(tx, [case], "lift", caller.require_user(), reason)
            resume_held_release(tx, case.release)
