"""Text that the terminal and HTML reports share."""

import os
import re
from pathlib import Path

from hub_client.audit.models import UNIT_KINDS, AuditReport, RecallListStatus, SkillAuditResult
from hub_core.formatting import format_count, format_timestamp


def describe_recall_list(status: RecallListStatus) -> str:
    if status.state == "refreshed":
        return f"{status.registry} refreshed"
    return f"{status.registry} {status.state}, last checked: {status.last_checked}"


def describe_counts(audit: AuditReport) -> str:
    kinds = (kind for kind in UNIT_KINDS if kind == "skill" or audit.summary[f"{kind}s"])
    *others, last = (format_count(audit.summary[f"{kind}s"], kind) for kind in kinds)
    return f"{', '.join(others)} and {last}" if others else last


def describe_agents(skill: SkillAuditResult) -> str:
    if skill.action:
        return f"no agent, now that it is {skill.action}"
    return ", ".join(skill.agents) or "no agent here"


def describe_decisions(skill: SkillAuditResult) -> list[str]:
    return [
        f"{format_count(len(decision.findings), 'finding')} at {format_timestamp(decision.at)}: "
        f"{decision.reason}"
        for decision in skill.decisions
    ]


def describe_recall_action(skill: SkillAuditResult) -> str:
    backup_paths = ", ".join(map(abbreviate_home, skill.kept_in))
    if skill.action == "quarantined":
        return (
            f"moved to {backup_paths}"
            if backup_paths
            else "moved aside with the skill that holds it"
        )
    if skill.action == "disabled":
        return (
            f"disabled; your edited copy is kept in {backup_paths}" if backup_paths else "disabled"
        )
    return "still in place" if skill.paths else "not enabled"


def abbreviate_home(text: str) -> str:
    """Replace the home directory with `~` in each path in `text`."""
    home = re.escape(os.path.join(Path.home(), ""))
    return re.sub(rf"(?<!\S){home}", lambda _: f"~{os.sep}", text)
