"""The next step for each issue, as a command that works for that skill."""

import shlex

from hub_client.audit.descriptions import abbreviate_home
from hub_client.audit.items import InventoryItem
from hub_client.audit.models import IssueKind
from hub_client.project.scope import find_scope


def describe_next_step(item: InventoryItem, kind: IssueKind) -> str:
    skill = item.skill
    disable = format_disable_command(item)
    if skill.action:
        kind = "recalled"  # the skill is gone, and its other issues with it
    elif kind == "review" and any(f.level == "block" for f in skill.unaccepted_findings):
        kind = "blocked"
    match kind:
        case "recalled":
            return _describe_recall_step(item)
        case "blocked":
            return (
                f"run {disable}; if the scan is wrong, waive the "
                f"findings with {_format_accept_command(item)}"
            )
        case "review":
            return (
                f"read the findings with `skillward scan {quote_path(skill.paths[0])}`, then run "
                f"{_format_accept_command(item)} or {disable}"
            )
        case "policy":
            return f"run {disable}, or {skill.violations[0].advice}"
        case "drift":
            return (
                f"see the edits with {_format_command(item, 'diff', '--edits')}, and discard them "
                f"with {_format_command(item, 'enable', '--discard-edits')}"
            )
        case "look-alike":
            return f"if it is not the intended skill, run {disable}"
        case "shadowed":
            return f"rename one of them, or run {disable}"
        case "unverified":
            return "run `skillward install` to verify its signature"
        case "unpinned":
            return "ask its author to pin exact versions"


def describe_skill_step(item: InventoryItem) -> str:
    """Return the step for the skill's most severe issue."""
    skill = item.skill
    if item.report and item.report.failures and not skill.recall:
        return f"see why the scan failed with `skillward scan {quote_path(skill.paths[0])}`"
    if skill.concerns:
        return skill.concerns[0].next_step
    return f"see the plugin {skill.plugin}" if skill.plugin else "nothing to do"


def format_disable_command(item: InventoryItem) -> str:
    """An agent restores a plugin that it installed, so only its own command removes one."""
    commands = (item.plugin or item).skill.uninstall
    return " and ".join(f"`{command}`" for command in commands) or _format_command(item, "disable")


def quote_path(path: str) -> str:
    abbreviated = abbreviate_home(path)
    if abbreviated.startswith("~/"):
        return f"~/{shlex.quote(abbreviated[2:])}"
    return shlex.quote(path)


def _describe_recall_step(item: InventoryItem) -> str:
    skill = item.skill
    steps = [f"rotate {', '.join(skill.secrets)}"] if skill.secrets else []
    if item.scoped_entry:
        update, remove = _format_command(item, "update"), _format_command(item, "remove")
        steps.append(f"move to another version with {update}, or run {remove}")
    elif not skill.action:
        steps.insert(0, f"run {format_disable_command(item)}")
    return ", then ".join(steps) or "check what it did while it was enabled"


def _format_accept_command(item: InventoryItem) -> str:
    findings = item.skill.unaccepted_findings
    finding_ids = ",".join(finding.id for finding in findings)
    has_block = any(finding.level == "block" for finding in findings)
    if item.entry:
        plugin_ids = item.plugin_scan.finding_ids if item.plugin_scan else {}
        finding_ids = ",".join(plugin_ids.get(finding.id, finding.id) for finding in findings)
        reason = " --reason TEXT" if has_block else ""
        return _format_command(item, "enable", f"--accept {finding_ids}{reason}")
    selection = f" --accept {finding_ids}" if has_block else ""
    return f"`skillward audit --accept {quote_path(item.skill.paths[0])}{selection} --reason TEXT`"


def _format_command(item: InventoryItem, command: str, options: str = "") -> str:
    if not (locked := item.scoped_entry):
        return f"`skillward {command} {quote_path(item.skill.paths[0])}`"
    line = f"skillward {command}{locked.scope.global_flag} {shlex.quote(locked.name)} {options}"
    if (project := locked.scope.project) and project != find_scope(False).project:
        line = f"cd {quote_path(str(project))} && {line}"
    return f"`{line.strip()}`"
