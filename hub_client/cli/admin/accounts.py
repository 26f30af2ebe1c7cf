"""The account commands of `skillward admin`."""

from typing import BinaryIO, get_args

import click

from hub_client.cli import terminal
from hub_client.cli.options import json_option
from hub_client.cli.server_options import settings_options
from hub_client.server_facade import ServerSettings, open_accounts
from hub_core.errors import SkillwardError
from hub_core.formatting import format_count
from hub_core.schemas.accounts import SignUp, SiteRole

_MAX_POLICY_READ_BYTES = 2 * 1024 * 1024  # above the server's limit, so that it reports the error


@click.command("add-user")
@click.argument("name")
@click.option("--admin", is_flag=True, help="Give the user the administrator role.")
@settings_options
@json_option
def add_user(name: str, admin: bool, settings: ServerSettings, as_json: bool) -> None:
    """Create a user and print their first token."""
    token = open_accounts(settings).add_user(name, admin=admin)
    terminal.print_status("Added", f"`{name}`", ", an administrator" * admin)
    _print_token(name, token, as_json)


@click.command("users")
@settings_options
@json_option
def list_users(settings: ServerSettings, as_json: bool) -> None:
    """List the users."""
    users = open_accounts(settings).list_users()
    if as_json:
        return terminal.print_json({"users": [user._asdict() for user in users]})
    rows = [
        (user.name, "banned" if user.banned else user.role, ", ".join(["token", *user.signs_in_by]))
        for user in users
    ]
    return terminal.print_table(("user", "role", "signs in by"), rows)


@click.command("set-role")
@click.argument("name")
@click.argument("role", type=click.Choice(get_args(SiteRole)))
@settings_options
def set_role(name: str, role: SiteRole, settings: ServerSettings) -> None:
    """Set a user's role in the registry."""
    open_accounts(settings).set_role(name, role)
    terminal.print_status("Set", f"the role of `{name}` to {role}")


@click.command("reset-user")
@click.argument("name")
@settings_options
@json_option
def reset_user(name: str, settings: ServerSettings, as_json: bool) -> None:
    """Revoke a user's tokens, sessions, password and provider link, and print a new token."""
    token = open_accounts(settings).reset_user(name)
    terminal.print_status("Reset", f"the credentials of `{name}`, except for signing keys")
    _print_token(name, token, as_json)


@click.command("delete-user")
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
@settings_options
def delete_user(name: str, yes: bool, settings: ServerSettings) -> None:
    """Delete a user who has no live releases. The name can never be registered again."""
    if not yes and not terminal.confirm(f"Delete `{name}` and retire the name permanently?"):
        raise SkillwardError(f"`{name}` was not deleted", hint="pass --yes to confirm the deletion")
    open_accounts(settings).delete_user(name)
    terminal.print_status("Deleted", f"`{name}`")


@click.command("reset-keys")
@click.argument("owner")
@click.argument("key", metavar="ID")
@settings_options
def reset_keys(owner: str, key: str, settings: ServerSettings) -> None:
    """Allow the pending key ID to replace OWNER's lost keys.

    Verify the requester's identity first. Every client that pinned the old keys must accept the new
    one.
    """
    open_accounts(settings).allow_key_reset(owner, key.strip().lower())
    terminal.print_status("Allowed", f"that key to replace the keys of `{owner}`")
    terminal.print_hint(
        "the key holder completes the reset with `skillward login`, "
        "or in the embedded registry by publishing"
    )


@click.command("sign-up")
@click.argument("mode", type=click.Choice(get_args(SignUp)), required=False)
@click.option("--domain", "domains", multiple=True, help="Admit verified addresses at this domain.")
@click.option("--claim", "claims", multiple=True, metavar="NAME=VALUE", help="Require this claim.")
@settings_options
@json_option
def configure_sign_up(
    mode: SignUp | None,
    domains: tuple[str, ...],
    claims: tuple[str, ...],
    settings: ServerSettings,
    as_json: bool,
) -> None:
    """Show or set who may create an account: nobody, the OpenID provider's users, or anyone."""
    accounts = open_accounts(settings)
    current, rule = accounts.configure_sign_up(mode, domains, claims), accounts.get_sign_up_rule()
    if current == "provider" and rule.is_empty:
        terminal.print_warning("nobody can sign up until you set a `--domain` or `--claim`")
    if as_json:
        terminal.print_json({"sign_up": current, "domains": rule.domains, "claims": rule.claims})
        return
    terminal.print_stdout(current)
    for name, values in [("domain", rule.domains), *rule.claims.items()]:
        if values:
            terminal.print_stderr(f"  {name}: {' or '.join(values)}")


@click.command("access-policy")
@click.argument("file", type=click.File("rb"), required=False)
@settings_options
@json_option
def configure_access_policy(file: BinaryIO | None, settings: ServerSettings, as_json: bool) -> None:
    """Show the role policy, or replace it with a YAML file. A change applies immediately."""
    source = file.read(_MAX_POLICY_READ_BYTES) if file else None
    policy = open_accounts(settings).configure_access_policy(source)
    if file:
        terminal.print_status("Loaded", format_count(len(policy.roles), "role"))
    if as_json:
        return terminal.print_json(policy)
    rows = [
        (role, level, ", ".join(patterns), ", ".join(_list_role_holders(policy.users, role)))
        for role, grants in policy.roles.items()
        for level, patterns in grants.items()
    ]
    if not rows:
        return terminal.print_stderr("The policy gives no access.")
    return terminal.print_table(("role", "may", "skills", "users"), rows)


COMMANDS = (
    add_user,
    list_users,
    set_role,
    reset_user,
    delete_user,
    reset_keys,
    configure_sign_up,
    configure_access_policy,
)


def _list_role_holders(users: dict[str, list[str]], role: str) -> list[str]:
    return [user for user, roles in users.items() if role in roles]


def _print_token(name: str, token: str, as_json: bool) -> None:
    if as_json:
        terminal.print_json({"user": name, "token": token})
    else:
        terminal.print_stdout(token)
    terminal.print_hint("use the token for `skillward login`, or to set a site password")
