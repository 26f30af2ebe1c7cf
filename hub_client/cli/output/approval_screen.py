"""The approval screen: one question for a command's skills, then one per skill with findings."""

from collections.abc import Iterable, Sequence

from hub_client.cli import terminal
from hub_client.cli.output.approval import print_decision, print_full_request, print_request
from hub_client.cli.output.approval_table import print_approval_table
from hub_client.cli.output.scan import print_findings
from hub_client.cli.terminal import StyledText, print_stderr, print_wrapped
from hub_client.install.approval import ApprovalOptions, PendingApprovals
from hub_client.install.models import ApprovalItem, ApprovalResponse
from hub_core.formatting import format_count


def run_approval_screen(
    items: Sequence[ApprovalItem], options: ApprovalOptions
) -> ApprovalResponse:
    changed = [item for item in items if _needs_display(item)]
    if not (terminal.is_interactive() and any(map(_needs_answer, changed))):
        _print_without_prompt(changed)
        return ApprovalResponse()

    # A restore also shows the skills that the lockfile approves and this machine lacks.
    shown = [item for item in items if _needs_display(item) or not item.request.is_installed]
    if len(shown) == 1:
        print_request(shown[0], with_findings=False)
        needs_question = bool(shown[0].decision.pending.capabilities) or _is_optional(shown[0])
    else:
        print_approval_table(shown)
        _print_refused_findings(shown)
        needs_question = not options.yes
    selected = _ask_for_selection(shown) if needs_question else _get_names(shown)
    if selected is None:
        optional = _get_names(filter(_is_optional, shown))
        return ApprovalResponse(rejected=_get_names(shown) - optional, deselected=optional)
    approvable = [
        item
        for item in shown
        if item.request.name in selected and item.decision.pending.is_approvable
    ]
    return ApprovalResponse(
        approved=_ask_about_findings([item for item in approvable if not item.decision.passed]),
        deselected=_get_names(shown) - selected,
    )


def _print_without_prompt(items: Sequence[ApprovalItem]) -> None:
    if len(items) == 1:
        print_request(items[0])
        print_decision(items[0].decision, is_update=bool(items[0].request.old))
    elif items:
        print_approval_table(items, list_pending=True)
        for item in items:
            _print_evidence(item, item.decision.required)


def _print_refused_findings(items: Iterable[ApprovalItem]) -> None:
    for item in items:
        if not item.decision.pending.is_approvable:
            _print_evidence(item, item.decision.pending)


def _print_evidence(item: ApprovalItem, approvals: PendingApprovals) -> None:
    if findings := approvals.blocks + approvals.findings + approvals.unconfirmed:
        print_stderr()
        print_stderr(StyledText(item.request.name, bold=True))
        print_findings(findings, print_wrapped)


def _ask_for_selection(items: Sequence[ApprovalItem]) -> frozenset[str] | None:
    """Return the selected skills with their dependencies, or None if the answer is no."""
    if len(items) == 1:
        is_confirmed = terminal.confirm(
            f"Enable `{items[0].request.name}` with these capabilities?"
        )
        return _get_names(items) if is_confirmed else None
    requests = {item.request.name: item.request for item in items}
    descriptions = {name: requests[name].report.description for name in sorted(requests)}
    count = sum(item.decision.pending.is_approvable for item in items)
    question = f"Enable {format_count(count, 'skill')} with these capabilities?"
    while True:
        print_stderr()
        answer = terminal.choose_action(question, ("select", "details"))
        if answer in ("yes", "no"):
            return frozenset(requests) if answer == "yes" else None
        from hub_client.cli.output.picker import pick_name, pick_names

        if answer == "details":
            print_full_request(requests[pick_name("Show which skill?", descriptions)])
            continue
        checked = [
            name for name, request in requests.items() if request.old or not request.is_optional
        ]
        names = pick_names("Enable which skills?", descriptions, checked)
        return frozenset(names).union(*(requests[name].dependencies for name in names))


def _ask_about_findings(items: Sequence[ApprovalItem]) -> frozenset[str]:
    """Return the skills whose findings the user accepts, and those that have none."""
    approved = [item for item in items if not _count_findings(item)]
    remaining = [item for item in items if _count_findings(item)]
    # Someone has already accepted these findings, so one question confirms them all.
    locked = [item for item in remaining if not item.decision.pending.findings]
    if len(locked) > 1:
        for item in locked:
            _print_evidence(item, item.decision.pending)
        count = format_count(sum(map(_count_findings, locked)), "finding")
        answer = terminal.choose_action(f"The lockfile accepts these {count}. Confirm?", ("each",))
        approved += locked if answer == "yes" else []
        if answer != "each":
            remaining = [item for item in remaining if item.decision.pending.findings]
    for item in remaining:
        pending = item.decision.pending
        _print_evidence(item, pending)
        question = f"Accept {format_count(_count_findings(item), 'finding')}"
        question += f" and enable `{item.request.name}`?"
        if pending.unconfirmed:
            count = format_count(len(pending.unconfirmed), "finding")
            print_stderr(f"The lockfile accepts {count}, which this machine has not confirmed.")
        if terminal.confirm(question):
            approved.append(item)
    return _get_names(approved)


def _needs_display(item: ApprovalItem) -> bool:
    """Whether the skill is new to the lockfile, lacks an approval or awaits selection."""
    old, entry = item.request.old, item.request.entry
    is_locked = old and (old.digest, old.signature) == (entry.digest, entry.signature)
    return not is_locked or any(item.decision.required) or _is_optional(item)


def _is_optional(item: ApprovalItem) -> bool:
    return item.request.is_optional


def _needs_answer(item: ApprovalItem) -> bool:
    pending = item.decision.pending
    return pending.is_approvable and (any(pending) or _is_optional(item))


def _count_findings(item: ApprovalItem) -> int:
    return len(item.decision.pending.findings + item.decision.pending.unconfirmed)


def _get_names(items: Iterable[ApprovalItem]) -> frozenset[str]:
    return frozenset(item.request.name for item in items)
