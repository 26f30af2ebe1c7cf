"""`skillward key`."""

import re
from typing import get_args

import click
from msgspec.structs import asdict

from hub_client.account import credentials, enrollment
from hub_client.account.key_chain import OwnerKeyManager
from hub_client.account.lookup import (
    fetch_replacement_chain,
    find_key_manager,
    get_access_level,
    get_default_owner,
    list_key_managers,
    resolve_recall_serial,
)
from hub_client.account.registries import select_registry
from hub_client.cli import terminal
from hub_client.cli.options import account_registry_option, json_option
from hub_client.cli.output.account import format_date, print_enrollment, serialize_enrollment
from hub_core.errors import SkillwardError, TrustError
from hub_core.formatting import format_count
from hub_core.schemas.accounts import SignedRelease
from hub_core.trust.keys import SigningKey
from hub_core.trust.statements import KeyRole


def _parse_key_id(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    # The error omits the text, in case it is a secret key.
    if text is not None and not re.fullmatch(r"[0-9a-f]{20}", text := text.strip().lower()):
        raise click.BadParameter("expected a key id of 20 hex digits; see `skillward key list`")
    return text


_owner_option = click.option("--owner", help="The keys' owner.  [default: you]")
_any_owner_option = click.option("--owner", help="The keys' owner.  [default: all of yours]")
_key_argument = click.argument("key", metavar="ID", callback=_parse_key_id)


@click.group()
def handle_key() -> None:
    """Manage signing keys. `skillward login` creates this machine's."""


@handle_key.command("list")
@_any_owner_option
@account_registry_option
@json_option
def list_keys(owner: str | None, registry_name: str | None, as_json: bool) -> None:
    """List keys, including those that wait for approval."""
    registry = select_registry(registry_name)
    records = []
    for manager in list_key_managers(registry, owner):
        local_key = credentials.get_environment_key() or credentials.load_key(
            registry, manager.owner
        )
        records += [
            {
                "owner": manager.owner,
                **asdict(info),
                "here": bool(local_key and local_key.id == info.id),
            }
            for info in manager.keys_by_id.values()
        ]
    if as_json:
        return terminal.print_json({"keys": records})
    if not records:
        return terminal.print_stderr("There are no keys yet.")
    columns = ("owner", "id", "role", "state", "holder")
    rows = [
        (
            *(record[column] for column in columns),
            format_date(record["created"]),
            record["label"] + " (this machine)" * record["here"],
        )
        for record in records
    ]
    return terminal.print_table((*columns, "added", "label"), rows)


@handle_key.command("create")
@click.option("--ci", is_flag=True, help="Print a key that can only publish.")
@click.option("--label", default="CI", help="A CI key's label in `key list`.")
@_owner_option
@account_registry_option
@json_option
def create_key(
    ci: bool, label: str, owner: str | None, registry_name: str | None, as_json: bool
) -> None:
    """Create a key for this machine, or for CI."""
    registry = select_registry(registry_name)
    owner = owner or get_default_owner(registry)
    if not ci:
        result = enrollment.enroll_key(registry, owner, get_access_level(registry, owner))
        print_enrollment(registry, result)
        return terminal.print_json(serialize_enrollment(result)) if as_json else None
    manager, new = OwnerKeyManager(registry, owner), SigningKey.generate()
    manager.append_link(
        manager.require_admin_key(), add=new.public_key, role="publish", label=label
    )
    if as_json:
        return terminal.print_json({"owner": owner, "key": new.id, "secret": new.to_secret()})
    terminal.print_status("Enrolled", f"key {new.id}, which can only publish for `{owner}`")
    terminal.print_stdout(new.to_secret())
    return terminal.print_hint(
        f"the secret key is printed only once: store it as {credentials.KEY_VARIABLE}, with a "
        f"{credentials.TOKEN_VARIABLE} from "
        f"`skillward token create --scope publish --owner {owner}`, and set SKILLWARD_REGISTRY"
    )


@handle_key.command("approve")
@click.argument("key", metavar="[ID]", required=False, callback=_parse_key_id)
@click.option(
    "--role", type=click.Choice(get_args(KeyRole)), help="Grant a lower role than its holder's."
)
@_any_owner_option
@account_registry_option
@json_option
def approve_key(
    key: str | None,
    role: KeyRole | None,
    owner: str | None,
    registry_name: str | None,
    as_json: bool,
) -> None:
    """Enroll a pending key.

    Anyone with a token can submit one, so take the ID from the requesting machine.
    """
    registry = select_registry(registry_name)
    managers = (
        [find_key_manager(registry, owner, key)] if key else list_key_managers(registry, owner)
    )
    pending = [
        (manager, info)
        for manager in managers
        for info in manager.pending_keys
        if key in (None, info.id)
    ]
    if not pending:
        raise SkillwardError(
            f"key {key} is not waiting for approval" if key else "no key is waiting for approval",
            hint="`skillward login` on the new machine submits one",
        )
    if key is None and not terminal.is_interactive():
        raise SkillwardError(
            "the ID of the key to approve is required",
            details={i.id: f"{i.holder} on {i.label}, for {m.owner}" for m, i in pending},
            hint="run `skillward key approve ID`, with the id that the new machine printed",
        )
    approved = []
    for manager, info in pending:
        signer = manager.require_admin_key()
        question = (
            f"Did `{info.holder}` see the id {info.id} on `{info.label}`, for `{manager.owner}`?"
        )
        if key or terminal.confirm(question):
            manager.append_link(signer, add=info.public_key, role=role or info.role)
            terminal.print_status(
                "Approved", f"key {info.id} for `{manager.owner}`: {role or info.role}"
            )
            approved.append({"owner": manager.owner, "key": info.id, "role": role or info.role})
    if as_json:
        terminal.print_json({"approved": approved})


@handle_key.command("deny")
@_key_argument
@_any_owner_option
@account_registry_option
@json_option
def deny_key(key: str, owner: str | None, registry_name: str | None, as_json: bool) -> None:
    """Reject a pending key."""
    manager = find_key_manager(select_registry(registry_name), owner, key)
    manager.api.call("DELETE", f"{manager.path}/{key}")
    terminal.print_status("Denied", f"key {key} for `{manager.owner}`")
    terminal.print_hint(
        f"if `{manager.keys_by_id[key].holder}` did not request it, one of their tokens is stolen"
    )
    if as_json:
        terminal.print_json({"owner": manager.owner, "denied": key})


@handle_key.command("rotate")
@_owner_option
@account_registry_option
@json_option
def rotate_key(owner: str | None, registry_name: str | None, as_json: bool) -> None:
    """Replace this machine's key. Its signatures stay valid."""
    registry = select_registry(registry_name)
    owner = owner or get_default_owner(registry)
    old, new = enrollment.rotate_key(registry, owner)
    if new.state == "pending":
        option = f"--registry {registry.url}"
        terminal.print_stderr(
            f"Key {new.key.id} is waiting, since only an admin key replaces itself."
        )
        terminal.print_hint(
            f"have an admin of `{owner}` run `skillward key approve {new.key.id} {option}` and "
            f"`skillward key revoke {old.id} {option}`; "
            f"then run `skillward login {registry.name}` here"
        )
    else:
        terminal.print_status("Rotated", f"key {old.id} of `{owner}` to {new.key.id}")
    if as_json:
        terminal.print_json(serialize_enrollment(new) | {"replaces": old.id})


@handle_key.command("revoke")
@_key_argument
@click.option(
    "--since",
    metavar="POINT",
    help="Also revoke the releases that it signed from this point on: a date in UTC "
    "(2027-01-31), a release (NAME@VERSION) or `start`.",
)
@click.option("--reason", default="its signing key was stolen", help="The reason shown to users.")
@click.option("--yes", is_flag=True, help="Revoke those releases without asking.")
@_any_owner_option
@account_registry_option
@json_option
def revoke_key(
    key: str,
    since: str | None,
    reason: str,
    yes: bool,
    owner: str | None,
    registry_name: str | None,
    as_json: bool,
) -> None:
    """Withdraw a key. Its signatures stay valid, unless you pass --since."""
    manager = find_key_manager(select_registry(registry_name), owner, key)
    if key not in manager.chain.keys:
        raise SkillwardError(
            f"key {key} is pending, not enrolled", hint=f"run `skillward key deny {key}`"
        )
    signer = manager.require_admin_key()
    signed = manager.api.get(f"{manager.path}/{key}/releases", list[SignedRelease])
    serial = resolve_recall_serial(since, signed) if since else None
    affected = [release for release in signed if serial is not None and release.serial >= serial]
    for release in affected:
        terminal.print_stderr(
            f"  {release.skill}@{release.version}  {format_date(release.published)}"
        )
    if affected and not yes and not terminal.confirm("Revoke these releases permanently?"):
        raise SkillwardError(
            f"`--since {since}` would revoke {format_count(len(affected), 'release')}; "
            "nothing was changed",
            hint="pass --yes to confirm",
        )
    recalled = manager.append_link(
        signer, withdraw=[key], since=serial, recall_reason=reason if since else ""
    )
    terminal.print_status(
        "Revoked", f"key {key} of `{manager.owner}`, and {format_count(recalled, 'release')}"
    )
    if signed and not since:
        terminal.print_hint(
            f"key {key} signed {format_count(len(signed), 'release')}; "
            "if the key is compromised, run the command again with --since"
        )
    if as_json:
        terminal.print_json({"owner": manager.owner, "withdrawn": key, "recalled": recalled})


@handle_key.command("accept")
@click.argument("owner")
@click.option("--key", metavar="ID", callback=_parse_key_id, help="The id that the owner told you.")
@account_registry_option
@json_option
def accept_keys(owner: str, key: str | None, registry_name: str | None, as_json: bool) -> None:
    """Trust OWNER's keys after they were reset.

    Get the new key's id from the owner, not from the registry: a registry that is compromised
    can also replace the keys.
    """
    registry = select_registry(registry_name)
    chain, first_key_id = fetch_replacement_chain(registry, owner)
    if key is None:
        terminal.print_stderr(
            f"The keys of `{owner}` at `{registry.name}` now start from {first_key_id}."
        )
        if not terminal.confirm(f"Did `{owner}` tell you that id themselves?"):
            raise TrustError(
                f"the keys of `{owner}` were not accepted",
                hint=f"ask `{owner}` for the id, and pass it as --key",
            )
    elif key != first_key_id:
        raise TrustError(
            f"the keys of `{owner}` do not start from the key passed as --key ({key})",
            details={"expected": key, "actual": first_key_id},
            hint=f"tell `{owner}` and the registry's operator",
        )
    registry.pins.accept(chain)
    terminal.print_status("Accepted", f"the keys of `{owner}`")
    if as_json:
        terminal.print_json({"owner": owner, "key": first_key_id, "pin": chain.pin})
