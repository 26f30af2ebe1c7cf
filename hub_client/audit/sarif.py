"""Rendering an audit as SARIF: the scan findings, and one result for each other issue."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from hub_client.audit.models import AuditIssue, AuditReport, SkillAuditResult
from hub_client.audit.rules import RULES
from hub_core.scan.report import Finding, Report
from hub_core.scan.sarif import Json, to_sarif
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST


def render_audit_sarif(audit: AuditReport, version: str) -> Json:
    reports, skipped = [*map(_build_report, audit.skills)], [check.message for check in audit.gaps]
    suppressions = {
        (report.path, finding_id): reason
        for skill, report in zip(audit.skills, reports, strict=True)
        for finding_id, reason in skill.accepted_because.items()
    }
    return to_sarif(
        reports,
        version=version,
        ruleset=audit.ruleset,
        more=RULES.values(),
        gaps=skipped,
        suppressions=suppressions,
    )


def _build_report(skill: SkillAuditResult) -> Report:
    # A skill without files on disk is reported at its lockfile.
    path = skill.paths[0] if skill.paths else skill.origin.lockfile or ""
    directory, file = (path, SKILL_FILE) if skill.paths else os.path.split(path)
    if skill.kind == "plugin" and skill.paths:
        file = CLAUDE_MANIFEST
    with suppress(ValueError):  # code hosts expect paths relative to the repository root
        directory = str(Path(directory).relative_to(Path.cwd()))
    findings = [
        finding for finding in skill.findings if finding.id not in skill.reported_with_plugin
    ]
    findings += [
        _build_finding(skill, issue, file) for issue in skill.concerns if issue.kind in RULES
    ]
    return Report(
        path=directory,
        name=skill.name,
        description=skill.description,
        digest=skill.digest,
        verdict=skill.verdict or "block",
        capabilities=(),
        findings=tuple(findings),
        unread=(),
    )


def _build_finding(skill: SkillAuditResult, issue: AuditIssue, file: str) -> Finding:
    rule, message = RULES[issue.kind], f"{skill.name}: {issue.message}"
    if issue.kind == "recalled" and skill.rotate:
        message += f". Rotate {', '.join(skill.rotate)}"
    # Code hosts track alerts by this id, so its input must not change with the wording.
    key = issue.message.replace("differs by one edit from", "is one slip from", 1)
    identity = hashlib.sha256(f"Concern(kind={issue.kind!a}, message={key!a})".encode()).hexdigest()
    return Finding(identity[:12], rule.id, rule.level, file, 1, "", message)
