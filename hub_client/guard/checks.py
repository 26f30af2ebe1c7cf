"""Deciding on skills with `audit`'s load check, and caching the decisions in the snapshot."""

import time
from pathlib import Path

from hub_client.audit.load_check import LoadDecision, check_skills
from hub_client.audit.observed_copies import list_observed_copies
from hub_client.guard.models import CachedDecision, IndexedSkill
from hub_client.guard.signatures import combine_signatures, compute_tree_signature
from hub_client.guard.snapshot import Snapshot
from hub_client.guard.snapshot_writer import update_snapshot
from hub_client.policy.loader import load_policy
from hub_client.teams.models import ObservedCopy
from hub_core.errors import SkillwardError
from hub_core.formatting import escape_unprintable, truncate_text

_DAY_SECONDS = 86400
_REFUSAL_LABELS = {
    "recalled": "it is recalled",
    "blocked": "its scan blocks it",
    "policy": "it violates the policy",
    "review": "it has a finding that nobody accepted",
    "failed": "its check failed",
}


def check_and_cache(
    snapshot: Snapshot, skills: list[IndexedSkill], project: Path, observed: list[ObservedCopy]
) -> list[tuple[IndexedSkill, LoadDecision]]:
    """Add the unmanaged copies to `observed`, for the inventory report."""
    # Signatures precede the check, so that a change during it invalidates the decision.
    state_signature = snapshot.compute_state_signature()
    signatures = [compute_tree_signature(skill["paths"][0]) for skill in skills]
    policy_expiry = _find_policy_expiry(project)
    by_path = check_skills([skill["paths"][-1] for skill in skills], project)
    results = [(skill, by_path[skill["paths"][-1]]) for skill in skills]
    observed += list_observed_copies(decision.item for _, decision in results if decision.item)
    with update_snapshot(snapshot) as data:
        for (skill, decision), signature in zip(results, signatures, strict=True):
            kind = decision.refusal.kind if decision.refusal else ""
            # A policy can expire a waiver at any second.
            has_waiver = not kind and decision.item and decision.item.skill.verdict == "block"
            is_volatile = kind == "failed" or (has_waiver and policy_expiry)
            data["decisions"][skill["paths"][0]] = CachedDecision(
                signature=None if is_volatile else combine_signatures([state_signature, signature]),
                expires=policy_expiry,
                kind=kind,
                message=describe_refusal(skill, decision),
            )
    return results


def describe_refusal(skill: IndexedSkill, decision: LoadDecision, next_step: str = "") -> str:
    """The model reads this too, so text from the skill is escaped and truncated."""
    if not (refusal := decision.refusal):
        return ""
    cause = truncate_text(refusal.message, 300).rstrip(".")
    return escape_unprintable(
        f"Skillward refused `{truncate_text(skill['label'], 80)}`, because "
        f"{_REFUSAL_LABELS[refusal.kind]}: {cause}. "
        f"Next step for the user: {next_step or refusal.next_step}."
    )


def _find_policy_expiry(project: Path) -> float | None:
    """Return the next time at which an exception or a reviewer's approval can expire."""
    now = time.time()
    try:
        if not (policy := load_policy(project, offline=True)):
            return None
        expiries = [review.statement.expires or 0 for review in policy.reviews.list_reviews()]
    except SkillwardError:
        return now  # the check reports the error
    next_midnight = (now // _DAY_SECONDS + 1) * _DAY_SECONDS
    return min([next_midnight, *(expiry for expiry in expiries if expiry > now)])
