"""Finding the accepted and baseline findings of a scan report. The report is not changed."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from hub_client.audit.accepted_findings import AcceptedFindings
from hub_client.audit.baseline import Baseline
from hub_client.audit.discovery import find_project, get_movable_path
from hub_client.audit.lock_index import LockIndex
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.policy.loader import load_policy
from hub_core.errors import SkillwardError
from hub_core.scan.report import Report


class SuppressionFinder:
    """An unreadable lockfile or policy suppresses nothing, and does not fail the scan."""

    def __init__(self, baseline: Baseline, *, trust_lock: bool) -> None:
        self._baseline = baseline
        self._accepted = AcceptedFindings(trust_lock=trust_lock)
        self._lock_index = LockIndex([None], SkippedChecks())
        self._load_policy = cache(lambda project: load_policy(project, offline=True))

    def find_reasons(self, report: Report) -> dict[str, str]:
        """Return the reason for each suppressed finding, by its id."""
        if report.failures or not report.findings:
            return {}
        path = get_movable_path(os.path.abspath(report.path))
        project = find_project(Path(path).parent)
        reasons = self._baseline.find_reasons(report.name, report.findings)
        decisions = self._accepted.find_decisions(report, os.path.realpath(path))
        reasons |= {finding_id: decision.reason for finding_id, decision in decisions.items()}
        with suppress(SkillwardError, OSError):
            self._lock_index.add_scopes([project])
            if locked := self._lock_index.find_entry([path], report.digest):
                is_edited = any(item.is_edit for item in locked.find_drift(Path(path)))
                reasons |= self._accepted.find_approved(
                    report, locked, Path(path), is_edited=is_edited
                )
            if policy := self._load_policy(project):
                approvals = policy.reviews.find_approvals(report).findings
                reasons |= {finding_id: str(review) for finding_id, review in approvals.items()}
        return reasons
