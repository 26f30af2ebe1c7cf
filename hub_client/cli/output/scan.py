"""Text output of a scan report: capabilities by kind, then findings with their evidence."""

from collections.abc import Callable, Iterable, Sequence

from hub_client.cli import terminal
from hub_client.cli.terminal import StyledText
from hub_core.diff import describe_capability
from hub_core.formatting import format_count, truncate_text
from hub_core.scan.report import Capability, Finding, Report, UnscannedFile

LineWriter = Callable[..., None]  # `terminal.print_stdout` or `terminal.print_stderr`

# In descending order of risk.
CAPABILITY_LABELS = {
    "autorun": "autoruns",
    "grant": "pre-approves",
    "persist": "changes",
    "file": "reads",
    "env": "secrets",
    "network": "contacts",
    "install": "installs",
    "exec": "runs",
}
_INDENT = "  "
_LABEL_WIDTH = max(map(len, CAPABILITY_LABELS.values())) + 2
_LINE_WIDTH = 96
_EVIDENCE_WIDTH = 240
_MAX_UNSCANNED_LINES = 5


def print_report(
    report: Report, write: LineWriter = terminal.print_stdout, *, show_locations: bool = False
) -> None:
    location = StyledText(f"  {report.path}" if report.path else "", dim=True)
    status = (
        StyledText("unfinished", "red", bold=True)
        if report.failures
        else terminal.style_verdict(report.verdict)
    )
    write(status, " ", StyledText(truncate_text(report.name, 64), bold=True), location)
    if report.capabilities or not report.failures:
        print_capabilities(report.capabilities, write, show_locations=show_locations)
    print_unscanned_files(report.unread, write)
    print_findings(report.findings, write)


def print_capabilities(
    capabilities: Iterable[Capability],
    write: LineWriter = terminal.print_stdout,
    *,
    show_locations: bool = False,
) -> None:
    """Print every capability without truncation, because the user approves this list."""
    distinct = {
        (capability.kind, capability.value): capability
        for capability in reversed(list(capabilities))
    }
    if not distinct:
        write(_INDENT, StyledText("no capabilities found", dim=True))
    for kind, label in CAPABILITY_LABELS.items():
        group = [distinct[key] for key in sorted(distinct) if key[0] == kind]
        # Most skills declare nothing, and then an `undeclared` prefix would be noise.
        has_declared = any(capability.declared for capability in group)
        lines = []
        for declared in (True, False):
            prefix = "undeclared: " if has_declared and not declared else ""
            members = [capability for capability in group if capability.declared == declared]
            if show_locations:
                lines += [
                    f"{prefix}{_describe_value(capability)}  {capability.file}:{capability.line}"
                    for capability in members
                ]
            else:
                lines += [prefix + line for line in _wrap_names(map(_describe_value, members))]
        _write_group(label, lines, write)


def print_findings(findings: Iterable[Finding], write: LineWriter = terminal.print_stdout) -> None:
    """Print findings grouped by rule, most severe first."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in sorted(
        findings, key=lambda finding: (finding.level != "block", finding.message)
    ):
        groups.setdefault((finding.level, finding.rule), []).append(finding)
    for (level, rule), group in groups.items():
        message = group[0].message
        write(
            _INDENT, terminal.style_verdict(level), " ", StyledText(rule, bold=True), ": ", message
        )
        for finding in group:
            if finding.message != message:
                message = finding.message
                write(_INDENT * 2, message)
            location = f"{finding.file}:{finding.line}"
            write(_INDENT * 2, location, StyledText(f"  id {finding.id}", dim=True))
            if finding.evidence:
                write(
                    _INDENT * 3,
                    StyledText(truncate_text(finding.evidence, _EVIDENCE_WIDTH), "cyan"),
                )


def print_unscanned_files(
    unscanned_files: Sequence[UnscannedFile], write: LineWriter = terminal.print_stdout
) -> None:
    files_by_reason: dict[str, list[str]] = {}
    for entry in unscanned_files:
        files_by_reason.setdefault(entry.reason, []).append(entry.file)
    lines = [
        f"{files[0] if len(files) == 1 else format_count(len(files), 'file')}: {reason}"
        for reason, files in files_by_reason.items()
    ]
    if len(lines) > _MAX_UNSCANNED_LINES:
        lines[_MAX_UNSCANNED_LINES:] = [
            f"and {len(lines) - _MAX_UNSCANNED_LINES} more, which `--json` lists"
        ]
    _write_group("not read", lines, write)


def _describe_value(capability: Capability) -> str:
    return describe_capability(capability.kind, capability.value)


def _write_group(label: str, lines: Iterable[str], write: LineWriter) -> None:
    for index, line in enumerate(lines):
        write(_INDENT, StyledText(("" if index else label).ljust(_LABEL_WIDTH), dim=True), line)


def _wrap_names(names: Iterable[str]) -> list[str]:
    width = min(_LINE_WIDTH, terminal.get_width() - 4) if terminal.is_interactive() else _LINE_WIDTH
    lines: list[str] = []
    for name in names:
        if lines and len(lines[-1]) + len(name) < width - _LABEL_WIDTH:
            lines[-1] += f", {name}"
        else:
            lines.append(name)
    return lines
