"""Options and exit codes that several commands share."""

from collections.abc import Iterable
from enum import IntEnum
from functools import partial
from pathlib import Path

import click

from hub_client.cli import terminal
from hub_core.errors import ApprovalRequiredError, SkillwardError, TrustError


class ExitCode(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    HELD = 3
    UNTRUSTED = 4

    @classmethod
    def from_error(cls, error: SkillwardError) -> "ExitCode":
        if isinstance(error, TrustError):
            return cls.UNTRUSTED
        return cls.HELD if isinstance(error, ApprovalRequiredError) else cls.FAILED


def exit_with_highest_severity(codes: Iterable[ExitCode]) -> None:
    """Exit with the most severe code of a batch."""
    click.get_current_context().exit(max(codes, default=ExitCode.DONE))


PATH = click.Path(path_type=Path)


def _record_json_option(context: click.Context, _option: click.Parameter, as_json: bool) -> bool:
    context.meta[terminal.JSON_PENDING] = as_json
    return as_json


json_option = click.option(
    "--json",
    "as_json",
    is_flag=True,
    callback=_record_json_option,
    help="Print the result as JSON.",
)
global_option = click.option(
    "-g", "--global", "user_scope", is_flag=True, help="Use the user scope, not the project's."
)


def _check_registry_selected(
    _context: click.Context, _option: click.Parameter, selector: str | None
) -> str | None:
    if not selector:  # imported here, because `--help` and `list` need no registry
        from hub_client.account.registries import reject_implicit_embedded_registry

        reject_implicit_embedded_registry()
    return selector


_build_registry_option = partial(
    click.option,
    "--registry",
    "registry_name",
    metavar="NAME|URL",
    help="Use this registry, not SKILLWARD_REGISTRY or the default.",
)
registry_option = _build_registry_option()
# For commands that act as a user, and must not fall back to the embedded registry in CI.
account_registry_option = _build_registry_option(callback=_check_registry_selected)


def _require_reason(_context: click.Context, _option: click.Parameter, text: str) -> str:
    if not text.strip():
        raise click.BadParameter("the reason must not be blank")
    return text.strip()


reason_option = click.option(
    "--reason",
    required=True,
    metavar="TEXT",
    callback=_require_reason,
    help="The reason, which other users will see.",
)
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")


def confirm_irreversible(action: str, yes: bool) -> None:
    if not (yes or terminal.confirm(f"This will {action}, and cannot be undone. Continue?")):
        raise ApprovalRequiredError(
            f"nothing was changed: the command would {action}, and cannot be undone",
            hint="pass `--yes` to confirm",
        )
