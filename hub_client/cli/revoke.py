"""`skillward revoke`"""

import click

from hub_client.account.registries import select_skill_registry
from hub_client.cli import terminal
from hub_client.cli.options import (
    account_registry_option,
    json_option,
    reason_option,
    yes_option,
)
from hub_client.cli.recall_confirmation import confirm_recall
from hub_client.publish.actions import submit_action
from hub_client.registry.references import SkillReference
from hub_core.schemas.registry import Decision


@click.command("revoke")
@click.argument("ref", metavar="OWNER/NAME@VERSION")
@reason_option
@yes_option
@account_registry_option
@json_option
def handle_revoke(
    ref: str, reason: str, yes: bool, registry_name: str | None, as_json: bool
) -> None:
    """Recall a release permanently. Installed copies are disabled at their next online command."""
    reference = SkillReference.parse(ref)
    skill, version = reference.id, reference.require_exact_version()
    registry = select_skill_registry(skill, registry_name)
    confirm_recall(registry, Decision(ruling="revoke", skill=str(skill), version=version), yes)
    info = submit_action(registry, skill, "revoke", version=version, reason=reason)
    terminal.print_status("Revoked", f"{skill} {version}: {reason}")
    if as_json:
        terminal.print_json(info)
    registry.index.refresh()
    registry.index.fetch_recalls([skill])  # so that offline commands here reject it too
