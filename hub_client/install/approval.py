"""The gate. Every path that enables a skill calls `ApprovalChecker.evaluate_skill`."""

import time
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import field
from msgspec.structs import replace

from hub_client.paths import get_data_directory
from hub_client.policy.violation import Violation
from hub_client.project.lockfile import LockEntry
from hub_client.project.state import Waiver
from hub_client.state_files import VersionedState, read_state, update_state
from hub_core.diff import group_capabilities
from hub_core.scan.finding_ids import is_accepted
from hub_core.scan.report import EVERYTHING, UNKNOWN, Capability, Finding, Report, get_worst_verdict
from hub_core.skill.paths import SKILL_FILE

if TYPE_CHECKING:
    from hub_client.policy.evaluator import InstallPolicy
    from hub_client.policy.review_store import Approvals


class ApprovalOptions(NamedTuple):
    yes: bool = False
    accept: frozenset[str] = frozenset()
    reason: str = ""
    trust_lock: bool = False


class PendingApprovals(NamedTuple):
    capabilities: tuple[Capability, ...] = ()
    findings: tuple[Finding, ...] = ()
    unconfirmed: tuple[Finding, ...] = ()  # accepted in the lockfile, but not on this machine
    blocks: tuple[Finding, ...] = ()
    policy: tuple[Violation, ...] = ()  # cannot be approved
    scan_failures: tuple[Finding, ...] = ()  # cannot be approved

    @property
    def is_approvable(self) -> bool:
        """Whether a prompt can grant everything that is pending."""
        return not (self.blocks or self.policy or self.scan_failures)


class ApprovalDecision(NamedTuple):
    entry: LockEntry  # with its approvals
    required: PendingApprovals  # before this command's options and prompts
    pending: PendingApprovals  # after them
    reviewers: tuple[str, ...] = ()  # whose approval of these files applied

    @property
    def passed(self) -> bool:
        return not any(self.pending)


class _Confirmations(VersionedState):
    findings: dict[str, list[str]] = field(default_factory=dict)  # ids, by the skill's origin


class ApprovalChecker:
    def __init__(
        self,
        options: ApprovalOptions,
        waivers: dict[str, dict[str, Waiver]],
        policy: "InstallPolicy | None",
    ) -> None:
        self._options = options
        self._policy = policy
        self._confirmed = load_confirmed_findings()
        self.waivers = dict(waivers)  # including those that this checker has granted
        self.unused_ids = set(options.accept)

    def evaluate_skill(
        self,
        entry: LockEntry,
        report: Report,
        approved: LockEntry | None,
        *,
        approved_at_prompt: bool = False,
    ) -> ApprovalDecision:
        """Decide on this machine's own `report`. `approved` is a version that passed earlier.

        `approved_at_prompt` grants what the options leave pending, except a block.
        """
        if approved and approved.origin != entry.origin:
            approved = None
        required = self._find_required_approvals(entry, report, approved)
        if reviewed := self._policy and self._policy.reviews.find_approvals(report):
            required = _exclude_reviewed(required, reviewed)
        self.unused_ids -= {finding.id for finding in report.findings}
        waivers = self._collect_waivers(entry, report)
        if report.failures:
            refused = PendingApprovals(blocks=required.blocks, scan_failures=report.failures)
            return ApprovalDecision(entry, refused, refused)
        if self._policy and (violations := self._policy.find_violations(entry, report, waivers)):
            refused = PendingApprovals(policy=tuple(violations))
            return ApprovalDecision(entry, refused, refused)
        pending = self._apply_options(required)
        if any(pending) and not (approved_at_prompt and pending.is_approvable):
            return ApprovalDecision(entry, required, pending)
        if waivers:
            self.waivers[entry.digest] = waivers
        self._save_confirmations(entry, required.findings + required.unconfirmed)
        reason = f": {self._options.reason}" if self._options.reason else ""
        notes = approved.accepted if approved else {}
        # What only a reviewer approved is not recorded, so that a withdrawal takes effect.
        unrecorded_ids = reviewed.findings.keys() - notes.keys() if reviewed else set()
        accepted = {
            finding.id: notes.get(finding.id) or f"{finding.rule} in {finding.file}{reason}"
            for finding in sorted(report.findings, key=lambda finding: finding.id)
            if finding.level == "review" and finding.id not in unrecorded_ids
        }
        capabilities = group_capabilities(report.capabilities)
        entry = replace(entry, capabilities=capabilities, accepted=accepted)
        reviewers = tuple(review.reviewer for review in reviewed.reviews) if reviewed else ()
        return ApprovalDecision(entry, required, PendingApprovals(), reviewers)

    def _find_required_approvals(
        self, entry: LockEntry, report: Report, approved: LockEntry | None
    ) -> PendingApprovals:
        accepted = approved.accepted if approved else {}
        confirmed = self._confirmed.get(entry.origin, ())
        waived = self.waivers.get(entry.digest, {})
        reviews = [finding for finding in report.findings if finding.level == "review"]
        blocks = [finding for finding in report.findings if finding.level == "block"]
        return PendingApprovals(
            capabilities=_find_new_capabilities(entry, report, approved),
            findings=tuple(finding for finding in reviews if not is_accepted(finding, accepted)),
            unconfirmed=tuple(
                finding
                for finding in reviews
                if is_accepted(finding, accepted) and not is_accepted(finding, confirmed)
            ),
            blocks=tuple(finding for finding in blocks if finding.id not in waived),
        )

    def _collect_waivers(self, entry: LockEntry, report: Report) -> dict[str, Waiver]:
        """Return the existing waivers and those in the options, which renew existing ones."""
        _, accepted_ids, reason, _ = self._options
        return self.waivers.get(entry.digest, {}) | {
            finding.id: Waiver(reason, int(time.time()))
            for finding in report.findings
            if reason and finding.level == "block" and finding.id in accepted_ids
        }

    def _apply_options(self, required: PendingApprovals) -> PendingApprovals:
        yes, accepted_ids, reason, trust_lock = self._options

        def exclude_accepted_findings(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
            return tuple(finding for finding in findings if finding.id not in accepted_ids)

        # A user who accepts every finding by id has read the report, including its capabilities.
        findings = required.findings + required.blocks
        has_read_report = bool(findings) and not exclude_accepted_findings(findings)
        return PendingApprovals(
            capabilities=() if yes or has_read_report else required.capabilities,
            findings=exclude_accepted_findings(required.findings),
            unconfirmed=() if trust_lock else exclude_accepted_findings(required.unconfirmed),
            blocks=exclude_accepted_findings(required.blocks) if reason else required.blocks,
        )

    def _save_confirmations(self, entry: LockEntry, findings: tuple[Finding, ...]) -> None:
        if finding_ids := {finding.id for finding in findings}:
            with update_state(_get_confirmations_path(), _Confirmations) as state:
                finding_ids.update(state.findings.get(entry.origin, ()))
                state.findings[entry.origin] = sorted(finding_ids)
            self._confirmed = state.findings


def load_confirmed_findings() -> dict[str, list[str]]:
    return read_state(_get_confirmations_path(), _Confirmations).findings


def add_source_flag_finding(report: Report, entry: LockEntry) -> Report:
    """A version that its source flags as suspicious needs review, like any other finding."""
    if not entry.flagged:
        return report
    message = "the site that it comes from marks this version as suspicious"
    finding_id = entry.digest.removeprefix("sha256:")[:12]
    finding = Finding(finding_id, "flagged-by-source", "review", SKILL_FILE, 1, "", message)
    verdict = get_worst_verdict([report.verdict, "review"])
    return replace(report, verdict=verdict, findings=(*report.findings, finding))


def _exclude_reviewed(required: PendingApprovals, reviewed: "Approvals") -> PendingApprovals:
    def exclude_findings(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
        return tuple(finding for finding in findings if finding.id not in reviewed.findings)

    return PendingApprovals(
        capabilities=tuple(filterfalse(reviewed.covers_capability, required.capabilities)),
        findings=exclude_findings(required.findings),
        unconfirmed=exclude_findings(required.unconfirmed),
        blocks=exclude_findings(required.blocks),
    )


def _get_confirmations_path() -> Path:
    return get_data_directory() / "confirmed.json"


def _find_new_capabilities(
    entry: LockEntry, report: Report, approved: LockEntry | None
) -> tuple[Capability, ...]:
    approved_values = approved.capabilities if approved else {}
    changed_files: set[str] = set()
    if approved and approved.digest != entry.digest:
        difference = approved.manifest.compare(entry.manifest)
        changed_files = {*difference.changed, *difference.extra}

    def is_new(capability: Capability) -> bool:
        is_approved = capability.value in approved_values.get(capability.kind, ())
        # The approval of an open-ended capability expires when the file that uses it changes.
        if capability.value in (UNKNOWN, EVERYTHING):
            return not is_approved or capability.file in changed_files
        return not is_approved and capability.kind != "exec"

    return tuple(filter(is_new, report.capabilities))
