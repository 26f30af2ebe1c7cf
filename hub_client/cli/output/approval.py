"""The details of one skill that awaits approval."""

from hub_client.cli import terminal
from hub_client.cli.output.changes import print_change_summary, print_field, print_file_changes
from hub_client.cli.output.scan import print_capabilities, print_findings, print_unscanned_files
from hub_client.cli.terminal import StyledText, print_stderr, print_wrapped
from hub_client.install.approval import ApprovalDecision, PendingApprovals
from hub_client.install.models import ApprovalItem, ApprovalRequest
from hub_core.formatting import format_count, truncate_text
from hub_core.skill.paths import OMS_SIGNATURE_FILE

UNAPPROVED_LOCK_NOTE = (
    "these are the locked files, but the lockfile does not approve this: "
    "the scanner's rules have changed since, or the lockfile was edited"
)
_MAX_UPDATE_DIFF_LINES = 40
_MAX_DESCRIPTION_LENGTH = 1024


def print_request(item: ApprovalItem, *, with_findings: bool = True) -> None:
    """Print what a command for a single skill shows. An update shows only what is new."""
    request, required = item.request, item.decision.required
    report, changes = request.report, request.changes
    _print_header(request)
    if not changes:
        print_capabilities(report.capabilities, print_wrapped)
    elif required.capabilities:
        print_capabilities(required.capabilities, print_wrapped)
    print_unscanned_files(report.unread, print_wrapped)
    if with_findings:
        unapproved = required.blocks + required.findings + required.unconfirmed
        print_findings(unapproved if changes else report.findings, print_wrapped)
    if is_unapproved_in_lock(item):
        print_field(print_wrapped, "note", UNAPPROVED_LOCK_NOTE)
    if changes:
        print_file_changes(changes.files, print_stderr, limit=_MAX_UPDATE_DIFF_LINES)


def print_full_request(request: ApprovalRequest) -> None:
    """Print every capability with its location, every finding and the whole diff."""
    report = request.report
    _print_header(request)
    description = truncate_text(report.description, _MAX_DESCRIPTION_LENGTH)
    print_field(print_wrapped, "description", description)
    print_field(print_wrapped, "contents", format_count(len(request.skill.files), "file"))
    print_capabilities(report.capabilities, print_wrapped, show_locations=True)
    print_unscanned_files(report.unread, print_wrapped)
    print_findings(report.findings, print_wrapped)
    if request.changes:
        print_file_changes(request.changes.files, print_stderr)


def print_decision(decision: ApprovalDecision, is_update: bool) -> None:
    """Print the gate's decision on a skill for which there is no prompt."""
    required = decision.required
    if not decision.passed:
        text = f"held: {'; '.join(describe_pending_approvals(decision.pending))}"
    elif decision.reviewers and not any(required):
        text = f"passed: approved by {', '.join(decision.reviewers)}"
    elif not any(required):
        text = "passed: nothing new to approve" if is_update else "passed: needs no approval"
    else:
        granted = ["capabilities approved"] if required.capabilities else []
        if findings := required.findings + required.unconfirmed:
            granted.append(f"{format_count(len(findings), 'finding')} accepted")
        if required.blocks:
            granted.append(f"{format_count(len(required.blocks), 'block')} waived for this machine")
        text = f"passed: {', '.join(granted)} on the command line"
    print_field(print_wrapped, "gate", StyledText(text, None if decision.passed else "yellow"))


def is_unapproved_in_lock(item: ApprovalItem) -> bool:
    old, required = item.request.old, item.decision.required
    is_locked = old and old.digest == item.request.entry.digest
    return bool(is_locked and (required.capabilities or required.findings))


def describe_signer(request: ApprovalRequest, location: str) -> str:
    entry, signer = request.entry, request.signer
    owner = entry.skill.partition("/")[0]
    location = (location or "the embedded registry") + (
        f" at {entry.commit[:12]}" if entry.commit else ""
    )
    signature = _describe_signature(request)
    if entry.source == "builtin":
        text = "built in" + (f", and signed by key {signer} of {owner}" if signer else "")
    elif entry.source == "registry":
        signer_text = f"key {signer} of {owner}" if signer else f"{owner} did not sign it"
        text = f"{entry.level}: {signer_text}, at {location}"
    else:
        text = f"from {location}" if signature else f"unsigned: from {location}"
    return f"{text}; {signature}" if signature else text


def _describe_signature(request: ApprovalRequest) -> str:
    if signature := request.entry.signature:
        from hub_core.trust.certificates import decode_certificates, describe_certificate

        roots = " or ".join(map(describe_certificate, decode_certificates(signature.roots)))
        return f"OMS signature verified: signed by {signature.subject}, under the root {roots}"
    skill = request.skill
    if any(prefix + OMS_SIGNATURE_FILE in skill.files for prefix in ("", *skill.skill_prefixes)):
        return "an OMS signature is present and was not verified; `--signer-root` verifies it"
    return ""


def find_previous_signer(request: ApprovalRequest) -> str | None:
    """Return the subject of the previous version's OMS signature, if it differs."""
    old, new = request.old and request.old.signature, request.entry.signature
    return old.subject if old and new and old.subject != new.subject else None


def describe_components(request: ApprovalRequest) -> str:
    """Count a plugin's components by kind. The result is empty for a skill."""
    if not (plugin := request.skill.plugin):
        return ""
    from hub_core.skill.plugin import summarize_components

    return summarize_components(plugin.components)


def describe_release(request: ApprovalRequest) -> str:
    old, entry = request.old, request.entry
    return (f"{old.release} -> " if old and old.digest != entry.digest else "") + entry.release


def describe_pending_approvals(pending: PendingApprovals) -> list[str]:
    if pending.scan_failures:
        return ["the scan did not finish"]
    if pending.policy:
        return ["policy refuses it"]
    if pending.blocks:
        return ["the scan blocks it"]
    parts = []
    if pending.findings:
        parts.append(
            f"{format_count(len(pending.findings), 'finding')} to accept (`--yes` is not enough)"
        )
    if pending.unconfirmed:
        count = format_count(len(pending.unconfirmed), "finding")
        parts.append(f"{count} accepted in the lockfile to confirm here (`--trust-lock` in CI)")
    return [*parts, "its capabilities need approval"] if pending.capabilities else parts


def _print_header(request: ApprovalRequest) -> None:
    entry = request.entry
    print_stderr(StyledText(entry.skill or request.name, bold=True), " ", describe_release(request))
    if request.changes:
        print_change_summary(request.changes, print_wrapped)
    if entry.plugin:
        print_field(
            print_wrapped, "plugin", f"with {format_count(len(entry.plugin.skills), 'skill')}"
        )
    print_field(print_wrapped, "signer", describe_signer(request, entry.location))
    if old_subject := find_previous_signer(request):
        print_field(print_wrapped, "", StyledText(f"was signed by {old_subject}", "yellow"))
    if components := describe_components(request):
        print_field(print_wrapped, "plugin", components)
    print_field(print_wrapped, "scan", terminal.style_verdict(request.report.verdict))
