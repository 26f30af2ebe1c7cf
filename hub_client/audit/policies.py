"""Applying each project's policy to its own skills."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from hub_client.audit.accepted_findings import inherit_reasons
from hub_client.audit.items import InventoryItem
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.policy.loader import load_policy

if TYPE_CHECKING:
    from hub_client.policy.evaluator import InstallPolicy


def apply_policies(
    items: Sequence[InventoryItem],
    projects: Sequence[Path],
    skipped: SkippedChecks,
    *,
    offline: bool,
) -> list[str]:
    """Apply the rules and trusted reviews to each skill, and return the policy files applied."""
    by_project: dict[Path | None, list[InventoryItem]] = {
        project: [] for project in (None, *projects)
    }
    for item in items:
        by_project.setdefault(item.project, []).append(item)
    files: list[Path] = []
    for project, group in by_project.items():
        with skipped.capture_errors("a policy was not applied"):
            if policy := load_policy(project, offline=offline):
                files += policy.files
                policy.prefetch_metadata(item.entry for item in group if item.entry)
                for item in group:
                    _apply_policy(policy, item)
    return [*map(str, dict.fromkeys(files))]


def _apply_policy(policy: "InstallPolicy", item: InventoryItem) -> None:
    skill, scan = item.skill, item.plugin_scan
    if report := scan.report if scan else item.report:
        container = item.container and item.container.skill
        skill.violations = policy.find_violations(
            item.entry, report, item.waivers, container_digest=container.digest if container else ""
        )
        approvals = policy.reviews.find_approvals(report).findings
        reasons = {finding_id: str(review) for finding_id, review in approvals.items()}
        skill.accept_findings(inherit_reasons(scan.finding_ids, reasons) if scan else reasons)
        skill.reviews = [str(review) for review in policy.reviews.list_reviews(report.digest)]
        # A review of the container covers these files too, under other finding ids.
        if (
            container
            and container.reviews
            and not (container.unaccepted_findings or container.violations)
        ):
            finding_ids = (
                skill.reported_with_plugin if item.plugin else [f.id for f in skill.findings]
            )
            skill.accept_findings(dict.fromkeys(finding_ids, f"accepted with {container.name}"))
