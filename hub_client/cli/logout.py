"""`skillward logout`."""

import click

from hub_client.account import credentials
from hub_client.account.registries import select_registry
from hub_client.cli import terminal
from hub_client.cli.options import json_option
from hub_core.schemas.accounts import Identity


@click.command()
@click.argument("name", required=False)
@click.option("--revoke", is_flag=True, help="Also revoke the token at the registry.")
@json_option
def handle_logout(name: str | None, revoke: bool, as_json: bool) -> None:
    """Delete the saved token for the registry NAME. This machine's signing keys stay."""
    registry = select_registry(name)
    token = None if registry.is_embedded else credentials.load_token(registry)
    if token is None:
        terminal.print_stderr(f"This machine is not signed in to `{registry.name}`.")
    else:
        api = registry.api.with_token(token)
        if revoke and (info := api.get("me", Identity).token):
            api.call("DELETE", f"tokens/{info.id}")
        credentials.delete_token(registry)
        terminal.print_status("Signed out", f"of `{registry.name}`")
    if credentials.get_environment_token(registry):
        terminal.print_warning(
            f"{credentials.TOKEN_VARIABLE} is set, and commands will still use it"
        )
    if as_json:
        terminal.print_json({"registry": registry.name, "signed_out": token is not None})
