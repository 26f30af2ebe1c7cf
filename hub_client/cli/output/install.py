"""The installer's reporter, and the output of its results."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager

from hub_client.cli import terminal
from hub_client.cli.output.approval import describe_pending_approvals
from hub_client.cli.output.approval_screen import run_approval_screen
from hub_client.cli.output.lock_entry import serialize_entry
from hub_client.cli.terminal import StyledText, TextPart, print_stderr
from hub_client.install.approval import ApprovalOptions, PendingApprovals
from hub_client.install.models import ApprovalItem, ApprovalResponse, InstallResult
from hub_client.install.recalls import list_secret_names
from hub_client.project.installed import describe_loaded_copies
from hub_client.project.scope import InstallScope
from hub_core.errors import SkillwardError
from hub_core.formatting import format_count

_MIN_PROGRESS_TOTAL = 5  # skills
_MIN_SUMMARIZED_RESULTS = 5

_PendingByName = Mapping[str, PendingApprovals]  # of the held skills


class ConsoleReporter:
    def note(self, message: str) -> None:
        print_stderr(StyledText(message, dim=True))

    def warn(self, message: str) -> None:
        terminal.print_warning(message)

    def track_progress(self, label: str, total: int) -> AbstractContextManager[Callable[[], None]]:
        return terminal.track_progress(label, total, shown_from=_MIN_PROGRESS_TOTAL)

    def can_prompt(self) -> bool:
        return terminal.is_interactive()

    def select_skills(self, question: str, descriptions: Mapping[str, str]) -> list[str]:
        from hub_client.cli.output.picker import pick_names

        return pick_names(question, descriptions)

    def request_approvals(
        self, items: Sequence[ApprovalItem], options: ApprovalOptions
    ) -> ApprovalResponse:
        return run_approval_screen(items, options)


def print_results(scope: InstallScope, results: Sequence[InstallResult]) -> None:
    summarized_names = _print_install_summaries(scope, results)
    for result in results:
        is_change = result.action not in ("unchanged", "held", "skipped", "recalled", "failed")
        if is_change and result.name not in summarized_names:
            verb = StyledText(result.action.capitalize(), "green", bold=True)
            terminal.print_paragraph(verb, " ", *_describe_change(scope, result))
            _print_backups(result)
    if skipped := [result.name for result in results if result.action == "skipped"]:
        terminal.print_wrapped(StyledText("Skipped", bold=True), " ", ", ".join(skipped))
    _print_unchanged([result for result in results if result.action == "unchanged"])
    for result in results:
        if result.action == "held":
            _print_held(scope, result)
    _print_approval_hints(scope, results)
    _print_errors(scope, results)
    for result in results:
        if result.quarantine_id:
            cause = "the gate holds it" if result.action == "held" else "the scan blocks it"
            cause = "it is unmanaged" if result.action == "disabled" else cause
            paths = ", ".join(f"`{scope.to_display_path(path)}`" for path in result.quarantined)
            restore = f"`skillward audit --restore {shlex.quote(result.quarantine_id)}`"
            terminal.print_status("Quarantined", f"{paths}: {cause}; {restore} restores it")


def serialize_results(scope: InstallScope, results: Sequence[InstallResult]) -> dict[str, object]:
    messages = (result.failure.message for result in results if result.failure)
    pending_by_name = {r.name: r.pending for r in results if r.action == "held"}
    return {
        "skills": [_serialize_result(scope, r, pending_by_name) for r in results if r.name],
        "errors": list(dict.fromkeys(messages)),
    }


def _serialize_result(
    scope: InstallScope, result: InstallResult, pending_by_name: _PendingByName
) -> dict[str, object]:
    entry, pending = result.entry, result.pending._asdict()
    capabilities = pending.pop("capabilities")
    return {
        "name": result.name,
        "action": result.action,
        **(serialize_entry(entry) if entry else {}),
        **(
            {"level": entry.verified_level, "oms_signer": entry.signature.subject}
            if entry and entry.signature and result.report
            else {}
        ),
        "previous": result.old.release if result.old else None,
        "folders": result.directories,
        "backups": result.backups,
        "still_loaded": result.still_loaded,
        "quarantined": result.quarantined,
        "quarantine_id": result.quarantine_id,
        "scan": result.report,
        "needs": {"powers": capabilities, **pending, "dependencies": result.held_dependencies},
        "next": _build_approval_command(scope, result, pending_by_name),
        "rotate": list_secret_names(entry) if entry and result.action == "recalled" else [],
        "error": result.error and terminal.serialize_error(result.error),
    }


def _build_approval_command(
    scope: InstallScope, result: InstallResult, pending_by_name: _PendingByName
) -> str | None:
    """Return the command that approves `result`. A waiver must be typed, so a block has none."""
    parts = _build_command_parts(scope, result, pending_by_name)
    return f"{parts[0]} {shlex.quote(result.name)}{parts[1]}" if parts else None


def _build_command_parts(
    scope: InstallScope, result: InstallResult, pending_by_name: _PendingByName
) -> tuple[str, str] | None:
    """Return the text of the approval command before and after the skill's name."""
    if result.action != "held":
        return None
    approvals = [pending_by_name[name] for name in (result.name, *result.held_dependencies)]
    if not all(item.is_approvable for item in approvals):
        return None
    ids = dict.fromkeys(
        finding.id for item in approvals for finding in item.findings + item.unconfirmed
    )
    verb = "enable" if result.entry and result.entry.enabled else "update"
    verb = "adopt" if result.is_unmanaged else verb
    options = " --yes" if any(item.capabilities for item in approvals) else ""
    options += "".join(f" --accept {finding_id}" for finding_id in ids)
    return f"skillward {verb}{scope.global_flag}", options


def _print_unchanged(results: Sequence[InstallResult]) -> None:
    pinned = [r.name for r in results if r.entry and r.old and r.entry.signature != r.old.signature]
    if pinned:
        terminal.print_status("Pinned", f"the signer root of {', '.join(pinned)}")
    if count := len(results) - len(pinned):
        terminal.print_status("Checked", format_count(count, "skill"), ": nothing to change")


def _print_held(scope: InstallScope, result: InstallResult) -> None:
    assert result.entry is not None
    dependencies = [f"waits for `{name}`" for name in result.held_dependencies]
    reasons = "; ".join([*describe_pending_approvals(result.pending), *dependencies])
    old = result.old
    kept_version = f"; {old.release} stays" if old and old.digest != result.entry.digest else ""
    terminal.print_paragraph(
        StyledText("Held", "yellow", bold=True),
        f" {_format_title(result)}: {reasons}{kept_version}",
    )
    for violation in result.pending.policy:
        print_stderr("  ", str(violation))
    for advice in dict.fromkeys(violation.advice for violation in result.pending.policy):
        terminal.print_hint(advice)
    for failure in result.pending.scan_failures[:1]:
        terminal.print_hint(f"{failure.message}; run the command again, or choose another version")
    if result.still_loaded:
        terminal.print_warning(describe_loaded_copies(scope, result.name, result.still_loaded))
    if result.pending.blocks:
        rule = result.pending.blocks[0].rule
        remove_hint = f", and remove it with `skillward remove{scope.global_flag} {result.name}`"
        remove_hint = "" if old or result.is_unmanaged else remove_hint
        terminal.print_hint(
            f"do not use this version; read why with `skillward explain {rule}`{remove_hint}"
        )


def _print_approval_hints(scope: InstallScope, results: Sequence[InstallResult]) -> None:
    """Skills with equal options share one command. Findings are accepted one skill at a time."""
    held = {result.name: result for result in results if result.action == "held"}
    pending_by_name = {name: result.pending for name, result in held.items()}
    covered_names = {
        name
        for result in held.values()
        for name in result.held_dependencies
        if result.name not in held[name].held_dependencies
    }
    names_by_command: dict[tuple[str, str], list[str]] = {}
    for result in held.values():
        command = _build_command_parts(scope, result, pending_by_name)
        if command and result.name not in covered_names:
            names_by_command.setdefault(command, []).append(result.name)
    for (prefix, suffix), names in names_by_command.items():
        command_line = f"{prefix} {shlex.join(names)}{suffix}"
        terminal.print_hint(f"if you agree to what is shown above, run `{command_line}`")


def _print_install_summaries(scope: InstallScope, results: Sequence[InstallResult]) -> set[str]:
    """In a terminal, list many new skills in one paragraph. Return the names listed."""
    names_by_roots: dict[str, list[str]] = {}
    for result in results if terminal.is_interactive() else ():
        if result.action == "installed" and not result.backups:
            names_by_roots.setdefault(_format_roots(scope, result), []).append(result.name)
    summarized_names: set[str] = set()
    for roots, names in names_by_roots.items():
        if roots and len(names) >= _MIN_SUMMARIZED_RESULTS:
            terminal.print_status("Installed", f"{format_count(len(names), 'skill')} in {roots}")
            terminal.print_wrapped("  ", ", ".join(sorted(names)))
            summarized_names.update(names)
    return summarized_names


def _format_roots(scope: InstallScope, result: InstallResult) -> str:
    return ", ".join(dict.fromkeys(scope.to_display_path(p.parent) for p in result.directories))


def _print_errors(scope: InstallScope, results: Sequence[InstallResult]) -> None:
    """Print each error once, however many skills it affects."""
    by_message: dict[str, list[InstallResult]] = {}
    for result in results:
        if result.failure:
            by_message.setdefault(result.failure.message, []).append(result)
        elif result.error:
            terminal.print_warning(result.error.message)
            for label, text in result.error.details.items():
                print_stderr(f"  {label}: {text}")
            _print_backups(result)
    for group in by_message.values():
        error = group[0].error
        assert error is not None
        terminal.print_error(SkillwardError(error.message, details=error.details))
        if state := _describe_final_state(scope, group):
            print_stderr(state)
        for result in group:
            _print_backups(result)
        is_updated = (group[0].name, "updated") in (result[:2] for result in results)
        if error.hint and not is_updated:
            terminal.print_hint(error.hint)


def _describe_final_state(scope: InstallScope, group: list[InstallResult]) -> str:
    first = group[0]
    if first.action == "recalled":
        directories = ", ".join(
            scope.to_display_path(directory.parent) for directory in first.directories
        )
        return (
            f"Disabled `{first.name}`: it is gone from {directories}."
            if directories
            else "It is not enabled."
        )
    names = list(dict.fromkeys(result.name for result in group if result.name))
    if len(names) > 1:
        return f"Nothing was changed for {', '.join(names[:8])}{', ...' * (len(names) > 8)}."
    if first.old and names:
        return f"`{first.name}` is still locked at {first.old.release}."
    return f"`{first.name}` was not installed." if names else ""


def _print_backups(result: InstallResult) -> None:
    for backup in result.backups:
        terminal.print_status("Kept", f"the earlier copy of `{result.name}` in {backup}")


def _describe_change(scope: InstallScope, result: InstallResult) -> list[TextPart]:
    parts: list[TextPart] = [_format_title(result)]
    entry = result.entry
    if result.report and entry:
        parts += [
            f" ({entry.verified_level}, scan: ",
            terminal.style_verdict(result.report.verdict),
            ")",
        ]
    if result.directories:
        preposition = "from" if result.action in ("removed", "disabled") else "in"
        parts.append(f" {preposition} {_format_roots(scope, result)}")
    return parts


def _format_title(result: InstallResult) -> str:
    entry, old = result.entry, result.old
    if entry is None:
        return result.name
    old_release = f"{old.release} -> " if old and result.action == "updated" else ""
    if old and old_release and old.release == entry.release:
        old_release = ""
    alias = f" as {result.name}" if entry.skill.partition("/")[2] not in ("", result.name) else ""
    return f"{entry.skill or result.name} {old_release}{entry.release}{alias}"
