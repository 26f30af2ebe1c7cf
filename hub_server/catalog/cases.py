"""Opening and closing entries in the moderation queue."""

from collections.abc import Collection, Iterable

from sqlalchemy import bindparam, select

from hub_core.formatting import escape_unprintable, truncate_text
from hub_core.scan.report import Finding, Report
from hub_core.schemas.registry import CaseKind
from hub_server.accounts.users import is_banned
from hub_server.context import Transaction
from hub_server.events.log import SYSTEM
from hub_server.events.task_queue import add_task
from hub_server.storage.tables.catalog import CaseRow, ReleaseRow, SkillRow

# Stored cases and quarantines are matched by these texts, so they must not change.
UNFINISHED = "its scan did not finish, and waits for another try or a moderator"
BAN_REASON = "its owner is banned"

_HOLDING_KINDS: tuple[CaseKind, ...] = ("scan", "look-alike", "review", "quarantine")
_SELECT_OPEN_CASES = (
    select(CaseRow).filter_by(release_id=bindparam("release"), outcome="").order_by(CaseRow.id)
)


def open_case(
    tx: Transaction, release: ReleaseRow, kind: CaseKind, reason: str, by: str = SYSTEM
) -> None:
    tx.add(CaseRow(release=release, kind=kind, reason=reason, opened_by=by, opened=tx.now))


def open_scan_case(tx: Transaction, release: ReleaseRow, report: Report) -> None:
    """Open the case that a first scan requires. An unfinished scan may have missed a `block`."""
    decisive = [finding for finding in report.findings if finding.level == report.verdict]
    summary = summarize_findings(decisive)
    if is_unfinished(report):
        open_case(tx, release, "scan", UNFINISHED)
        add_task(tx, "scan", str(release.id))
    elif report.verdict == "block":
        open_case(tx, release, "scan", f"the scan blocks it: {summary}")
    elif report.verdict == "review":
        open_case(tx, release, "clearance", f"the scan asks for a review: {summary}")


def open_quarantine_case(tx: Transaction, release: ReleaseRow) -> None:
    """Hold a new release of a quarantined skill, unless a moderator has approved it."""
    if not (reason := get_quarantine_reason(tx, release.skill)):
        return
    cases = select(CaseRow.id).filter_by(release_id=release.id, kind="quarantine")
    if not tx.scalar(cases.where(CaseRow.outcome.in_(("", "approve"))).limit(1)):
        open_case(tx, release, "quarantine", f"the skill is quarantined: {reason}")


def get_quarantine_reason(tx: Transaction, skill: SkillRow) -> str:
    """Return why `skill` is quarantined as a whole, or an empty string."""
    return skill.quarantine_reason or (BAN_REASON if is_banned(tx, skill.owner) else "")


def is_unfinished(report: Report) -> bool:
    return any(finding.rule == "scan-failed" for finding in report.findings)


def list_open_cases(tx: Transaction, release: ReleaseRow) -> list[CaseRow]:
    return list(tx.scalars(_SELECT_OPEN_CASES, {"release": release.id}))


def is_holding(case: CaseRow) -> bool:
    return case.kind in _HOLDING_KINDS and case.release.serial is None


def close_cases(
    tx: Transaction, cases: Iterable[CaseRow], outcome: str, by: str = SYSTEM, reason: str = ""
) -> None:
    for case in cases:
        case.outcome, case.decided_by, case.decision_reason = outcome, by, reason
        case.decided_ms = int(tx.context.clock() * 1000)


def summarize_findings(findings: Collection[Finding]) -> str:
    """List rules and locations. Evidence stays in the report, which a purge erases."""
    first_by_rule = {finding.rule: finding for finding in reversed(list(findings))}
    locations = (
        f"{finding.rule} ({finding.file}:{finding.line})"
        for finding in reversed(first_by_rule.values())
    )
    return escape_unprintable(truncate_text(", ".join(locations), 400))
