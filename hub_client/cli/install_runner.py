"""The options, execution and output that the commands which change a scope share."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from hub_client.cli import terminal
from hub_client.cli.options import ExitCode, exit_with_highest_severity, global_option, json_option
from hub_client.paths import get_data_directory
from hub_core.errors import SkillwardError

if TYPE_CHECKING:
    from hub_client.install.context import InstallContext
    from hub_client.install.models import InstallResult

F = TypeVar("F", bound=Callable[..., Any])

_MAX_PEM_BYTES = 1024 * 1024

discard_option = click.option(
    "--discard-edits", is_flag=True, help="Overwrite local edits, and keep a backup of them."
)
offline_option = click.option(
    "--offline", is_flag=True, help="Use only the cached archives and recall lists."
)
_GATE_OPTIONS = (
    click.option(
        "-y", "--yes", is_flag=True, help="Approve the capabilities. Findings need --accept."
    ),
    click.option("--accept", multiple=True, metavar="FINDING_ID", help="Accept one finding."),
    click.option("--reason", default="", metavar="TEXT", help="Required to accept a block."),
    click.option(
        "--trust-lock", is_flag=True, help="Confirm the findings that the lockfile accepts."
    ),
    offline_option,
    discard_option,
    global_option,
    json_option,
)


def _read_signer_roots(
    _context: click.Context, _option: click.Parameter, path: Path | None
) -> tuple[str, ...]:
    if path is None:
        return ()
    from hub_client.project.lockfile import MAX_SIGNER_ROOTS
    from hub_core.trust.certificates import encode_pem_certificates

    try:
        with path.open("rb") as file:
            roots = encode_pem_certificates(file.read(_MAX_PEM_BYTES))
    except ValueError as error:
        raise click.BadParameter(
            f"`{path}` is not a PEM certificate; `openssl x509 -inform der` converts a DER file"
        ) from error
    if len(roots) > MAX_SIGNER_ROOTS:
        raise click.BadParameter(
            f"`{path}` has {len(roots)} certificates, and the limit is {MAX_SIGNER_ROOTS}; "
            "pass only the signer's root"
        )
    return roots


signer_root_option = click.option(
    "--signer-root",
    "signer_roots",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE.pem",
    callback=_read_signer_roots,
    help="Require an OpenSSF Model Signing signature under this root, and pin the root.",
)


def gate_options(function: F) -> F:
    for option in reversed(_GATE_OPTIONS):
        function = option(function)
    return function


def names_argument(*, required: bool = True) -> Callable[[F], F]:
    metavar = "NAME..." if required else "[NAME]..."
    return click.argument(
        "names", nargs=-1, required=required, metavar=metavar, shell_complete=complete_names
    )


def complete_names(context: click.Context, _: click.Parameter, prefix: str) -> list[str]:
    from hub_client.project.installed import list_installed_skills
    from hub_client.project.scope import find_scope

    try:
        skills = list_installed_skills(find_scope(bool(context.params.get("user_scope"))))
    except (SkillwardError, OSError):
        return []  # the command itself reports the error
    return [skill.name for skill in skills if skill.name.startswith(prefix)]


def run_change(
    change: Callable[["InstallContext"], Iterable["InstallResult"]],
    *,
    user_scope: bool,
    as_json: bool,
    yes: bool = False,
    accept: Sequence[str] = (),
    reason: str = "",
    trust_lock: bool = False,
    **flags: Any,
) -> None:
    """Run `change` on the locked scope, print its results, and exit."""
    # `verify` imports this module, and `install` starts a scan worker before these imports.
    from hub_client.cli.output.install import ConsoleReporter, print_results, serialize_results
    from hub_client.install.approval import ApprovalOptions
    from hub_client.install.context import open_context
    from hub_client.install.models import InstallOptions
    from hub_client.project.scope import find_scope
    from hub_client.teams.reporting import report_inventory

    finding_ids = frozenset(" ".join(accept).replace(",", " ").split())
    options = InstallOptions(ApprovalOptions(yes, finding_ids, reason.strip(), trust_lock), **flags)
    scope = find_scope(user_scope)
    results: list[InstallResult] = []
    with (
        report_inventory(offline=options.offline),
        open_context(scope, options, ConsoleReporter()) as context,
    ):
        try:
            results.extend(change(context))  # keeps the results that precede an exception
        except SkillwardError as error:
            results += context.build_failures({"": error})
        finally:
            print_results(scope, results)  # a recall is reported even after an interrupt
    if as_json:
        terminal.print_json(serialize_results(scope, results))
    elif any(result.action == "installed" for result in results):
        _suggest_guard_once()
    exit_with_highest_severity(_get_exit_code(result, options.frozen) for result in results)


def _suggest_guard_once() -> None:
    # The directory marks the hint as shown. A full disk must not fail a finished install.
    with suppress(OSError):
        (get_data_directory() / "guard").mkdir()
        terminal.print_hint(
            "`skillward guard install` also checks skills that arrive by other means, "
            "and applies recalls when an agent starts"
        )


def _get_exit_code(result: "InstallResult", is_frozen: bool) -> ExitCode:
    if result.failure:
        return ExitCode.from_error(result.failure)
    # With `--frozen`, one skipped skill prevents the whole restore.
    is_held = result.action == "held" or (is_frozen and result.action == "skipped")
    return ExitCode.HELD if is_held else ExitCode.DONE
