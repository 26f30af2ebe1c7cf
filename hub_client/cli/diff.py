import click
from msgspec import to_builtins

from hub_client.cli import terminal
from hub_client.cli.install_runner import complete_names, offline_option
from hub_client.cli.options import global_option, json_option, registry_option
from hub_client.cli.output.changes import print_change_summary, print_file_changes
from hub_client.cli.output.install import ConsoleReporter
from hub_client.cli.output.lock_entry import serialize_entry
from hub_client.cli.output.scan import print_findings
from hub_client.cli.registry_pages import resolve_registry_pages
from hub_client.cli.terminal import StyledText
from hub_client.install.context import open_context
from hub_client.install.diff import VersionComparator
from hub_client.install.models import InstallOptions
from hub_client.project.scope import find_scope


@click.command()
@click.argument("first", metavar="REF", shell_complete=complete_names)
@click.argument("second", metavar="[REF|SOURCE]", required=False)
@click.option(
    "-s",
    "--skill",
    "skill_name",
    default="",
    metavar="NAME",
    help="Select from a multi-skill source.",
)
@click.option("--edits", is_flag=True, help="Compare an installed skill with its edited copy.")
@registry_option
@offline_option
@global_option
@json_option
def handle_diff(
    first: str,
    second: str | None,
    skill_name: str,
    edits: bool,
    registry_name: str | None,
    offline: bool,
    user_scope: bool,
    as_json: bool,
) -> None:
    """Show what changed between two versions: capabilities and signer, then the text.

    \b
      skillward diff pdf-tools                   what an update would bring
      skillward diff pdf-tools --edits           your local edits
      skillward diff acme/pdf-tools@1.0.0 1.1.0
      skillward diff acme/pdf-tools ./pdf-tools
      skillward diff pdf-tools github:acme/skills@v2
    """
    if edits and second:
        raise click.UsageError(f"--edits takes one installed skill; got a second, `{second}`")

    (first, *others), registry_name = resolve_registry_pages(
        [first, *filter(None, [second])], registry_name
    )
    second = others[0] if others else None
    with open_context(
        find_scope(user_scope),
        InstallOptions(offline=offline, registry=registry_name),
        ConsoleReporter(),
    ) as context:
        comparator = VersionComparator(
            context, context.registries.select_registry().name if registry_name else "", skill_name
        )
        if second:
            old, new, changes = comparator.compare_versions(first, second)
        else:
            old, new, changes = (
                comparator.compare_with_edits(first)
                if edits
                else comparator.compare_with_update(first)
            )
    if as_json:
        terminal.print_json(
            {"old": serialize_entry(old), "new": serialize_entry(new), **to_builtins(changes)}
        )
        return
    sides = (f"{e.skill or e.location} {e.release} ({e.level})" for e in (old, new))
    terminal.print_stdout(StyledText(" -> ".join(sides), bold=True))
    print_change_summary(changes, terminal.print_stdout)
    print_findings(changes.findings_added)
    print_file_changes(changes.files, terminal.print_stdout)
    if not changes.files:
        terminal.print_stdout("  The files are the same.")
