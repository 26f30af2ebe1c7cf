"""`skillward skill`"""

import click

from hub_client.account.registries import select_skill_registry
from hub_client.cli import terminal
from hub_client.cli.options import (
    account_registry_option,
    confirm_irreversible,
    json_option,
    reason_option,
    yes_option,
)
from hub_client.cli.output.account import format_date
from hub_client.cli.recall_confirmation import confirm_recall
from hub_client.cli.terminal import StyledText
from hub_client.publish import actions
from hub_client.registry.client import Registry
from hub_client.registry.references import SkillReference
from hub_core.errors import SkillwardError
from hub_core.formatting import format_count
from hub_core.schemas.registry import AbuseReportRequest, Decision, SkillInfo
from hub_core.skill.names import SkillId

skill_argument = click.argument("ref", metavar="OWNER/NAME")
release_argument = click.argument("ref", metavar="OWNER/NAME@VERSION")


@click.group("skill")
def handle_skill() -> None:
    """Manage a published skill."""


@handle_skill.command("status")
@skill_argument
@account_registry_option
@json_option
def show_status(ref: str, registry_name: str | None, as_json: bool) -> None:
    """Show each release's state and the reason for it. Publishers see held ones too."""
    registry, skill = _resolve_skill(ref, registry_name)
    info = actions.fetch_skill_info(registry, skill)
    if as_json:
        terminal.print_json(info)
        return
    counts = format_count(info.downloads, "download"), format_count(info.stars, "star")
    attributes = [info.tier, "private" if info.private else "public", *counts, *info.topics]
    terminal.print_stdout(StyledText(str(skill), bold=True), "  ", ", ".join(attributes))
    if info.deprecation or info.successor:
        terminal.print_stdout(f"deprecated: {info.deprecation} {info.successor}".strip())
    terminal.print_table(
        ("version", "state", "scan", "published", "by", "tags", "note"),
        [
            (
                release.version,
                StyledText(release.state, None if release.state == "live" else "yellow"),
                terminal.style_verdict(release.verdict),
                format_date(release.published),
                release.publisher,
                " ".join(name for name, version in info.tags.items() if version == release.version),
                release.reason or release.changelog.strip().partition("\n")[0],
            )
            for release in info.releases
        ],
    )


@handle_skill.command("tag")
@release_argument
@click.argument("name", metavar="TAG")
@click.option("--remove", is_flag=True, help="Remove the tag. No version is needed.")
@account_registry_option
@json_option
def tag_release(
    ref: str, name: str, remove: bool, registry_name: str | None, as_json: bool
) -> None:
    """Point a tag, such as `stable`, at a release."""
    reference = SkillReference.parse(ref)
    skill, version = reference.id, "" if remove else reference.require_exact_version()
    registry = select_skill_registry(skill, registry_name)
    info = actions.submit_action(
        registry, skill, "tag", version=version, argument=actions.check_tag(name)
    )
    if remove:
        _print_result("Removed", f"the tag `{name}` from {skill}", info, as_json)
    else:
        _print_result("Tagged", f"{skill} {version} as `{name}`", info, as_json)


@handle_skill.command("deprecate")
@skill_argument
@click.option("--reason", default="", metavar="TEXT", help="Shown to users who install it.")
@click.option("--successor", metavar="OWNER/NAME", help="The skill to use instead.")
@click.option("--undo", is_flag=True, help="End the deprecation.")
@account_registry_option
@json_option
def deprecate_skill(
    ref: str,
    reason: str,
    successor: str | None,
    undo: bool,
    registry_name: str | None,
    as_json: bool,
) -> None:
    """Advise against new use of a skill. It stays installable."""
    if undo == bool(reason.strip() or successor):
        raise click.UsageError("pass `--reason` or `--successor`, or else `--undo` alone")
    registry, skill = _resolve_skill(ref, registry_name)
    argument = str(SkillId.parse(successor)) if successor else ""
    info = actions.submit_action(
        registry, skill, "deprecate", argument=argument, reason=reason.strip()
    )
    _print_result("Restored" if undo else "Deprecated", str(skill), info, as_json)


@handle_skill.command("transfer")
@skill_argument
@click.argument("new_owner")
@yes_option
@account_registry_option
@json_option
def transfer_skill(
    ref: str, new_owner: str, yes: bool, registry_name: str | None, as_json: bool
) -> None:
    """Move a skill to another owner for whom you can publish."""
    registry, skill = _resolve_skill(ref, registry_name)
    confirm_irreversible(f"transfer `{skill}` to `{new_owner}`", yes)
    info = actions.transfer_skill(registry, skill, new_owner)
    _print_result("Transferred", f"{skill} to {info.owner}/{info.name}", info, as_json)


@handle_skill.command("purge")
@release_argument
@reason_option
@yes_option
@account_registry_option
@json_option
def purge_release(
    ref: str, reason: str, yes: bool, registry_name: str | None, as_json: bool
) -> None:
    """Delete a release's files from the registry. Its version cannot be reused."""
    reference = SkillReference.parse(ref)
    skill, version = reference.id, reference.require_exact_version()
    registry = select_skill_registry(skill, registry_name)
    confirm_recall(registry, Decision(ruling="purge", skill=str(skill), version=version), yes)
    info = actions.submit_action(registry, skill, "purge", version=version, reason=reason)
    _print_result("Purged", f"{skill} {version}", info, as_json)
    terminal.print_hint(f"copies may exist, so rotate any secret in `{skill}` {version}")


@handle_skill.command("visibility")
@skill_argument
@click.argument("choice", type=click.Choice(("public", "private")))
@yes_option
@account_registry_option
@json_option
def set_visibility(
    ref: str, choice: str, yes: bool, registry_name: str | None, as_json: bool
) -> None:
    """Show a skill to everyone, or only to its owner's members."""
    registry, skill = _resolve_skill(ref, registry_name)
    if choice == "public":
        confirm_irreversible(f"let anyone download every release of `{skill}`", yes)
    info = actions.submit_action(registry, skill, "visibility", argument=choice)
    _print_result("Made", f"{skill} {choice}", info, as_json)


@handle_skill.command("star")
@skill_argument
@click.option("--undo", is_flag=True, help="Remove your star.")
@account_registry_option
def star_skill(ref: str, undo: bool, registry_name: str | None) -> None:
    """Star a skill."""
    registry, skill = _resolve_skill(ref, registry_name)
    registry.api.call("DELETE" if undo else "PUT", f"skills/{skill}/star")
    terminal.print_status("Unstarred" if undo else "Starred", str(skill))


@handle_skill.command("report")
@click.argument("ref", metavar="OWNER/NAME[@VERSION]")
@reason_option
@account_registry_option
def report_skill(ref: str, reason: str, registry_name: str | None) -> None:
    """Report a skill to the registry's moderators."""
    reference = SkillReference.parse(ref)
    request = AbuseReportRequest(
        reason, reference.version_range and reference.require_exact_version()
    )
    registry = select_skill_registry(reference.id, registry_name)
    registry.api.call("POST", f"skills/{reference.id}/reports", json=request)
    terminal.print_status("Reported", f"{reference.id} to the moderators of `{registry.name}`")


def _resolve_skill(ref: str, registry_name: str | None) -> tuple[Registry, SkillId]:
    skill, version_range = SkillReference.parse(ref)
    if version_range:
        raise SkillwardError(
            f"expected a skill without a version, got `{ref}`", hint=f"pass it as `{skill}`"
        )
    return select_skill_registry(skill, registry_name), skill


def _print_result(verb: str, subject: str, info: SkillInfo, as_json: bool) -> None:
    terminal.print_status(verb, subject)
    if as_json:
        terminal.print_json(info)
