"""Reports a fact once per file, however many lines repeat it."""

from collections import defaultdict

from msgspec.structs import replace

from hub_core.scan.collector import ScanCollector
from hub_core.scan.report import Finding, sort_findings

# The message of these rules names the source and the destination of the data.
_FLOW_RULES = ("credential-read", "secret-to-other-host", "data-harvest", "remote-script")
_MAX_LISTED_LINES = 8


def merge_repeated_findings(scan: ScanCollector) -> None:
    """Keep the first of a file's findings with equal messages, and list the others' lines."""
    groups: dict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for finding in sort_findings(scan.findings.values()):
        # A URL's path selects the content on a shared host, so each needs its own approval.
        if finding.rule in _FLOW_RULES and "://" not in finding.evidence:
            groups[finding.rule, finding.file, finding.message].append(finding)
    for first, *repeats in groups.values():
        for finding in repeats:
            del scan.findings[finding.id]
        if lines := sorted({finding.line for finding in repeats} - {first.line}):
            message = f"{first.message} (also {_describe_lines(lines)})"
            scan.findings[first.id] = replace(first, message=message)


def _describe_lines(lines: list[int]) -> str:
    listed = ", ".join(map(str, lines[:_MAX_LISTED_LINES]))
    remainder = len(lines) - _MAX_LISTED_LINES
    suffix = f" and {remainder} more" if remainder > 0 else ""
    return f"{'lines' if len(lines) > 1 else 'line'} {listed}{suffix}"
