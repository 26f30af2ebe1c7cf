"""Text output of an audit: skills with issues, most severe first, and the next steps."""

from hub_client.audit.descriptions import (
    abbreviate_home,
    describe_agents,
    describe_counts,
    describe_decisions,
    describe_recall_action,
    describe_recall_list,
)
from hub_client.audit.models import ISSUE_KINDS, AuditReport, SkillAuditResult
from hub_client.cli import terminal
from hub_client.cli.output.scan import print_capabilities, print_findings
from hub_client.cli.terminal import StyledText, TextPart, print_stdout
from hub_core.errors import SkillwardError
from hub_core.formatting import truncate_text

_MAX_SKILLS_IN_FULL = 10  # above this count, only skills with severe issues are listed
_ALWAYS_SHOWN = ISSUE_KINDS[: ISSUE_KINDS.index("unverified")]
_LABEL_WIDTH = 14
_COLORS: dict[str, str] = {"ok": "green"}
_COLORS |= dict.fromkeys(ISSUE_KINDS, "yellow") | dict.fromkeys(ISSUE_KINDS[:3], "red")


def print_audit(audit: AuditReport, *, verbose: bool) -> None:
    shows_all = verbose or len(audit.rows) <= _MAX_SKILLS_IN_FULL
    shown = [skill for skill in audit.rows if shows_all or _get_worst_kind(skill) in _ALWAYS_SHOWN]
    for skill in shown:
        _print_skill(skill, in_full=shows_all, verbose=verbose)
        print_stdout()
    counts = [f"{audit.summary[kind]:,} {kind}" for kind in ISSUE_KINDS if audit.summary[kind]]
    clean_summary = "no concerns" if audit.complete else "no concerns in what could be checked"
    prefix = "Audited" if audit.complete else StyledText("Incomplete audit of", "red", bold=True)
    print_stdout(prefix, f" {describe_counts(audit)}: {', '.join(counts) or clean_summary}")
    print_stdout(
        "Recalls: ",
        "; ".join(map(describe_recall_list, audit.recall_lists))
        or "not checked; no registry has been added",
    )
    if audit.policies:
        print_stdout("Policy: ", ", ".join(map(abbreviate_home, audit.policies)))
    if hidden := len(audit.rows) - len(shown):
        terminal.print_hint(
            f"`--verbose` shows the other {hidden:,}, and `--html FILE` writes a report"
        )


def print_unresolved_issues(audit: AuditReport) -> None:
    """Print recalls and skipped checks to stderr in every output format."""
    recalled = [skill for skill in audit.skills if skill.recall]
    if recalled:
        names = ", ".join(dict.fromkeys(f"`{skill.name}`" for skill in recalled))
        secrets = ", ".join(dict.fromkeys(name for skill in recalled for name in skill.rotate))
        rotate = {"rotate": secrets or "the scan saw no secret read"}
        terminal.print_error(SkillwardError(f"recalled: {names}", details=rotate))
    if any(skill.paths and not skill.action for skill in recalled):
        terminal.print_hint(
            "a recalled copy is still installed; add `--quarantine` to quarantine it"
        )
    for advice in dict.fromkeys(skill.advice for skill in recalled if skill.advice):
        terminal.print_hint(advice)
    for check in audit.gaps:
        terminal.print_error(SkillwardError(check.message, details=check.details, hint=check.hint))


def _get_worst_kind(skill: SkillAuditResult) -> str:
    return skill.concerns[0].kind if skill.concerns else "ok"


def _print_skill(skill: SkillAuditResult, *, in_full: bool, verbose: bool) -> None:
    worst, origin = _get_worst_kind(skill), skill.origin
    location = StyledText("".join(f"  {abbreviate_home(path)}" for path in skill.paths), dim=True)
    name = StyledText(truncate_text(skill.name, 64), bold=True)
    kind = f" (in the plugin {skill.plugin})" if skill.plugin else f" ({skill.kind})"
    label = "" if kind == " (skill)" else kind
    print_stdout(StyledText(worst, _COLORS[worst], bold=True), " ", name, label, location)
    _print_field("source", f"{origin.source_summary}; {origin.signer_summary}")
    if skill.provides:
        _print_field("skills", truncate_text(", ".join(skill.provides), 4000 if verbose else 200))
    if in_full and skill.verdict:
        _print_field("loaded by", describe_agents(skill))
        _print_field("scan", terminal.style_verdict(skill.verdict))
        print_capabilities(skill.capabilities, show_locations=verbose)
    for decision in describe_decisions(skill) if in_full else ():
        _print_field("accepted", decision)
    for review in skill.reviews if in_full else ():
        _print_field("reviewer", review)
    for issue in skill.concerns:
        _print_field(issue.kind, StyledText(abbreviate_home(issue.message), _COLORS[issue.kind]))
    if skill.recall:
        _print_field("now", describe_recall_action(skill))
        _print_field("rotate", ", ".join(skill.rotate) or "the scan saw no secret read")
    if skill.restore:
        _print_field("to undo", skill.restore)
    for step in dict.fromkeys([skill.next_step, *(issue.next_step for issue in skill.concerns)]):
        _print_field("next", step)
    if verbose:
        print_findings(skill.findings)


def _print_field(label: str, *parts: TextPart) -> None:
    print_stdout("  ", StyledText(label.ljust(_LABEL_WIDTH), dim=True), *parts)
