"""`skillward who-has`"""

import click

from hub_client.account.registries import create_registry_factory
from hub_client.cli import terminal
from hub_client.cli.options import account_registry_option, json_option
from hub_client.cli.terminal import StyledText
from hub_client.policy.loader import load_trusted_rules
from hub_client.policy.organisation import find_organisation_registry, list_organisations
from hub_core.formatting import format_count, format_timestamp
from hub_core.schemas.teams import Exposure, ReportedInstallation


@click.command("who-has")
@click.argument("skill", metavar="OWNER/NAME[@VERSION]|NAME|DIGEST")
@click.option(
    "--owner",
    metavar="ORGANISATION",
    help="Default: the policy's, or else one of which you are an admin.",
)
@account_registry_option
@json_option
def handle_who_has(skill: str, owner: str | None, registry_name: str | None, as_json: bool) -> None:
    """Show who in your organisation has a skill, who has removed it, and what it could read.

    Only the organisation's admins may ask. A NAME or DIGEST also finds skills from git, from
    ClawHub and from other installers.
    """
    registries = create_registry_factory(registry_name)
    organisations = [] if owner or registry_name else list_organisations(load_trusted_rules())
    if organisations:
        owner = organisations[0].name
        registry = find_organisation_registry(registries, organisations[0])
    else:
        registry = registries.select_registry()
    exposure = registry.api.get("exposure", Exposure, skill=skill, owner=owner)
    if as_json:
        return terminal.print_json(exposure)
    _print_summary(exposure)
    if exposure.installations:
        terminal.print_stdout()
        headers = ("state", "user", "machine", "project", "version", "last seen", "could read")
        terminal.print_table(headers, map(_build_installation_row, exposure.installations))
    if exposure.downloads:
        terminal.print_stdout()
        rows = (
            (
                item.user,
                item.version,
                format_timestamp(item.last),
                "yes" if item.has_report else "no",
            )
            for item in exposure.downloads
        )
        terminal.print_table(("downloaded by", "version", "last download", "reported"), rows)
    for step in exposure.list_next_steps():
        terminal.print_hint(step)
    return None


def _print_summary(exposure: Exposure) -> None:
    terminal.print_stdout(StyledText(exposure.subject, bold=True), f" in {exposure.owner}")
    fields = [
        (
            "release",
            f"{item.skill} {item.version}, {item.state}" + (item.reason and f": {item.reason}"),
        )
        for item in exposure.releases
    ]
    removed_count = len(exposure.installations) - exposure.installed_count
    fields += [
        ("could read", ", ".join(exposure.secrets) or "no secret that a scan found"),
        ("contacts", ", ".join(exposure.hosts) or "no host that a scan found"),
        *(("incomplete", gap) for gap in exposure.gaps),
        ("copies", f"{exposure.installed_count:,} installed, {removed_count:,} removed"),
        (
            "downloads",
            format_count(len({item.user for item in exposure.downloads}), "signed-in user"),
        ),
        ("reporting", format_count(exposure.machine_count, "machine")),
    ]
    for label, value in fields:
        terminal.print_stdout(StyledText(f"  {label:<12}", dim=True), value)


def _build_installation_row(item: ReportedInstallation) -> list[terminal.TextPart]:
    state = StyledText("removed", "green") if item.removed else StyledText("installed", "red", True)
    return [
        state,
        item.user,
        item.machine,
        item.project or "(user scope)",
        item.release_label,
        format_timestamp(item.last_seen),
        ", ".join(item.secrets),
    ]
