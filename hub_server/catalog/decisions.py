"""Resolves a moderation decision's target, and applies the decision."""

from hub_core.schemas.registry import Decision, ModerationAction
from hub_core.skill.names import SkillId
from hub_core.trust.recalls import RecallState
from hub_server.accounts.authorization import Caller
from hub_server.accounts.owners import get_owner
from hub_server.catalog import case_decisions, quarantines
from hub_server.catalog.cases import close_cases, is_holding
from hub_server.catalog.lifecycle import log_skill, reindex_skill
from hub_server.catalog.publish import get_default_tier
from hub_server.catalog.queries import can_see, find_release_by_version, find_skill
from hub_server.catalog.recalls import (
    can_recall,
    list_recall_targets,
    recall_release,
    recall_releases,
)
from hub_server.context import Transaction
from hub_server.errors import BadRequestError, ConflictError
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow

RECALL_STATES: dict[ModerationAction, RecallState] = {
    "quarantine": "quarantined",
    "lift": "lifted",
    "revoke": "revoked",
    "purge": "purged",
}


def apply_decision(tx: Transaction, caller: Caller, decision: Decision) -> None:
    action, reason = decision.ruling, decision.reason.strip()
    actor = require_authority(caller, action)
    if action in ("approve", "reject", "dismiss"):
        _decide_cases(tx, caller, decision, reason)
    elif action in ("ban", "unban"):
        user = find_target_user(tx, caller, decision)
        (quarantines.ban_user if action == "ban" else quarantines.unban_user)(
            tx, caller, user, reason
        )
    elif action in ("certify", "uncertify"):
        skill = find_target_skill(tx, caller, decision)
        is_official = action == "certify"
        skill.tier = "official" if is_official else get_default_tier(get_owner(tx, skill.owner))
        log_skill(tx, actor, action, skill, reason=reason)
        reindex_skill(tx, skill)
    elif is_skill_decision(decision):
        _recall_skill(tx, caller, find_target_skill(tx, caller, decision), action, reason)
    elif action == "lift":
        quarantines.lift_release(tx, caller, find_target_release(tx, caller, decision), reason)
    else:
        release = find_target_release(tx, caller, decision)
        recall_release(tx, caller, release, RECALL_STATES[action], reason)
    if decision.case is not None:
        case = case_decisions.find_case(tx, caller, decision.case)
        if not (case.outcome or is_holding(case)):
            close_cases(tx, [case], action, actor, reason)


def require_authority(caller: Caller, action: ModerationAction) -> str:
    """Return the user name. For `approve` and `reject`, access depends on the case."""
    return caller.require_user() if action in ("approve", "reject") else caller.require_moderator()


def list_target_releases(tx: Transaction, caller: Caller, decision: Decision) -> list[ReleaseRow]:
    """Return the releases that `decision` applies to. A recall includes their identical versions.

    An owner's maintainers may ask too, since they can revoke and purge.
    """
    if decision.ruling in ("ban", "unban"):
        caller.require_moderator()
        user = find_target_user(tx, caller, decision)
        return quarantines.list_ban_targets(tx, user, is_ban=decision.ruling == "ban")
    caller.require_user()
    skill = find_target_skill(tx, caller, decision)
    if not caller.is_moderator:
        caller.require_access("maintain", *skill.ref)
    releases = (
        skill.releases
        if is_skill_decision(decision)
        else [find_target_release(tx, caller, decision)]
    )
    if state := RECALL_STATES.get(decision.ruling):
        releases = [row for row in list_recall_targets(tx, releases) if can_recall(row, state)]
    return [release for release in releases if can_see(caller, release.skill)]


def is_skill_decision(decision: Decision) -> bool:
    return decision.case is None and not decision.version


def find_target_user(tx: Transaction, caller: Caller, decision: Decision) -> str:
    if decision.case is not None and not decision.user:
        return case_decisions.find_case(tx, caller, decision.case).release.publisher
    return decision.user


def find_target_skill(tx: Transaction, caller: Caller, decision: Decision) -> SkillRow:
    if decision.case is not None:
        return case_decisions.find_case(tx, caller, decision.case).release.skill
    return find_skill(tx, caller, SkillId.parse(decision.skill))


def find_target_release(tx: Transaction, caller: Caller, decision: Decision) -> ReleaseRow:
    if decision.case is not None:
        return case_decisions.find_case(tx, caller, decision.case).release
    if not (decision.skill and decision.version):
        raise BadRequestError(f"`{decision.ruling}` needs a case, or a skill and a version")
    return find_release_by_version(
        caller, find_target_skill(tx, caller, decision), decision.version
    )


def _decide_cases(tx: Transaction, caller: Caller, decision: Decision, reason: str) -> None:
    release = find_target_release(tx, caller, decision)
    cases = case_decisions.select_open_cases(tx, caller, release, decision.case)
    if decision.ruling == "approve":
        case_decisions.approve_case(tx, caller, cases, reason)
    elif decision.ruling == "reject":
        case_decisions.reject_release(tx, caller, release, reason)
    else:
        case_decisions.dismiss_cases(tx, caller, cases, reason)


def _recall_skill(
    tx: Transaction, caller: Caller, skill: SkillRow, action: ModerationAction, reason: str
) -> None:
    if action == "quarantine":
        quarantines.quarantine_skill(tx, caller, skill, reason)
    elif action == "lift":
        quarantines.lift_skill(tx, caller, skill, reason)
    elif not recall_releases(tx, caller, skill.releases, RECALL_STATES[action], reason):
        raise ConflictError(f"`{skill.ref}` has no release that can be {RECALL_STATES[action]}")
