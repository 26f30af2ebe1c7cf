"""OpenClaw's install policy hook: it receives a staged directory, and returns a decision."""

import sys
import sysconfig
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from hub_client.executables import find_executable
from hub_client.paths import get_data_directory, get_scan_cache_directory
from hub_client.policy.loader import load_policy
from hub_client.resolution.recall_checker import RecallChecker
from hub_client.resolution.recall_refresh import RecallRefresher
from hub_core.errors import SkillwardError
from hub_core.formatting import escape_unprintable, format_count, truncate_text
from hub_core.scan.engine import scan_directories
from hub_core.scan.report import Finding, Verdict, get_worst_verdict
from hub_core.skill.discovery import find_skills
from hub_core.skill.loader import SkillLoader, is_skill_file

HookDecision = Literal["allow", "warn", "block"]

_DECISIONS: dict[Verdict, HookDecision] = {"pass": "allow", "review": "warn", "block": "block"}
# OpenClaw turns a warning of over 4,000 characters into a block that nobody can approve.
_MAX_FINDINGS = 6
_MAX_LINE_LENGTH = 160
_TIMEOUT_MS = 120_000


class _HookOrigin(Struct):
    type: str = ""


class _HookRequest(Struct, rename="camel"):
    protocol_version: Literal[1]
    target_type: str
    source_path: str
    origin: _HookOrigin = msgspec.field(default_factory=_HookOrigin)


class HookResponse(Struct, rename="camel"):
    decision: HookDecision
    reason: str
    findings: list[dict[str, object]] = []
    protocol_version: int = 1


def evaluate_hook_request(request: bytes) -> HookResponse:
    """Every error results in a block. If this process crashes, OpenClaw blocks by itself."""
    try:
        return _evaluate_request(msgspec.json.decode(request, type=_HookRequest))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        return _create_block(f"Skillward does not understand the request: {error}")
    except (SkillwardError, OSError) as error:
        return _create_block(f"Skillward could not scan it: {error}")


def build_openclaw_settings() -> dict[str, object]:
    """OpenClaw refuses a command that is a link, and passes it no environment."""
    program = find_executable("skillward", sysconfig.get_path("scripts")) or sys.argv[0]
    command = {
        "source": "exec",
        "command": str(Path(program).resolve()),
        "args": ["install-policy"],
        "timeoutMs": _TIMEOUT_MS,
        "env": {"SKILLWARD_HOME": str(get_data_directory())},
        "passEnv": ["PATH", "HOME", "SYSTEMROOT", "SKILLWARD_POLICY"],
    }
    return {"enabled": True, "targets": ["skill"], "exec": command}


def _evaluate_request(request: _HookRequest) -> HookResponse:
    if request.origin.type == "doctor":
        return HookResponse("allow", "Skillward is available; `openclaw doctor` installs nothing")
    source = Path(request.source_path)
    if not (source.is_absolute() and source.exists()):
        raise SkillwardError(f"source path `{source}` does not exist or is not absolute")
    if request.target_type != "skill":
        return _evaluate_plugin(source)
    if not any(is_skill_file(child.name) for child in source.iterdir()):
        raise SkillwardError(f"there is no SKILL.md in `{source}`")
    return _evaluate_skills([source])


def _evaluate_plugin(source: Path) -> HookResponse:
    response = _evaluate_skills(list(find_skills([source])) if source.is_dir() else [])
    if response.decision == "block":
        return response
    reason = "Skillward scans skills, and has not scanned this plugin's own code"
    return HookResponse("warn", reason, response.findings)


def _evaluate_skills(directories: list[Path]) -> HookResponse:
    recalls = RecallChecker(RecallRefresher(offline=False))
    for directory in directories if recalls.has_recalls else ():
        manifest = SkillLoader.from_path(directory).pack().skill.manifest
        if recall := recalls.find_by_content(manifest.content_digest):
            release = (
                f"`{recall.skill}` {recall.version}, which was {recall.state}: {recall.reason}"
            )
            return _create_block(f"These are the files of {release}")
    reports = list(scan_directories(directories, cache_dir=get_scan_cache_directory()))
    if failures := [failure for report in reports for failure in report.failures]:
        raise SkillwardError(f"the scan did not finish: {failures[0].message}")
    policy = load_policy(None, offline=True)
    findings: list[Finding] = []
    for report in reports:
        if policy and (violations := policy.find_violations(None, report, {})):
            return _create_block(f"Skillward's policy refuses it: {violations[0]}")
        approved = policy.reviews.find_approvals(report).findings if policy else {}
        findings += (finding for finding in report.findings if finding.id not in approved)
    verdict = get_worst_verdict(finding.level for finding in findings)
    findings.sort(key=lambda finding: finding.level != "block")
    serialized = [_serialize_finding(finding) for finding in findings[:_MAX_FINDINGS]]
    return HookResponse(_DECISIONS[verdict], _format_reason(verdict, findings), serialized)


def _create_block(reason: str) -> HookResponse:
    return HookResponse("block", _format_line(reason, 500))


def _format_reason(verdict: Verdict, findings: list[Finding]) -> str:
    if not findings:
        return "Skillward's scan has no unapproved findings"
    rules = ", ".join(dict.fromkeys(finding.rule for finding in findings))
    effect = "blocks it" if verdict == "block" else "requires a review"
    return _format_line(
        f"Skillward's scan {effect}, with {format_count(len(findings), 'finding')} ({rules}). "
        f"Read why with `skillward explain {findings[0].rule}`.",
        900,
    )


def _serialize_finding(finding: Finding) -> dict[str, object]:
    return {
        "ruleId": finding.rule,
        "severity": "critical" if finding.level == "block" else "warn",
        "message": _format_line(finding.message),
        "file": _format_line(finding.file, 80),
        "line": finding.line,
        "evidence": _format_line(finding.evidence),
    }


def _format_line(text: str, width: int = _MAX_LINE_LENGTH) -> str:
    return truncate_text(escape_unprintable(truncate_text(text, width)), width)
