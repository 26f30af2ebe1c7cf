"""Selecting one audited skill by the name or path that a user typed."""

import os
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from hub_client.audit.inventory import Inventory
from hub_client.audit.items import InventoryItem
from hub_client.audit.skipped_checks import SkippedChecks
from hub_core.errors import SkillwardError
from hub_core.skill.loader import create_not_found_error, is_skill_file


def scan_candidates(
    references: Sequence[str], directories: Sequence[Path] = (), *, all_projects: bool = False
) -> list[InventoryItem]:
    """Scan what an audit covers, and the paths among `references`."""
    skipped = SkippedChecks()
    paths = [_resolve_path(text) for text in references if is_path(text)]
    inventory = Inventory(directories, skipped, all_projects=all_projects, extra_paths=paths)
    items = [item for item in inventory.scan_items() if item.report]
    # Without its lockfile, a managed skill would be mistaken for an unmanaged one.
    skipped.raise_first_error()
    return items


def select_item(items: Sequence[InventoryItem], reference: str) -> InventoryItem:
    matches = list_matches(items, reference)
    if len(matches) > 1:
        raise SkillwardError(
            f"{len(matches)} different skills are named `{reference}`",
            details={"paths": ", ".join(item.skill.paths[0] for item in matches)},
            hint="specify one of the paths",
        )
    if not matches:
        suggestions = get_close_matches(reference, [item.skill.name for item in items], n=1)
        raise SkillwardError(
            f"no agent loads a skill named `{reference}` here",
            hint=f"did you mean `{suggestions[0]}`?"
            if suggestions
            else "`skillward audit --verbose` lists the skills; a path also works",
        )
    return matches[0]


def list_matches(items: Sequence[InventoryItem], reference: str) -> list[InventoryItem]:
    if is_path(reference):
        real_path = os.path.realpath(_resolve_path(reference))
        return [item for item in items if real_path in map(os.path.realpath, item.skill.paths)]
    matches = [item for item in items if reference in _list_names(item)]
    # A plugin often has the name of its only skill.
    return [item for item in matches if not any(item.plugin is other for other in matches)]


def is_path(reference: str) -> bool:
    """`owner/name` is a name, unless a directory has that path."""
    return (
        reference.startswith((".", "~"))
        or os.path.isabs(reference)
        or (bool(os.path.dirname(reference)) and os.path.exists(reference))
    )


def _resolve_path(reference: str) -> str:
    path = Path(os.path.abspath(os.path.expanduser(reference)))
    if not path.exists():
        raise create_not_found_error(path)
    return str(path.parent if is_skill_file(path.name) else path)


def _list_names(item: InventoryItem) -> list[str]:
    return [item.skill.name, *map(os.path.basename, item.skill.paths)]
