"""`skillward registry`"""

from pathlib import Path

import click

from hub_client.account.credentials import delete_token
from hub_client.account.registries import create_registry_factory, select_registry
from hub_client.cli import terminal
from hub_client.cli.options import json_option, yes_option
from hub_client.http.transport import is_confidential
from hub_client.registry import config
from hub_client.registry.client import Registry
from hub_core.errors import ApprovalRequiredError


@click.group("registry")
def handle_registry() -> None:
    """Add, list or remove registries."""


@handle_registry.command("add")
@click.argument("name")
@click.argument("url")
@click.option("--root", metavar="SHA256", help="Trust it only if its first root has this hash.")
@click.option(
    "--ca-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Check its TLS certificate against this certificate authority.",
)
@click.option("--yes", "-y", is_flag=True, help="Trust its root without confirmation.")
@json_option
def add_registry(
    name: str, url: str, root: str | None, ca_file: Path | None, yes: bool, as_json: bool
) -> None:
    """Trust a registry, or a mirror at a URL or in a directory. The first becomes the default."""
    from hub_client.registry.bootstrap import fetch_untrusted_root

    fetched = fetch_untrusted_root(name, url, root, ca_file)
    entry = fetched.config
    if not is_confidential(entry.url):
        terminal.print_warning(
            f"plain HTTP allows no sign-in, and only `--root` authenticates registry `{name}`"
        )
    question = f"{entry.url} has the root {entry.root}. Trust it?"
    if not (root or yes or fetched.is_known or terminal.confirm(question)):
        raise ApprovalRequiredError(
            f"`{name}` was not added, because its root was not confirmed",
            details={"root": entry.root},
            hint="ask its operator for the root and pass `--root`, or trust this one with `--yes`",
        )
    config.save_registry(name, entry, fetched.first_root)
    is_default = config.get_default_name() == name
    terminal.print_status("Added", f"`{name}` at {entry.url}", " as the default" * is_default)
    terminal.print_stderr(f"  root: {entry.root}")
    if as_json:
        terminal.print_json(_serialize_registry(select_registry(name)))


@handle_registry.command("list")
@json_option
def list_registries(as_json: bool) -> None:
    """List the registries that this machine trusts."""
    rows = [
        _serialize_registry(registry) for registry in create_registry_factory().list_registries()
    ]
    if as_json:
        terminal.print_json({"registries": rows})
        return
    terminal.print_table(
        ("name", "url", "root"),
        [
            (
                f"{row['name']} (default)" if row["default"] else str(row["name"]),
                str(row["url"] or "embedded"),
                str(row["root"] or ""),
            )
            for row in rows
        ],
    )


@handle_registry.command("remove")
@click.argument("name")
def remove_registry(name: str) -> None:
    """Stop using a registry. Installed skills, signing keys, pins and recalls stay."""
    registry, was_default = select_registry(name), config.get_default_name() == name
    config.remove_registry(name)
    delete_token(registry)
    terminal.print_status("Removed", f"`{name}`")
    if was_default and len(create_registry_factory().list_registries()) > 1:
        terminal.print_hint("choose the next default with `skillward registry default NAME`")


@handle_registry.command("reset")
@click.argument("name")
@yes_option
def reset_registry(name: str, yes: bool) -> None:
    """Accept an older index, after its operator restored a backup. Pins and recalls stay."""
    registry = select_registry(name)
    if not yes and not terminal.confirm(f"Has the operator of `{name}` asked you to do this?"):
        raise ApprovalRequiredError(
            f"`{name}` was not reset",
            hint="a stolen key has the same symptoms: ask its operator, then pass `--yes`",
        )
    registry.delete_cached_indexes()
    terminal.print_status("Reset", f"the cached index of `{name}`")


@handle_registry.command("default")
@click.argument("name", required=False)
def show_or_set_default(name: str | None) -> None:
    """Print the default registry's name, or make NAME the default."""
    if name is None:
        terminal.print_stdout(config.get_default_name())
        return
    config.set_default_name(name)
    terminal.print_status("Set", f"`{name}` as the default registry")


def _serialize_registry(registry: Registry) -> dict[str, object]:
    return {
        "name": registry.name,
        "url": registry.url or None,
        # Reading the embedded registry's root would create it.
        "root": None if registry.is_embedded else registry.root,
        "default": registry.name == config.get_default_name(),
    }
