"""Deciding whether an agent may load a skill. It uses no network and moves no file."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from hub_client.audit.clawhub import check_unmanaged_skills
from hub_client.audit.discovery import get_movable_path
from hub_client.audit.inventory import Inventory
from hub_client.audit.issues import list_issues
from hub_client.audit.items import InventoryItem
from hub_client.audit.models import IssueKind
from hub_client.audit.policies import apply_policies
from hub_client.audit.skipped_checks import SkippedChecks
from hub_core.errors import SkillwardError

_REFUSING_KINDS = ("recalled", "blocked", "policy", "review")


class LoadRefusal(NamedTuple):
    kind: IssueKind | Literal["failed"]  # one of _REFUSING_KINDS, or `failed`
    message: str  # can contain file names and other text from the skill
    next_step: str


class LoadDecision(NamedTuple):
    name: str
    digest: str
    is_managed: bool
    refusal: LoadRefusal | None  # None if the skill may be loaded
    item: InventoryItem | None = None  # None if the check did not finish


def check_skills(paths: Sequence[str], project: Path) -> dict[str, LoadDecision]:
    """Return a decision for each of `paths`, as seen by an agent that runs in `project`.

    A path is the directory of a skill or plugin, or a command file. The inputs are its content,
    the cached recalls, the policy files, the scope's lockfile and state, `confirmed.json` and
    `decisions.json`. A check that cannot finish is a refusal of the kind `failed`.
    """
    skipped, items = SkippedChecks(), []
    with skipped.capture_errors("the check did not finish"):
        inventory = Inventory((), skipped, project=project, only=[*map(os.path.abspath, paths)])
        items = inventory.scan_items()
        check_unmanaged_skills(items, SkippedChecks(), offline=True)
        apply_policies(items, inventory.projects, skipped, offline=True)
    if skipped:
        refusal = LoadRefusal(
            "failed", skipped[0].message, skipped[0].hint or "run `skillward audit`"
        )
        return {path: LoadDecision(Path(path).name, "", False, refusal) for path in paths}
    decisions = {
        path: LoadDecision(
            item.skill.name, item.skill.digest, bool(item.scoped_entry), _find_refusal(item), item
        )
        for item in items
        for path in item.skill.paths
    }
    return {path: decisions[get_movable_path(os.path.abspath(path))] for path in paths}


def _find_refusal(item: InventoryItem) -> LoadRefusal | None:
    try:
        if item.report and not item.skill.recall:
            item.report.require_finished()
    except SkillwardError as error:
        return LoadRefusal("failed", error.message, "`skillward audit` shows the cause")
    for issue in list_issues(item):
        if issue.kind in _REFUSING_KINDS:
            return LoadRefusal(issue.kind, issue.message, issue.next_step)
    return _find_refusal(item.plugin) if item.plugin else None
