"""`skillward login`."""

import sys

import click

from hub_client.account import credentials
from hub_client.account.device_flow import request_device_token
from hub_client.account.enrollment import EnrollmentResult, enroll_key
from hub_client.account.key_errors import NoFirstKeyError
from hub_client.account.registries import select_registry
from hub_client.cli import terminal
from hub_client.cli.options import json_option
from hub_client.cli.output.account import print_enrollment, serialize_enrollment
from hub_client.cli.terminal import StyledText
from hub_client.registry.api import ApiClient, ApiError
from hub_client.registry.client import Registry
from hub_core.errors import SkillwardError
from hub_core.schemas.accounts import DeviceCode, Identity


@click.command()
@click.argument("name", required=False)
@click.option("--device", is_flag=True, help="Approve a code in a browser, on any machine.")
@click.option("--with-token", is_flag=True, help="Read a token from standard input.")
@json_option
def handle_login(name: str | None, device: bool, with_token: bool, as_json: bool) -> None:
    """Sign in to the registry NAME (or URL), and enroll this machine's signing keys.

    The token comes from SKILLWARD_TOKEN, or from a prompt. Run it again after joining an
    organisation, to request a key there.
    """
    if device and with_token:
        raise click.UsageError("choose one of --device and --with-token")
    registry = select_registry(name)
    registry.require_api()
    if registry.is_embedded:
        raise SkillwardError(
            "the embedded registry needs no login",
            hint="publish without one, or add a registry with `skillward registry add NAME URL`",
        )
    token = _obtain_token(registry, device=device, with_token=with_token)
    api = registry.api.with_token(token)
    identity = api.get("me", Identity)
    credentials.save_token(registry, token)
    terminal.print_status("Signed in", f"to `{registry.name}` as `{identity.user}`")
    results: list[EnrollmentResult] = []
    if key := credentials.get_environment_key():
        terminal.print_status("Using", f"key {key.id} from {credentials.KEY_VARIABLE}")
    else:
        results = _enroll_keys(registry, api, identity)
    if as_json:
        keys = [serialize_enrollment(result) for result in results]
        terminal.print_json({"registry": registry.name, "user": identity.user, "keys": keys})


def _enroll_keys(registry: Registry, api: ApiClient, identity: Identity) -> list[EnrollmentResult]:
    if identity.token and identity.token.scope == "read":
        terminal.print_hint(
            f"this token can only read; to publish, {api.build_login_hint(device=True)}"
        )
    results = []
    for membership in identity.owners:
        if membership.role == "read":
            continue
        try:
            results.append(enroll_key(registry, membership.owner, membership.role, api))
        except NoFirstKeyError as error:  # the token is still valid for installing
            terminal.print_warning(error.message)
            terminal.print_hint(error.hint or "")
        else:
            print_enrollment(registry, results[-1])
    return results


def _obtain_token(registry: Registry, *, device: bool, with_token: bool) -> str:
    if with_token:
        text = sys.stdin.buffer.read(1000).decode(errors="replace")
        return credentials.validate_token(text, "standard input")
    if not device:
        if token := credentials.get_environment_token(registry) or _load_valid_token(registry):
            return token
        if entered_text := _prompt_for_token(registry):
            return credentials.validate_token(entered_text, "the pasted text")
    return request_device_token(registry.api.with_token(None), _print_device_code)


def _load_valid_token(registry: Registry) -> str | None:
    if token := credentials.load_token(registry):
        try:
            registry.api.with_token(token).get("me", Identity)
        except ApiError as error:
            if error.status != 401:
                raise
            return None
    return token


def _prompt_for_token(registry: Registry) -> str:
    if not terminal.is_interactive():
        raise SkillwardError(
            f"there is no token for `{registry.name}`, and no terminal to prompt on",
            hint=f"set {credentials.TOKEN_VARIABLE}, or pass --device to approve in a browser",
        )
    question = "Paste a token, or press Enter to use a browser"
    entered_text: str = click.prompt(
        question, default="", show_default=False, hide_input=True, err=True
    )
    return entered_text.strip()


def _print_device_code(code: DeviceCode) -> None:
    terminal.print_stderr(
        "Open ", StyledText(code.verification_uri, "cyan"), " and enter this code:"
    )
    terminal.print_stderr("  ", StyledText(code.user_code, bold=True))
    terminal.print_stderr("Waiting for your approval…")
