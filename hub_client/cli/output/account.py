"""Output that the account commands share."""

import time

from hub_client.account.enrollment import EnrollmentResult
from hub_client.cli import terminal
from hub_client.cli.terminal import StyledText
from hub_client.registry.client import Registry


def format_date(seconds: int | None) -> str:
    return "never" if seconds is None else time.strftime("%Y-%m-%d", time.gmtime(seconds))


def serialize_enrollment(result: EnrollmentResult) -> dict[str, str]:
    return {"owner": result.owner, "key": result.key.id, "state": result.state}


def print_enrollment(registry: Registry, result: EnrollmentResult) -> None:
    owner, key_id = result.owner, result.key.id
    if result.state == "pending":
        terminal.print_stderr(
            StyledText("Waiting", "yellow", bold=True), f" key {key_id} for `{owner}`"
        )
        # Only a key that was requested with `admin` access can replace lost keys.
        recovery = (
            f"send the key id to the operator of `{registry.name}`"
            if result.requested_role == "admin"
            else f"an admin of `{owner}` starts a key reset with "
            f"`skillward login {registry.url} --device`"
        )
        terminal.print_hint(
            f"on a machine with an admin key of `{owner}`, run `skillward key approve {key_id} "
            f"--owner {owner} --registry {registry.url or registry.name}`; "
            f"if none exists, {recovery}"
        )
    elif result.state == "reset":
        terminal.print_status("Reset", f"the keys of `{owner}` to {key_id}")
        terminal.print_hint(
            f"send key id {key_id} to users of `{owner}`, who must run "
            f"`skillward key accept {owner} --key {key_id}`"
        )
    else:
        verb = "Enrolled" if result.state == "enrolled" else "Using"
        terminal.print_status(verb, f"key {key_id} for `{owner}`")
    if result.state == "limited":
        terminal.print_hint(
            f"your role has more permissions than key {key_id}; "
            f"`skillward key rotate --owner {owner} --registry {registry.name}` "
            "requests a matching key"
        )
