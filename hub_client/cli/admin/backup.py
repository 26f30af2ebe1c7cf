"""Backing up, restoring and moving a registry."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import click

from hub_client.cli import terminal
from hub_client.cli.options import PATH, json_option
from hub_client.cli.server_options import settings_options
from hub_client.server_facade import ServerSettings, open_administration
from hub_core.errors import SkillwardError
from hub_core.formatting import format_count, truncate_text

_SOURCE_PATH = click.Path(path_type=Path, exists=True)

_all_public_option = click.option(
    "--all-public", is_flag=True, help="Publish a client's recalls of unknown skills to everyone."
)


@click.command("backup")
@click.argument("directory", type=PATH)
@settings_options
@json_option
def create_backup(directory: Path, settings: ServerSettings, as_json: bool) -> None:
    """Copy the database, the archives and the keys into a new DIRECTORY."""
    manifest = open_administration(settings).create_backup(directory.absolute())
    archives = format_count(manifest.archives, "archive")
    terminal.print_status("Saved", f"the database, the keys and {archives}")
    keys = "the root key and the online key" if manifest.has_root_key else "the online key"
    terminal.print_hint(f"`{directory}` contains {keys}, unencrypted: keep it private")
    if as_json:
        terminal.print_json(manifest)
    _raise_for_missing_archives(manifest.missing)


@click.command("restore")
@click.argument("backup", type=click.Path(path_type=Path, exists=True, file_okay=False))
@click.option(
    "--recover-from",
    "sources",
    type=_SOURCE_PATH,
    multiple=True,
    help="A mirror, later data, or a client's home or recalls.json.",
)
@_all_public_option
@settings_options
@json_option
def restore_backup(
    backup: Path, sources: Sequence[Path], all_public: bool, settings: ServerSettings, as_json: bool
) -> None:
    """Restore BACKUP, keeping later recalls and keys. Stop the servers first."""
    admin = open_administration(settings)
    manifest, recovered, kept_in, is_closed = admin.restore_backup(backup, sources, all_public)
    taken = f"{datetime.fromtimestamp(manifest.taken, UTC):%Y-%m-%d %H:%M} UTC"
    terminal.print_status("Restored", f"the registry {manifest.registry} as of {taken}")
    _print_recovery(recovered.counts, recovered.warnings)
    if kept_in:
        terminal.print_stderr(f"The data that it replaces is in `{kept_in}`")
    if lost := recovered.lost:
        count, names = format_count(len(lost), "release"), truncate_text(", ".join(lost), 200)
        terminal.print_warning(f"not in the backup, so {count} must be published again: {names}")
    terminal.print_hint("releases and accounts created after the backup must be created again")
    if is_closed:
        terminal.print_warning(
            "the registry is closed: skills made private, tokens revoked, users banned and "
            "releases withdrawn after the backup may be unknown"
        )
        terminal.print_hint("repeat those changes, then run `skillward admin confirm-restore`")
    if as_json:
        terminal.print_json(
            {"backup": manifest, "recovered": recovered, "replaced": kept_in, "closed": is_closed}
        )


@click.command("confirm-restore")
@click.option(
    "--private",
    "private_skills",
    multiple=True,
    metavar="OWNER/NAME",
    help="Make this skill private first.",
)
@click.option("--keep-tokens", is_flag=True, help="Keep the backup's tokens, even revoked ones.")
@settings_options
def confirm_restore(
    private_skills: Sequence[str], keep_tokens: bool, settings: ServerSettings
) -> None:
    """Open a registry that `restore` left closed, and revoke all tokens."""
    open_administration(settings).confirm_restore(private_skills, revoke_tokens=not keep_tokens)
    terminal.print_status("Opened", "the registry")
    if not keep_tokens:
        terminal.print_hint("all tokens are revoked: `admin reset-user NAME` issues a new one")


@click.command("recover")
@click.argument("sources", type=_SOURCE_PATH, nargs=-1, required=True)
@_all_public_option
@settings_options
@json_option
def recover_data(
    sources: Sequence[Path], all_public: bool, settings: ServerSettings, as_json: bool
) -> None:
    """Recover lost recalls, key changes and archives.

    A source is a mirror, a backup, a data directory, or a trusted client's home or recalls.json.
    """
    recovered = open_administration(settings).recover_data(sources, all_public)
    _print_recovery(recovered.counts, recovered.warnings)
    if as_json:
        terminal.print_json(recovered)


@click.command("move")
@click.option("--to-database", envvar="SKILLWARD_TO_DATABASE_URL", default="", metavar="URL")
@click.option("--to-store", envvar="SKILLWARD_TO_STORE_URL", default="", metavar="URL")
@settings_options
@json_option
def move_storage(to_database: str, to_store: str, settings: ServerSettings, as_json: bool) -> None:
    """Move to an empty PostgreSQL database, to another store, or both. Stop the servers first."""
    if not (to_database.strip() or to_store.strip()):
        raise click.UsageError("pass --to-database, --to-store or both")
    moved = open_administration(settings).move_storage(to_database.strip(), to_store.strip())
    terminal.print_status("Moved", f"the registry to {moved.database} and {moved.store}")
    if moved.kept_in:
        terminal.print_stderr(f"The old data is in `{moved.kept_in}`")
    terminal.print_hint("run `serve` with the same `--data` and the new `--database` and `--store`")
    if as_json:
        terminal.print_json(moved._asdict())
    _raise_for_missing_archives(moved.missing)


COMMANDS = (create_backup, restore_backup, confirm_restore, recover_data, move_storage)


def _print_recovery(counts: dict[str, int], warnings: Sequence[str]) -> None:
    phrases = [format_count(count, noun) for noun, count in counts.items() if count]
    terminal.print_status("Recovered", ", ".join(phrases) or "nothing more")
    for warning in warnings:
        terminal.print_warning(warning)


def _raise_for_missing_archives(missing: Sequence[str]) -> None:
    if missing:
        raise SkillwardError(
            f"skipped {format_count(len(missing), 'missing or damaged archive')}; "
            "the other steps completed",
            hint="`skillward admin check` lists their releases",
        )
