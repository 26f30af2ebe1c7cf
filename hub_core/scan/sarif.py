"""Scan reports as SARIF 2.1.0, for code hosts and editors."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from hub_core.scan.line_hashes import compute_line_hashes
from hub_core.scan.report import Finding, Report
from hub_core.scan.rules import Rule, load_rule_catalog
from hub_core.skill.limits import MAX_FILE_BYTES
from hub_core.skill.scan_input import is_command_file

Json = dict[str, object]

_LEVELS = {"review": "warning", "block": "error"}
_SEVERITIES = {"review": "5.0", "block": "9.0"}  # GitHub ranks security alerts by this number


def to_sarif(
    reports: Sequence[Report],
    *,
    version: str,
    ruleset: str,
    more: Iterable[Rule] = (),
    gaps: Sequence[str] = (),
    suppressions: Mapping[tuple[str, str], str] = {},
) -> Json:
    """`more` holds rules from outside the scanner, and `gaps` the checks that did not run.

    `suppressions` has the justification of each accepted finding, by report path and finding id.
    """
    results = [(report, finding) for report in reports for finding in report.findings]
    # Custom rules are not in the catalog, so their descriptions come from their findings.
    rules = {
        finding.rule: Rule(finding.rule, finding.level, finding.message, finding.message, "", ())
        for _, finding in results
    }
    rules |= load_rule_catalog() | {rule.id: rule for rule in more}
    driver = {
        "name": "Skillward",
        "version": version,
        "rules": [_serialize_rule(rule) for rule in rules.values()],
    }
    skills = [
        {"path": report.path, "digest": report.digest, "verdict": report.verdict}
        for report in reports
    ]
    errors = [{"level": "error", "message": {"text": _escape_message(gap)}} for gap in gaps]
    line_hashes = _hash_result_lines(results)
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not gaps, "toolExecutionNotifications": errors}],
        "results": [
            _serialize_result(
                report, finding, suppressions.get((report.path, finding.id)), line_hashes
            )
            for report, finding in results
        ],
        "properties": {"ruleset": ruleset, "skills": skills},
    }
    return {"version": "2.1.0", "runs": [run]}


def _serialize_rule(rule: Rule) -> Json:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": f"{rule.explanation} {rule.advice}".strip()},
        "defaultConfiguration": {"level": _LEVELS[rule.level]},
        "properties": {
            "tags": ["security", *(f"OWASP-{risk}" for risk in rule.owasp)],
            "security-severity": _SEVERITIES[rule.level],
        },
    }


def _locate_finding(report: Report, finding: Finding) -> tuple[Path, int | None]:
    """The line is None inside an archive: a viewer can open the archive, but not its files."""
    file, is_member, _ = finding.file.partition("!/")
    path = Path(report.path)
    is_zip = path.suffix.lower() == ".zip"
    path = path if is_zip or is_command_file(path) else path / file
    return path, None if is_member or is_zip else max(finding.line, 1)


def _hash_result_lines(results: Iterable[tuple[Report, Finding]]) -> dict[Path, dict[int, str]]:
    lines_by_path: dict[Path, set[int]] = {}
    for report, finding in results:
        path, line = _locate_finding(report, finding)
        lines_by_path.setdefault(path, set()).add(line or 1)
    hashes = {}
    for path, lines in lines_by_path.items():
        with suppress(OSError, ValueError):
            if path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_FILE_BYTES:
                hashes[path] = compute_line_hashes(path.read_bytes(), lines)
    return hashes


def _serialize_result(
    report: Report,
    finding: Finding,
    justification: str | None,
    line_hashes: Mapping[Path, Mapping[int, str]],
) -> Json:
    path, line = _locate_finding(report, finding)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"startLine": line or 1, "snippet": {"text": finding.evidence}}
    message = finding.message + ("" if line else f" (in {finding.file}:{finding.line})")
    fingerprints = {
        "primaryLocationLineHash": line_hashes.get(path, {}).get(line or 1, f"{finding.id}:1"),
        "skillwardFinding/v1": f"{report.name}:{finding.id}",
    }
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.level],
        "message": {"text": _escape_message(message)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "partialFingerprints": fingerprints,
        # An empty list means not suppressed, and a missing one means unknown.
        "suppressions": [{"kind": "external", "status": "accepted", "justification": justification}]
        if justification
        else [],
    }


def _escape_message(text: str) -> str:
    """In a SARIF message, brackets denote a link and braces a placeholder."""
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return text.translate(str.maketrans(escapes))
