"""The moderation decisions that would succeed now, so that a page offers no others."""

from hub_core.schemas.registry import ModerationAction
from hub_server.accounts.authorization import Caller
from hub_server.catalog.case_decisions import can_reject, find_approval_error
from hub_server.catalog.cases import is_holding
from hub_server.catalog.decisions import RECALL_STATES
from hub_server.catalog.quarantines import can_lift_skill, is_quarantined_by_ban
from hub_server.catalog.recalls import can_recall
from hub_server.context import Transaction
from hub_server.storage.tables.catalog import CaseRow, ReleaseRow, SkillRow


def list_case_actions(tx: Transaction, caller: Caller, case: CaseRow) -> list[ModerationAction]:
    if case.outcome:
        return []
    actions: list[ModerationAction] = [] if find_approval_error(tx, caller, case) else ["approve"]
    if is_holding(case):
        return [*actions, "reject"] if can_reject(case.release) else actions
    if not caller.is_moderator:
        return actions
    recalls = [action for action in list_release_actions(tx, case.release) if action != "purge"]
    return [*actions, "dismiss", *recalls]


def list_release_actions(tx: Transaction, release: ReleaseRow) -> list[ModerationAction]:
    if is_quarantined_by_ban(tx, release):
        return ["quarantine", "revoke", "purge"]
    return [action for action, state in RECALL_STATES.items() if can_recall(release, state)]


def list_skill_actions(tx: Transaction, skill: SkillRow) -> list[ModerationAction]:
    actions: list[ModerationAction] = ["uncertify" if skill.tier == "official" else "certify"]
    if not skill.quarantine_reason:
        actions.append("quarantine")
    if can_lift_skill(tx, skill):
        actions.append("lift")
    if any(can_recall(release, "revoked") for release in skill.releases):
        actions.append("revoke")
    return actions
