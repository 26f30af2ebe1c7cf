"""Running an audit: refresh recalls, scan, disable recalled skills, apply policies and rank."""

import os
import time
from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from hub_client.audit.baseline import Baseline
from hub_client.audit.clawhub import check_unmanaged_skills
from hub_client.audit.inventory import Inventory, record_scan_failures
from hub_client.audit.issues import list_issues, mark_similar_names, sort_by_severity
from hub_client.audit.models import ISSUE_KINDS, UNIT_KINDS, AuditReport
from hub_client.audit.next_steps import describe_skill_step
from hub_client.audit.observed_copies import list_observed_copies
from hub_client.audit.policies import apply_policies
from hub_client.audit.quarantine import quarantine_skills
from hub_client.audit.recalls import disable_recalled_skills, refresh_recalls
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.install.models import Reporter
from hub_client.teams.reporting import report_inventory
from hub_core.scan.engine import compute_ruleset_version


def run_audit(
    inventory: Inventory,
    skipped: SkippedChecks,
    on_progress: Callable[[], object],
    reporter: Reporter,
    *,
    offline: bool,
    quarantine: bool,
    baseline: Baseline,
) -> AuditReport:
    recall_lists = refresh_recalls(
        [scoped_entry.entry for scoped_entry in inventory.entries],
        skipped,
        offline=offline,
        has_unmanaged_skills=inventory.has_unmanaged_skills,
    )
    # Scan before removing anything, because the scan identifies the secrets to rotate.
    items = [item for item in inventory.scan_items(on_progress) if item.report or item.skill.recall]
    record_scan_failures(items, skipped)
    check_unmanaged_skills(items, skipped, offline=offline)
    with report_inventory(offline=offline) as observed:
        observed += list_observed_copies(items)
        if managed := [
            (skill, scoped_entry)
            for skill, scoped_entry, *_ in items
            if scoped_entry and skill.recall
        ]:
            disable_recalled_skills(managed, skipped, reporter)
        skills = [item.skill for item in items]
        for skill in skills:
            if skill.recall and skill.paths and not any(map(os.path.exists, skill.paths)):
                skill.action = "disabled"
        if quarantine:
            quarantine_skills(skills, skipped)
    policies = apply_policies(items, inventory.projects, skipped, offline=offline)
    mark_similar_names(skills)
    for item in items:
        skill = item.skill
        skill.rotate = skill.secrets if skill.recall else []
        skill.recall = skill.recall and replace(skill.recall, fingerprint=None)
        if skill.action:
            skill.former_agents, skill.agents = skill.agents, []
        skill.accept_findings(baseline.find_reasons(skill.name, skill.unaccepted_findings))
        skill.concerns = list_issues(item)
        skill.next_step = describe_skill_step(item)
    issue_counts = Counter(
        kind for skill in skills for kind in {issue.kind for issue in skill.concerns}
    )
    unit_counts = Counter(skill.kind for skill in skills)
    return AuditReport(
        made=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        covers=inventory.covers,
        ruleset=compute_ruleset_version(),
        complete=not skipped,
        gaps=list(skipped),
        recall_lists=recall_lists,
        policies=policies,
        summary={f"{kind}s": unit_counts[kind] for kind in UNIT_KINDS}
        | {kind: issue_counts[kind] for kind in ISSUE_KINDS},
        skills=sort_by_severity(skills),
    )
