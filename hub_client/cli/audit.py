"""`skillward audit`"""

from collections.abc import Iterator
from pathlib import Path

import click

from hub_client.audit.baseline import read_baseline
from hub_client.audit.inventory import Inventory
from hub_client.audit.models import AuditReport
from hub_client.audit.runner import run_audit
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.cli import terminal
from hub_client.cli.options import PATH, ExitCode, exit_with_highest_severity, json_option
from hub_client.cli.output.audit import print_audit, print_unresolved_issues
from hub_client.cli.output.install import ConsoleReporter
from hub_client.cli.suppression_options import baseline_option, trust_lock_option
from hub_client.install.quarantine import restore_quarantined_copies
from hub_client.paths import get_scan_cache_directory
from hub_client.project.scope import resolve_output_path
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_core.scan.engine import prepare_scans
from hub_core.scan.jobs import JOBS_PER_WORKER

directories_argument = click.argument("directories", nargs=-1, type=PATH, metavar="[DIRECTORY]...")
all_projects_option = click.option(
    "--all-projects", is_flag=True, help="Add every project in which this user installed a skill."
)


@click.command()
@directories_argument
@all_projects_option
@json_option
@click.option("--sarif", "as_sarif", is_flag=True, help="Print the result as SARIF 2.1.0.")
@click.option(
    "--html",
    "html_path",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also write a self-contained HTML report.",
)
@click.option("--offline", is_flag=True, help="Use cached recalls; contact no registry.")
@click.option("--quarantine", is_flag=True, help="Quarantine unmanaged recalled copies.")
@click.option("--restore", metavar="NAME", help="Undo one quarantine, and do nothing else.")
@click.option(
    "--accept",
    multiple=True,
    metavar="NAME|PATH|FINDING_ID",
    help="Accept the findings of an unmanaged skill, and do nothing else. A block needs its id.",
)
@click.option("--reason", default="", metavar="TEXT", help="Required with --accept.")
@click.option("--withdraw", metavar="NAME|PATH", help="Undo --accept, and do nothing else.")
@baseline_option
@trust_lock_option
@click.option(
    "--fail-on",
    type=click.Choice(("review", "block", "policy")),
    default="block",
    show_default=True,
    help="The lowest severity that exits with 3. `policy` ignores scan verdicts.",
)
@click.option("-v", "--verbose", is_flag=True, help="Show every skill, capability and finding.")
def handle_audit(
    directories: tuple[Path, ...],
    all_projects: bool,
    as_json: bool,
    as_sarif: bool,
    html_path: Path | None,
    offline: bool,
    quarantine: bool,
    restore: str | None,
    accept: tuple[str, ...],
    reason: str,
    withdraw: str | None,
    baseline_path: Path | None,
    trust_lock: bool,
    fail_on: str,
    verbose: bool,
) -> None:
    """Audit the skills and plugins that agents load here, or all under each DIRECTORY.

    A recalled skill that skillward installed is disabled. The exit code is 4 for a recall, 3 for
    a broken policy or a block, and 1 if something could not be checked.
    """
    if as_json and as_sarif:
        raise click.UsageError("choose one of `--json` and `--sarif`")
    if bool(accept) != bool(reason.strip()):
        raise click.UsageError("`--accept` and `--reason TEXT` require each other")
    if accept or withdraw is not None:
        if (accept and withdraw) or restore or quarantine or as_sarif or html_path:
            raise click.UsageError(
                "`--accept` and `--withdraw` exclude each other, `--restore`, `--quarantine`, "
                "`--sarif` and `--html`"
            )
        from hub_client.cli.audit_decisions import accept_skills, withdraw_skill

        if withdraw is not None:
            return withdraw_skill(withdraw, directories, all_projects, as_json)
        return accept_skills(accept, reason.strip(), directories, all_projects, as_json)
    if restore is not None:
        if directories or quarantine or as_sarif or html_path:
            raise click.UsageError(
                "`--restore` excludes DIRECTORY, `--sarif`, `--html`, `--quarantine`"
            )
        return _restore_skill(restore, as_json)
    prepare_scans(JOBS_PER_WORKER, get_scan_cache_directory())  # one worker, during discovery
    skipped, baseline = SkippedChecks(), read_baseline(baseline_path)
    inventory = build_inventory(directories, skipped, all_projects, trust_lock=trust_lock)
    with terminal.track_progress("Scanning", len(inventory.directories)) as advance:
        audit = run_audit(
            inventory,
            skipped,
            advance,
            ConsoleReporter(),
            offline=offline,
            quarantine=quarantine,
            baseline=baseline,
        )
    if as_json:
        terminal.print_json(audit)
    elif as_sarif:
        from hub_client.audit.sarif import render_audit_sarif

        terminal.print_json(render_audit_sarif(audit, get_version()))
    else:
        print_audit(audit, verbose=verbose)
    print_unresolved_issues(audit)
    exit_codes = list(_list_exit_codes(audit, fail_on))
    if html_path:
        exit_codes.append(_write_report(audit, html_path))
    return exit_with_highest_severity(exit_codes)


def build_inventory(
    directories: tuple[Path, ...],
    skipped: SkippedChecks,
    all_projects: bool,
    *,
    trust_lock: bool = False,
) -> Inventory:
    if directories and all_projects:
        raise click.UsageError("pass directories or `--all-projects`, not both")
    return Inventory(directories, skipped, all_projects=all_projects, trust_lock=trust_lock)


def get_version() -> str:
    from importlib.metadata import version

    return version("skillward")


def _list_exit_codes(audit: AuditReport, fail_on: str) -> Iterator[ExitCode]:
    failing_kinds = {"policy": (), "block": ("blocked",), "review": ("blocked", "review")}[fail_on]
    if audit.summary["recalled"]:
        yield ExitCode.UNTRUSTED
    if any(audit.summary[kind] for kind in ("policy", *failing_kinds)):
        yield ExitCode.HELD
    yield from (ExitCode.UNTRUSTED if check.untrusted else ExitCode.FAILED for check in audit.gaps)


def _write_report(audit: AuditReport, path: Path) -> ExitCode:
    """A report that cannot be written must not hide the exit code of a recall."""
    from hub_client.audit.html_report import render_page

    try:
        write_atomically(resolve_output_path(path), render_page(audit, get_version()).encode())
    except SkillwardError as error:
        terminal.print_error(error)
        return ExitCode.FAILED
    except OSError as error:
        message = f"`{path}` was not written: {error.strerror}"
        terminal.print_error(
            SkillwardError(message, hint="name a file in a directory that you can write to")
        )
        return ExitCode.FAILED
    terminal.print_status("Wrote", str(path))
    return ExitCode.DONE


def _restore_skill(name: str, as_json: bool) -> None:
    paths = restore_quarantined_copies(name)
    for path in paths:
        terminal.print_status("Restored", path)
    terminal.print_warning("`--restore` does not cancel a recall, and agents load the skill again")
    if as_json:
        terminal.print_json({"restored": paths})
