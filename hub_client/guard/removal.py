"""Removing, at the start of a session, the skills that a refusal on use cannot contain."""

import os
import shlex
import warnings
from pathlib import Path
from typing import cast

from hub_client.audit.load_check import LoadDecision
from hub_client.guard.checks import describe_refusal
from hub_client.guard.models import IndexedSkill
from hub_client.install.context import open_context
from hub_client.install.models import InstallOptions, Reporter
from hub_client.install.quarantine import quarantine_paths
from hub_client.install.recalls import remove_recalled_copies
from hub_client.project.scope import InstallScope
from hub_client.project.state import get_state_path
from hub_core.errors import SkillwardError, SkillwardWarning
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST


def remove_dangerous_skills(
    results: list[tuple[IndexedSkill, LoadDecision]], project: Path
) -> dict[str, str]:
    """Return a new refusal message for each affected skill, by its real path."""
    messages = {}
    for skill, decision in results:
        if not (decision.refusal and _must_be_removed(skill, decision)):
            continue
        try:
            if decision.is_managed and decision.refusal.kind == "recalled":
                _apply_recalls(project)
            outcome, next_step = "It was disabled.", ""
            if os.path.lexists(skill["paths"][-1]):
                directory = quarantine_paths(skill["label"], _list_movable_paths(skill))
                outcome = f"It was moved to the local quarantine, `{directory}`."
                next_step = (
                    "check what it did while it was enabled; if this is a mistake, run "
                    f"`skillward audit --restore {shlex.quote(directory.name)}`, "
                    "then `skillward audit`"
                )
        except (SkillwardError, OSError) as error:
            outcome, next_step = f"It could not be removed: {error}", ""
        messages[skill["paths"][0]] = f"{describe_refusal(skill, decision, next_step)} {outcome}"
    return messages


def _must_be_removed(skill: IndexedSkill, decision: LoadDecision) -> bool:
    """An agent loads a skill's frontmatter, and starts a plugin's hooks, without any use."""
    kind, directory = decision.refusal and decision.refusal.kind, Path(skill["paths"][0])
    if not skill["is_movable"] or kind not in ("recalled", "blocked"):
        return False
    if kind == "recalled" or os.path.exists(directory / CLAUDE_MANIFEST):
        return True
    if not os.path.isfile(directory / SKILL_FILE):
        return False
    lines = (directory / SKILL_FILE).read_bytes().split(b"\n")
    delimiters = [number for number, line in enumerate(lines, 1) if line.startswith(b"---")]
    frontmatter_end = next((number for number in delimiters if number > 1), 0)
    return any(
        finding.level == "block" and finding.file == SKILL_FILE and finding.line <= frontmatter_end
        for finding in (decision.item.skill.unaccepted_findings if decision.item else ())
    )


def _list_movable_paths(skill: IndexedSkill) -> list[str]:
    """Move a symlink and not its target, which can be the user's own checkout."""
    paths = skill["paths"][1:] or skill["paths"]
    parents = (os.path.realpath(os.path.dirname(path)) for path in paths)
    return list(dict.fromkeys(map(os.path.join, parents, map(os.path.basename, paths))))


def _apply_recalls(project: Path) -> None:
    for scope in (InstallScope(project), InstallScope(None)):
        if get_state_path(scope).exists() or scope.lock_path.exists():
            reporter = cast(Reporter, _WarningReporter())
            with open_context(scope, InstallOptions(offline=True), reporter) as context:
                remove_recalled_copies(context)


class _WarningReporter:
    """The part of `Reporter` that a removal uses. The worker collects warnings for the user."""

    def warn(self, message: str) -> None:
        warnings.warn(message, SkillwardWarning, stacklevel=1)

    note = warn
