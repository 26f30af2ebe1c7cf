"""The table of a command's skills and their capabilities, grouped by signer."""

import posixpath
from collections.abc import Iterator, Sequence

from hub_client.cli import terminal
from hub_client.cli.output.approval import (
    UNAPPROVED_LOCK_NOTE,
    describe_components,
    describe_pending_approvals,
    describe_release,
    describe_signer,
    find_previous_signer,
    is_unapproved_in_lock,
)
from hub_client.cli.output.changes import style_change_summary
from hub_client.cli.output.scan import CAPABILITY_LABELS
from hub_client.cli.terminal import StyledText, TextPart, print_stderr, print_wrapped
from hub_client.install.models import ApprovalItem, ApprovalRequest
from hub_core.diff import describe_capability, group_capabilities
from hub_core.formatting import format_count
from hub_core.scan.report import UNKNOWN

_MAX_NAME_WIDTH = 30
_VERDICT_WIDTH = 8
_PIPE_WIDTH = 120
_LONG_LINE_INDENT = " " * 6
# A longer list of these kinds is shown as a count. The other kinds are always listed in full.
_MAX_LISTED_VALUES = 3
_COUNTED_NOUNS = {"install": "package", "exec": "program"}

_Line = tuple[TextPart, ...]


def print_approval_table(items: Sequence[ApprovalItem], *, list_pending: bool = False) -> None:
    """`list_pending` lists the packages of a skill whose capabilities await approval."""
    name_width = max(terminal.measure_width(_format_name(item.request)) for item in items)
    name_width = max(min(name_width, _MAX_NAME_WIDTH), len("SKILL")) + 2
    groups: dict[str, list[ApprovalItem]] = {}
    for item in sorted(items, key=lambda item: item.request.name):
        groups.setdefault(_describe_source(item.request), []).append(item)
    for source, group in groups.items():
        print_wrapped(StyledText(source, bold=True))
        header = "SKILL".ljust(name_width) + "SCAN".ljust(_VERDICT_WIDTH) + "CAPABILITIES"
        print_stderr("  ", StyledText(header, dim=True))
        for item in group:
            lists_packages = list_pending and bool(item.decision.pending.capabilities)
            _print_row(item.request, list(_iter_lines(item, lists_packages)), name_width)


def _print_row(request: ApprovalRequest, lines: Sequence[_Line], name_width: int) -> None:
    name, report = _format_name(request), request.report
    if terminal.measure_width(name) >= name_width:
        print_stderr("  ", name)
        name = ""
    verdict = terminal.style_verdict(report.verdict)
    if report.failures:
        verdict = StyledText("error", "red", bold=True)
    name_padding = " " * (name_width - terminal.measure_width(name))
    cells: _Line = (name, name_padding, verdict, " " * (_VERDICT_WIDTH - len(verdict.text)))
    indent = name_width + _VERDICT_WIDTH
    width = (terminal.get_width() if terminal.is_interactive() else _PIPE_WIDTH) - indent - 2
    short_lines = _join_lines([line for line in lines if _measure_line(line) <= width], width)
    for line in short_lines or [() if lines else (StyledText("none", dim=True),)]:
        print_stderr("  ", *cells, *line)
        cells = (" " * indent,)
    # A long list would wrap many times in the last column, so it spans all columns.
    for line in lines:
        if _measure_line(line) > width:
            print_wrapped(_LONG_LINE_INDENT, *line)


def _join_lines(lines: Sequence[_Line], width: int) -> list[_Line]:
    joined: list[_Line] = []
    for line in lines:
        if joined and _measure_line(candidate := (*joined[-1], "; ", *line)) <= width:
            joined[-1] = candidate
        else:
            joined.append(line)
    return joined


def _measure_line(line: _Line) -> int:
    return sum(map(terminal.measure_width, line))


def _iter_lines(item: ApprovalItem, lists_packages: bool) -> Iterator[_Line]:
    request, pending = item.request, item.decision.pending
    report, changes = request.report, request.changes
    if not pending.is_approvable:
        yield (StyledText(describe_pending_approvals(pending)[0], "red"),)
    elif report.findings and not changes:
        yield (StyledText(format_count(len(report.findings), "finding"), "yellow"),)
    if is_unapproved_in_lock(item):
        yield (StyledText(UNAPPROVED_LOCK_NOTE, "yellow"),)
    if old_subject := find_previous_signer(request):
        yield (StyledText(f"was signed by {old_subject}", "yellow"),)
    if components := describe_components(request):
        yield StyledText("plugin with ", dim=True), components
    capabilities = report.capabilities
    if changes:
        yield from ((phrase,) for phrase in style_change_summary(changes))
        capabilities = tuple(
            capability
            for capability in item.decision.required.capabilities
            if capability.value not in changes.capabilities_added.get(capability.kind, ())
        )
    values_by_kind = group_capabilities(capabilities)
    for kind, label in CAPABILITY_LABELS.items():
        is_counted = kind in _COUNTED_NOUNS and not (lists_packages and kind == "install")
        for text in _format_values(kind, values_by_kind.get(kind, ()), is_counted):
            yield StyledText(f"{label} ", dim=True), text
    if changes:
        yield (StyledText(f"{format_count(len(changes.files), 'file')} changed", dim=True),)
    if report.unread:
        yield (StyledText(f"{format_count(len(report.unread), 'file')} not read", dim=True),)


def _format_values(kind: str, values: Sequence[str], is_counted: bool) -> Iterator[str]:
    """A value that is chosen at run time is separate, so that no count or long list hides it."""
    names = [describe_capability(kind, value) for value in values if value != UNKNOWN]
    if is_counted and len(names) > _MAX_LISTED_VALUES:
        yield format_count(len(names), _COUNTED_NOUNS[kind])
    elif names:
        yield ", ".join(names)
    if UNKNOWN in values:
        yield describe_capability(kind, UNKNOWN)


def _format_name(request: ApprovalRequest) -> str:
    """A group's heading has the commit, so only a published skill needs its version."""
    return (
        f"{request.name} {describe_release(request)}"
        if request.entry.is_published
        else request.name
    )


def _describe_source(request: ApprovalRequest) -> str:
    entry = request.entry
    if entry.source == "path":
        return describe_signer(request, posixpath.dirname(entry.location) or entry.location)
    return describe_signer(request, entry.location.partition("#")[0])
