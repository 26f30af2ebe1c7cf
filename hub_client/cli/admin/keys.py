"""The `skillward admin` commands for the registry's own keys."""

from pathlib import Path
from typing import Literal, get_args

import click

from hub_client.cli import terminal
from hub_client.cli.options import json_option
from hub_client.cli.server_options import settings_options
from hub_client.server_facade import ServerSettings, open_administration

_KeyName = Literal["root", "online"]
_NEW_FILE = click.Path(path_type=Path, dir_okay=False)

_root_key_option = click.option(
    "--root-key",
    type=click.Path(path_type=Path, exists=True, dir_okay=False),
    help="The root key, if it is offline.",
)


@click.command("take-root-offline")
@click.argument("file", type=_NEW_FILE)
@settings_options
def take_root_offline(file: Path, settings: ServerSettings) -> None:
    """Move the root key out of the data directory, into a new FILE."""
    open_administration(settings).take_root_offline(file)
    terminal.print_status("Moved", f"the root key to `{file}`")
    terminal.print_hint(
        f"`admin renew-root` requires `{file}` yearly; earlier backups still contain the root key"
    )


@click.command("renew-root")
@_root_key_option
@settings_options
@json_option
def renew_root(root_key: Path | None, settings: ServerSettings, as_json: bool) -> None:
    """Sign the root for another two years."""
    root = open_administration(settings).renew_root(root_key)
    terminal.print_status("Signed", f"root {root.version}, valid until {root.expires:%Y-%m-%d}")
    if as_json:
        terminal.print_json(root._asdict())


@click.command("rotate-keys")
@click.option("--only", type=click.Choice(get_args(_KeyName)), help="Replace only this key.")
@_root_key_option
@click.option("--new-root-key", type=_NEW_FILE, help="Write the new root key here, offline.")
@settings_options
@json_option
def rotate_keys(
    only: _KeyName | None,
    root_key: Path | None,
    new_root_key: Path | None,
    settings: ServerSettings,
    as_json: bool,
) -> None:
    """Replace the root key and the online key. Clients update automatically."""
    if new_root_key and only == "online":
        raise click.UsageError("--new-root-key cannot be combined with --only online")
    names = (only,) if only else get_args(_KeyName)
    root = open_administration(settings).rotate_keys(names, root_key, new_root_key)
    replaced = f"the {only} key" if only else "both keys"
    terminal.print_status("Replaced", replaced, f" in root {root.version}")
    terminal.print_hint("create a backup, copy `keys/` to every server, and re-export mirrors")
    if as_json:
        terminal.print_json(root._asdict())


COMMANDS = (take_root_offline, renew_root, rotate_keys)
