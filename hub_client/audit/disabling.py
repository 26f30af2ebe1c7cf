"""Disabling an unmanaged skill, by moving its copies to the local quarantine."""

from collections.abc import Sequence
from pathlib import Path

from hub_client.audit.items import InventoryItem
from hub_client.audit.next_steps import format_disable_command
from hub_client.audit.selection import is_path, list_matches, scan_candidates, select_item
from hub_client.install.models import InstallResult
from hub_client.install.quarantine import quarantine_paths
from hub_core.errors import SkillwardError


def select_unmanaged_skills(
    references: Sequence[str], user_scope: bool
) -> dict[str, InventoryItem]:
    """Omit a name that matches no unmanaged skill, so that the installer reports it."""
    items = scan_candidates(references)
    named = [item for item in items if not (item.scoped_entry or (user_scope and item.project))]
    selected = {
        reference: select_item(items if is_path(reference) else named, reference)
        for reference in references
        if list_matches(items if is_path(reference) else named, reference)
    }
    for item in selected.values():
        name, hint = item.skill.name, f"run {format_disable_command(item)}"
        if item.scoped_entry:
            raise SkillwardError(f"`{name}` is managed, so it is disabled by name", hint=hint)
        if (item.plugin or item).skill.uninstall:
            raise SkillwardError(f"an agent installed `{name}`, and would restore it", hint=hint)
        if not (item.plugin or item).skill.agents:
            raise SkillwardError(
                f"no agent loads `{item.skill.paths[0]}` here, so it was not moved",
                hint="run the command in the project that has it",
            )
    return selected


def disable_unmanaged_skill(item: InventoryItem) -> InstallResult:
    skill = item.skill
    try:
        directory = quarantine_paths(skill.name, skill.paths)
    except OSError as error:
        raise SkillwardError(
            f"`{skill.name}` was not disabled: {error}", hint="check the directory's permissions"
        ) from error
    paths = tuple(map(Path, skill.paths))
    return InstallResult(
        skill.name, "disabled", is_unmanaged=True, quarantined=paths, quarantine_id=directory.name
    )
