"""`skillward yank`"""

import click

from hub_client.account.registries import select_skill_registry
from hub_client.cli import terminal
from hub_client.cli.options import account_registry_option, json_option
from hub_client.publish.actions import submit_action
from hub_client.registry.references import SkillReference


@click.command("yank")
@click.argument("ref", metavar="OWNER/NAME@VERSION")
@click.option("--undo", is_flag=True, help="Make the release installable again.")
@click.option("--reason", default="", help="Shown to users who have installed it.")
@account_registry_option
@json_option
def handle_yank(
    ref: str, undo: bool, reason: str, registry_name: str | None, as_json: bool
) -> None:
    """Exclude a release from new installs. Lockfiles that name it still restore."""
    reference = SkillReference.parse(ref)
    skill, version = reference.id, reference.require_exact_version()
    registry = select_skill_registry(skill, registry_name)
    info = submit_action(
        registry, skill, "unyank" if undo else "yank", version=version, reason=reason
    )
    terminal.print_status("Restored" if undo else "Yanked", f"{skill} {version}")
    if as_json:
        terminal.print_json(info)
