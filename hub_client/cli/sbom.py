"""`skillward sbom`"""

from pathlib import Path

import click

from hub_client.audit.inventory import record_scan_failures
from hub_client.audit.items import InventoryItem
from hub_client.audit.sbom import render_sbom
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.cli import terminal
from hub_client.cli.audit import (
    all_projects_option,
    build_inventory,
    directories_argument,
    get_version,
)


@click.command()
@directories_argument
@all_projects_option
@click.option("-g", "--global", "user_scope", is_flag=True, help="List only this user's skills.")
@click.option(
    "--json", is_flag=True, expose_value=False, help="Ignored: the output is always JSON."
)
def handle_sbom(directories: tuple[Path, ...], all_projects: bool, user_scope: bool) -> None:
    """Print a CycloneDX 1.6 bill of materials. It contacts no registry and modifies no skill.

    It lists what the agents load here, or what is under each DIRECTORY, and what the lockfiles
    enable. `skillward sbom .` is the project's own.
    """
    skipped = SkippedChecks()
    inventory = build_inventory(directories, skipped, all_projects)
    with terminal.track_progress("Scanning", len(inventory.directories)) as advance:
        items = inventory.scan_items(advance)
    # A partial SBOM would be mistaken for a complete one.
    record_scan_failures(items, skipped)
    skipped.raise_first_error()
    skills = [
        item.skill for item in items if _is_in_use(item) and not (user_scope and item.project)
    ]
    roots = (
        []
        if user_scope
        else [directory.resolve() for directory in directories] or inventory.projects
    )
    subject = ", ".join(root.name for root in roots) or "agent skills"
    click.echo(render_sbom(skills, subject, get_version()))


def _is_in_use(item: InventoryItem) -> bool:
    return bool(item.skill.paths or (item.scoped_entry and item.scoped_entry.entry.enabled))
