"""`skillward token`."""

import click

from hub_client.account.registries import select_registry
from hub_client.cli import terminal
from hub_client.cli.options import account_registry_option, json_option
from hub_client.cli.output.account import format_date
from hub_client.registry.api import ApiClient
from hub_core.errors import SkillwardError
from hub_core.schemas.accounts import (
    ACCESS_LEVELS,
    DEFAULT_TOKEN_DAYS,
    MAX_TOKEN_DAYS,
    AccessLevel,
    Identity,
    NewToken,
    TokenInfo,
    TokenRequest,
)
from hub_core.skill.names import check_registry_name


@click.group()
def handle_token() -> None:
    """Manage access tokens."""


@handle_token.command("create")
@click.argument("label", default="unnamed")
@click.option("--scope", type=click.Choice(ACCESS_LEVELS), default="read", show_default=True)
@click.option("--owner", "owners", multiple=True, help="Limit it to this owner. May be repeated.")
@click.option(
    "--days",
    type=click.IntRange(1, MAX_TOKEN_DAYS),
    help=f"Its lifetime in days.  [default: {DEFAULT_TOKEN_DAYS}]",
)
@account_registry_option
@json_option
def create_token(
    label: str,
    scope: AccessLevel,
    owners: tuple[str, ...],
    days: int | None,
    registry_name: str | None,
    as_json: bool,
) -> None:
    """Create a token and print it. It cannot be shown again."""
    for owner in owners:
        check_registry_name(owner, "owner name")
    request = TokenRequest(label=label, scope=scope, owners=owners, days=days)
    created = _select_remote_api(registry_name).call("POST", "tokens", NewToken, json=request)
    if as_json:
        return terminal.print_json(created)
    terminal.print_status(
        "Created", f"token {created.info.id}: {scope}, until {format_date(created.info.expires)}"
    )
    return terminal.print_stdout(created.token)


@handle_token.command("list")
@account_registry_option
@json_option
def list_tokens(registry_name: str | None, as_json: bool) -> None:
    """List your tokens."""
    api = _select_remote_api(registry_name)
    tokens = api.get("tokens", list[TokenInfo])
    if as_json:
        return terminal.print_json({"tokens": tokens})
    current = api.get("me", Identity).token
    rows = [
        (
            token.id,
            token.scope,
            ", ".join(token.owners or ["all"]),
            format_date(token.expires),
            format_date(token.last_used),
            token.label + (" (in use here)" if current and current.id == token.id else ""),
        )
        for token in tokens
    ]
    return terminal.print_table(("id", "scope", "owners", "expires", "last used", "label"), rows)


@handle_token.command("revoke")
@click.argument("token_id", metavar="ID")
@account_registry_option
@json_option
def revoke_token(token_id: str, registry_name: str | None, as_json: bool) -> None:
    """Revoke a token immediately."""
    # The token itself must not reach a URL, a log or this message.
    if not (token_id.isascii() and token_id.isalnum()):
        raise SkillwardError(
            "ID is not a token id: expected ASCII letters and digits",
            hint="see `skillward token list`",
        )
    _select_remote_api(registry_name).call("DELETE", f"tokens/{token_id}")
    terminal.print_status("Revoked", f"token {token_id}")
    if as_json:
        terminal.print_json({"revoked": token_id})


def _select_remote_api(registry_name: str | None) -> ApiClient:
    registry = select_registry(registry_name)
    if registry.is_embedded:
        raise SkillwardError(
            "the embedded registry needs no tokens",
            hint="to serve it to others, create their tokens with `skillward admin add-user`",
        )
    return registry.api
