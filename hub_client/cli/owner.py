"""`skillward owner`."""

import click

from hub_client.account.enrollment import enroll_key
from hub_client.account.key_chain import OwnerKeyManager
from hub_client.account.lookup import get_access_level
from hub_client.account.registries import select_registry
from hub_client.cli import terminal
from hub_client.cli.options import (
    account_registry_option,
    confirm_irreversible,
    json_option,
    yes_option,
)
from hub_client.cli.output.account import print_enrollment, serialize_enrollment
from hub_client.registry.client import Registry
from hub_core.errors import SkillwardError
from hub_core.schemas.accounts import (
    ACCESS_LEVELS,
    AccessLevel,
    Identity,
    MemberInfo,
    MemberRequest,
    OwnerInfo,
    OwnerRequest,
    OwnerSettings,
    satisfies_level,
)
from hub_core.skill.names import check_registry_name


def _parse_name(_: click.Context, parameter: click.Parameter, text: str) -> str:
    return check_registry_name(text.strip().removeprefix("@"), f"{parameter.name} name")


_owner_argument = click.argument("owner", callback=_parse_name)
_user_argument = click.argument("user", callback=_parse_name)


@click.group()
def handle_owner() -> None:
    """Manage organisations and their members."""


@handle_owner.command("list")
@account_registry_option
@json_option
def list_owners(registry_name: str | None, as_json: bool) -> None:
    """Show your user name, and your role with each owner."""
    registry = select_registry(registry_name)
    identity = registry.api.get("me", Identity)
    if as_json:
        return terminal.print_json(identity)
    terminal.print_stderr(f"You are `{identity.user}` at `{registry.name}` ({identity.site_role}).")
    return terminal.print_table(("owner", "role"), [(m.owner, m.role) for m in identity.owners])


@handle_owner.command("create")
@_owner_argument
@click.option("--display-name", default="", help="The name shown on the website.")
@account_registry_option
@json_option
def create_owner(owner: str, display_name: str, registry_name: str | None, as_json: bool) -> None:
    """Create an organisation, with you as its admin and this machine's key as its first."""
    registry = select_registry(registry_name)
    request = OwnerRequest(name=owner, display_name=display_name)
    registry.api.call("POST", "owners", json=request)
    terminal.print_status("Created", f"the organisation `{owner}`")
    result = enroll_key(registry, owner, "admin")
    print_enrollment(registry, result)
    if as_json:
        terminal.print_json(serialize_enrollment(result))


@handle_owner.command("set")
@_owner_argument
@click.option("--display-name", help="The name shown on the website.")
@click.option(
    "--review/--no-review", default=None, help="Hold each release until a maintainer approves it."
)
@account_registry_option
@json_option
def update_owner(
    owner: str,
    display_name: str | None,
    review: bool | None,
    registry_name: str | None,
    as_json: bool,
) -> None:
    """Change an owner's settings."""
    if display_name is None and review is None:
        raise click.UsageError("pass --display-name, --review or --no-review")
    settings = OwnerSettings(display_name=display_name, requires_review=review)
    api = select_registry(registry_name).api
    info = api.call("PATCH", f"owners/{owner}", OwnerInfo, json=settings)
    review_status = "need review" if info.requires_review else "need no review"
    terminal.print_status("Updated", f"`{owner}`; its releases {review_status}")
    if as_json:
        terminal.print_json(info)


@handle_owner.command("members")
@_owner_argument
@account_registry_option
@json_option
def list_members(owner: str, registry_name: str | None, as_json: bool) -> None:
    """List an organisation's members."""
    members = select_registry(registry_name).api.get(f"owners/{owner}/members", list[MemberInfo])
    if as_json:
        return terminal.print_json({"members": members})
    return terminal.print_table(
        ("user", "role"), [(member.user, member.role) for member in members]
    )


@handle_owner.command("add-member")
@_owner_argument
@_user_argument
# With a default, adding a member twice would demote them and withdraw their keys.
@click.option("--role", type=click.Choice(ACCESS_LEVELS), required=True)
@yes_option
@account_registry_option
@json_option
def add_member(
    owner: str, user: str, role: AccessLevel, yes: bool, registry_name: str | None, as_json: bool
) -> None:
    """Add a member, or change their role."""
    registry = select_registry(registry_name)
    _confirm_barred_keys(registry, owner, user, role, yes)
    registry.api.call("PUT", f"owners/{owner}/members/{user}", json=MemberRequest(role))
    terminal.print_status("Set", f"the role of `{user}` in `{owner}` to {role}")
    withdrawn = _withdraw_barred_keys(registry, owner, user)
    if role != "read":
        terminal.print_hint(
            f"to publish, `{user}` runs `skillward login`, and you approve the printed key id"
        )
    if as_json:
        terminal.print_json({"owner": owner, "user": user, "role": role, "withdrawn": withdrawn})


@handle_owner.command("remove-member")
@_owner_argument
@_user_argument
@yes_option
@account_registry_option
@json_option
def remove_member(
    owner: str, user: str, yes: bool, registry_name: str | None, as_json: bool
) -> None:
    """Remove a member and withdraw their keys, including the CI keys that they created."""
    registry = select_registry(registry_name)
    _confirm_barred_keys(registry, owner, user, None, yes)
    registry.api.call("DELETE", f"owners/{owner}/members/{user}")
    terminal.print_status("Removed", f"`{user}` from `{owner}`")
    withdrawn = _withdraw_barred_keys(registry, owner, user)
    if as_json:
        terminal.print_json({"owner": owner, "user": user, "withdrawn": withdrawn})


@handle_owner.command("delete")
@_owner_argument
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
@account_registry_option
@json_option
def delete_owner(owner: str, yes: bool, registry_name: str | None, as_json: bool) -> None:
    """Delete an organisation that has no live releases. Its name cannot be reused."""
    if not yes and not terminal.confirm(f"Delete `{owner}`, and retire its name permanently?"):
        raise SkillwardError(
            f"`{owner}` was not deleted", hint="pass --yes to delete it permanently"
        )
    select_registry(registry_name).api.call("DELETE", f"owners/{owner}")
    terminal.print_status("Deleted", f"`{owner}`")
    if as_json:
        terminal.print_json({"deleted": owner})


def _confirm_barred_keys(
    registry: Registry, owner: str, user: str, role: AccessLevel | None, yes: bool
) -> None:
    """Ask only on a terminal: a script that removes a member must not stop."""
    if yes or not terminal.is_interactive() or get_access_level(registry, owner) == "read":
        return
    key_ids = [
        key.id
        for key in OwnerKeyManager(registry, owner).keys_by_id.values()
        if (key.holder, key.state) == (user, "active") and not satisfies_level(role, key.role)
    ]
    if key_ids:
        confirm_irreversible(f"bar the keys of `{user}` for `{owner}` ({', '.join(key_ids)})", yes)


def _withdraw_barred_keys(registry: Registry, owner: str, user: str) -> list[str]:
    """The registry already rejects barred keys. Once withdrawn, clients reject them too."""
    if get_access_level(registry, owner) != "admin":
        return []
    manager = OwnerKeyManager(registry, owner)
    barred = [
        key.id for key in manager.keys_by_id.values() if (key.holder, key.state) == (user, "barred")
    ]
    if not barred:
        return []
    if (signer := manager.find_admin_key()) is None:
        terminal.print_warning(
            f"the registry rejects the keys of `{user}`, "
            f"but the key chain of `{owner}` still contains them"
        )
        for key in barred:
            command = f"skillward key revoke {key} --owner {owner} --registry {registry.name}"
            terminal.print_hint(f"on a machine with an admin key, run `{command}`")
        return []
    manager.append_link(signer, withdraw=barred)
    for key in barred:
        terminal.print_status("Withdrew", f"key {key}")
    return barred
