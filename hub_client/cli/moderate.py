"""`skillward moderate`"""

import itertools
from datetime import UTC, datetime

import click
from msgspec.structs import replace

from hub_client.account.registries import select_registry
from hub_client.cli import terminal
from hub_client.cli.options import (
    account_registry_option,
    json_option,
    reason_option,
    yes_option,
)
from hub_client.cli.output.scan import print_report
from hub_client.cli.recall_confirmation import confirm_recall
from hub_client.publish.actions import fetch_decision_targets
from hub_client.registry.references import SkillReference
from hub_core.formatting import truncate_text
from hub_core.schemas.registry import (
    CaseInfo,
    Decision,
    EventInfo,
    ModerationAction,
    QuarantineInfo,
    ReleaseDetail,
)

_PAGE_SIZE = 100

target_argument = click.argument("target", metavar="CASE|OWNER/NAME[@VERSION]")
note_option = click.option("--reason", default="", metavar="TEXT", help="Kept in the event log.")


@click.group("moderate")
def handle_moderate() -> None:
    """Process a registry's moderation queue."""


@handle_moderate.command("queue")
@click.option("--closed", is_flag=True, help="List decided cases instead.")
@account_registry_option
@json_option
def list_cases(closed: bool, registry_name: str | None, as_json: bool) -> None:
    """List held releases, users' reports and look-alike names."""
    api = select_registry(registry_name).api
    cases: list[CaseInfo] = []
    while True:
        after = max((case.id for case in cases), default=0)
        page = api.get(
            "moderation/cases", list[CaseInfo], closed=closed, after=after, limit=_PAGE_SIZE
        )
        cases += (new := [case for case in page if case.id > after])
        if len(new) < _PAGE_SIZE:
            break
    if as_json:
        terminal.print_json({"cases": cases})
    elif not cases:
        terminal.print_stderr("No case has been decided" if closed else "The queue is empty")
    elif closed:
        terminal.print_table(
            ("case", "decided", "kind", "release", "outcome", "by", "reason"),
            [
                (
                    str(case.id),
                    _format_time(case.decided) if case.decided else "",
                    case.kind,
                    f"{case.skill}@{case.version}",
                    case.outcome,
                    case.decided_by,
                    truncate_text(case.decision_reason, 100),
                )
                for case in sorted(cases, key=lambda case: (case.decided or 0, case.id))[::-1]
            ],
        )
    else:
        terminal.print_table(
            ("case", "opened", "kind", "release", "state", "reason"),
            [
                (
                    str(case.id),
                    _format_time(case.opened),
                    case.kind,
                    f"{case.skill}@{case.version}",
                    case.state,
                    truncate_text(case.reason, 100),
                )
                for case in cases
            ],
        )


@handle_moderate.command("quarantines")
@account_registry_option
@json_option
def list_quarantines(registry_name: str | None, as_json: bool) -> None:
    """List the quarantined skills and releases, latest first."""
    api = select_registry(registry_name).api
    skills: list[QuarantineInfo] = []
    for offset in itertools.count(step=_PAGE_SIZE):
        page = api.get(
            "moderation/quarantines", list[QuarantineInfo], offset=offset, limit=_PAGE_SIZE
        )
        skills += page
        if len(page) < _PAGE_SIZE:
            break
    if as_json:
        return terminal.print_json({"quarantines": skills})
    if not skills:
        return terminal.print_stderr("Nothing is quarantined")
    rows = []
    for skill in skills:
        if skill.reason:
            rows.append((skill.skill, skill.imposed_by, truncate_text(skill.reason, 100)))
        rows += [
            (
                f"{skill.skill}@{release.version}",
                release.imposed_by,
                truncate_text(release.reason, 100),
            )
            for release in skill.releases
        ]
    return terminal.print_table(("skill or release", "by", "reason"), rows)


@handle_moderate.command("show")
@click.argument("ref", metavar="OWNER/NAME@VERSION")
@click.option("--file", "file_path", metavar="PATH", help="Print this file of the release.")
@account_registry_option
@json_option
def show_release(ref: str, file_path: str | None, registry_name: str | None, as_json: bool) -> None:
    """Read a release and the registry's scan of it, even while it is held."""
    reference, api = SkillReference.parse(ref), select_registry(registry_name).api
    path = f"skills/{reference.id}/releases/{reference.require_exact_version()}"
    if file_path:
        text = api.get(f"{path}/files/{file_path}", bytes).decode(errors="backslashreplace")
        (terminal.print_json if as_json else terminal.print_text)(text)
        return
    detail = api.get(path, ReleaseDetail)
    if as_json:
        terminal.print_json(detail)
        return
    release = detail.release
    terminal.print_stdout(
        f"{release.skill} {release.version} by {release.publisher} is {release.state}"
    )
    if detail.report:
        print_report(detail.report, show_locations=True)
    terminal.print_table(
        ("file", "bytes"), [(file.path, f"{file.size:,}") for file in detail.files]
    )


def _add_action_command(
    action: ModerationAction, verb: str, summary: str, *, needs_reason: bool = False
) -> None:
    @handle_moderate.command(action, help=summary)
    @target_argument
    @(reason_option if needs_reason else note_option)
    @account_registry_option
    def apply_action(target: str, reason: str, registry_name: str | None) -> None:
        _submit_decision(
            _set_target(target, Decision(ruling=action, reason=reason)), verb, registry_name
        )


def _add_irreversible_command(action: ModerationAction, verb: str, summary: str) -> None:
    @handle_moderate.command(action, help=summary)
    @target_argument
    @reason_option
    @yes_option
    @account_registry_option
    def apply_action(target: str, reason: str, yes: bool, registry_name: str | None) -> None:
        decision = _set_target(target, Decision(ruling=action, reason=reason))
        confirm_recall(select_registry(registry_name), decision, yes)
        _submit_decision(decision, verb, registry_name)


_add_action_command(
    "approve", "Approved", "Approve one case. A release is served once none holds it."
)
_add_action_command("reject", "Rejected", "Reject a held release.", needs_reason=True)
_add_action_command("dismiss", "Dismissed", "Close a report and change nothing.")
_add_action_command(
    "quarantine", "Quarantined", "Recall a release or a skill until you lift it.", needs_reason=True
)
_add_action_command("lift", "Lifted the quarantine of", "End a quarantine.")
_add_irreversible_command("revoke", "Revoked", "Recall a release permanently.")
_add_irreversible_command("purge", "Purged", "Recall a release and delete its files.")


@handle_moderate.command("certify")
@click.argument("skill", metavar="OWNER/NAME")
@click.option("--undo", is_flag=True, help="Remove it from the official tier.")
@note_option
@account_registry_option
def certify_skill(skill: str, undo: bool, reason: str, registry_name: str | None) -> None:
    """Put a skill in the official tier."""
    decision = Decision(ruling="uncertify" if undo else "certify", reason=reason)
    _submit_decision(
        _set_target(skill, decision), "Uncertified" if undo else "Certified", registry_name
    )


@handle_moderate.command("ban")
@click.argument("user")
@click.option("--undo", is_flag=True, help="End the ban.")
@note_option
@account_registry_option
def ban_user(user: str, undo: bool, reason: str, registry_name: str | None) -> None:
    """Ban a user, and quarantine their skills. A ban requires --reason."""
    if not (undo or reason.strip()):
        raise click.UsageError("a ban requires --reason")
    decision = Decision(ruling="unban" if undo else "ban", user=user, reason=reason)
    _submit_decision(decision, "Unbanned" if undo else "Banned", registry_name)


@handle_moderate.command("events")
@click.option("--owner", help="Show only this owner's events.")
@click.option("--before", type=click.IntRange(1), metavar="ID", help="Show only events before ID.")
@click.option("--limit", type=click.IntRange(1, _PAGE_SIZE), default=30, show_default=True)
@account_registry_option
@json_option
def list_events(registry_name: str | None, as_json: bool, **query: object) -> None:
    """Show the event log, newest first."""
    events = select_registry(registry_name).api.get("events", list[EventInfo], **query)
    if as_json:
        terminal.print_json({"events": events})
        return
    terminal.print_table(
        ("id", "when (UTC)", "who", "action", "subject", "details"),
        [
            (
                str(event.id),
                _format_time(event.at),
                event.actor,
                event.action,
                event.subject,
                truncate_text(" ".join(f"{k}={v}" for k, v in event.details.items() if v), 100),
            )
            for event in events
        ],
    )


def _set_target(target: str, decision: Decision) -> Decision:
    if (case_id := target.strip().removeprefix("#")).isdecimal() and len(case_id) < 10:
        return replace(decision, case=int(case_id))
    reference = SkillReference.parse(target)
    version = reference.version_range and reference.require_exact_version()
    return replace(decision, skill=str(reference.id), version=version)


def _format_target(decision: Decision) -> str:
    if decision.case is not None:
        return f"case {decision.case}"
    return decision.user or f"{decision.skill} {decision.version}".strip()


def _submit_decision(decision: Decision, verb: str, registry_name: str | None) -> None:
    registry = select_registry(registry_name)
    registry.api.call("POST", "moderation/decisions", json=decision)
    terminal.print_status(verb, _format_target(decision))
    if decision.ruling == "approve":
        for release in fetch_decision_targets(registry, decision):
            reason = f": {release.reason}" if release.reason else ""
            terminal.print_stderr(f"{release.skill} {release.version} is {release.state}{reason}")


def _format_time(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M}"
