"""Checking, rebuilding and exporting a registry's index."""

from datetime import UTC, datetime
from pathlib import Path

import click

from hub_client.cli import terminal
from hub_client.cli.options import ExitCode, exit_with_highest_severity, json_option
from hub_client.cli.server_options import settings_options
from hub_client.server_facade import ServerSettings, open_administration
from hub_core.formatting import format_count

_REMEDIES = {
    "database": "restore a backup",
    "key": "copy `keys/online.key` from another server or the newest backup",
    "signature": "start the server, or run `skillward admin rebuild-index`",
    "index": "run `skillward admin rebuild-index`",
    "archive": "run `skillward admin recover BACKUP`, or have the same files published again",
}


@click.command("check")
@click.option("--quick", is_flag=True, help="Check only that each archive exists.")
@settings_options
@json_option
def check_integrity(quick: bool, settings: ServerSettings, as_json: bool) -> None:
    """Compare the database with the signed index, the keys and the archives."""
    report = open_administration(settings).check_integrity(quick=quick)
    if as_json:
        terminal.print_json(report)
    elif report.faults:
        rows = [(fault.kind, fault.subject, fault.problem) for fault in report.faults]
        terminal.print_table(("fault", "in", "problem"), rows)
    else:
        root = f"{datetime.fromtimestamp(report.expires['root'], UTC):%Y-%m-%d}"
        archives = format_count(report.archives, "archive")
        terminal.print_status("Sound", f"index, keys and {archives}; the root expires on {root}")
    for warning in report.warnings:
        terminal.print_warning(warning)
    for kind in dict.fromkeys(fault.kind for fault in report.faults):
        terminal.print_hint(f"{kind}: {_REMEDIES[kind]}")
    if report.orphans:
        orphans = format_count(len(report.orphans), "archive")
        terminal.print_hint(f"`skillward admin remove-orphans` deletes {orphans} in no release")
    exit_with_highest_severity(ExitCode.FAILED for _ in report.faults)


@click.command("rebuild-index")
@settings_options
def rebuild_index(settings: ServerSettings) -> None:
    """Rebuild and sign every index from the database."""
    index_count = open_administration(settings).rebuild_index()
    terminal.print_status("Rebuilt", format_count(index_count, "index", "indexes"))


@click.command("remove-orphans")
@settings_options
def remove_orphans(settings: ServerSettings) -> None:
    """Delete the archives that no release references and that are at least an hour old."""
    removed_count = open_administration(settings).remove_orphans()
    terminal.print_status("Removed", format_count(removed_count, "archive"))


@click.command("export")
@click.argument("directory", type=click.Path(path_type=Path, file_okay=False))
@click.option(
    "--days",
    type=click.IntRange(1, 730),
    default=30,
    show_default=True,
    help="Days until the mirror expires. Its clients get no recall until the next export.",
)
@settings_options
@json_option
def export_mirror(directory: Path, days: int, settings: ServerSettings, as_json: bool) -> None:
    """Write a static mirror of the skills that are not private, or update one."""
    mirror = open_administration(settings).export_mirror(directory, days)
    skills, expiry = format_count(mirror.skills, "skill"), f"{mirror.expires:%Y-%m-%d}"
    terminal.print_status("Exported", f"{skills} to `{directory}`, valid until {expiry}")
    terminal.print_hint(f"users run `skillward registry add NAME PATH_OR_URL --root {mirror.root}`")
    if as_json:
        terminal.print_json(mirror._asdict())


COMMANDS = (check_integrity, rebuild_index, remove_orphans, export_mirror)
