"""`skillward scan`"""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click
from msgspec.structs import replace

from hub_client.audit.baseline import Baseline, read_baseline
from hub_client.audit.scan_targets import ScanTargetFinder, is_command_directory
from hub_client.cli import terminal
from hub_client.cli.llm_options import llm_options
from hub_client.cli.options import PATH, ExitCode, exit_with_highest_severity, json_option
from hub_client.cli.output.scan_results import (
    Suppressions,
    omit_suppressed,
    print_reports,
    print_sarif,
)
from hub_client.cli.suppression_options import baseline_option, trust_lock_option
from hub_client.paths import get_scan_cache_directory
from hub_client.spool import Spool
from hub_core.errors import SkillwardError
from hub_core.formatting import format_count
from hub_core.scan.engine import compute_ruleset_version, scan_directories
from hub_core.scan.report import VERDICTS, Report, Verdict
from hub_core.skill.loader import is_skill_file
from hub_core.skill.scan_input import ScanTarget, is_command_file

_REMOTE_SOURCE = re.compile(r"[\w.@+-]{2,}:|\w[\w-]*(?:\.[\w-]+)+/|@?[\w-]+/[^/]+(?<!\.zip)$")


@click.command()
@click.argument("arguments", nargs=-1, required=True, type=click.Path(), metavar="PATH|SOURCE...")
@json_option
@click.option("--sarif", "as_sarif", is_flag=True, help="Print the findings as SARIF 2.1.0.")
@click.option(
    "--fail-on",
    type=click.Choice(VERDICTS[1:]),
    default="block",
    show_default=True,
    help="Exit with 3 if any skill gets this verdict or a worse one.",
)
@click.option(
    "--rules",
    "rule_paths",
    multiple=True,
    type=PATH,
    metavar="PATH",
    help="Also run your own semgrep rules, from a file or a directory.",
)
@baseline_option
@click.option(
    "--write-baseline",
    "new_baseline_path",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write every current finding to this file, and suppress them.",
)
@trust_lock_option
@click.option("--no-cache", is_flag=True, help="Do not read or write the scan cache.")
@click.option(
    "--changed",
    is_flag=True,
    help="The paths are changed files: scan the skills that contain them, if any.",
)
@click.option(
    "-v", "--verbose", is_flag=True, help="Show every skill, and each capability's file and line."
)
@llm_options
def handle_scan(
    arguments: tuple[str, ...],
    as_json: bool,
    as_sarif: bool,
    fail_on: Verdict,
    rule_paths: tuple[Path, ...],
    baseline_path: Path | None,
    new_baseline_path: Path | None,
    trust_lock: bool,
    no_cache: bool,
    changed: bool,
    verbose: bool,
    llm: bool,
    llm_url: str,
    llm_model: str,
    llm_key_variable: str,
) -> None:
    """Report the capabilities of skills and any security findings.

    Each PATH is the directory or zip of a skill or plugin, or a directory to search for them.
    A SOURCE is anything else that `install` takes, such as github:owner/repo. Nothing is run.
    """
    if as_json and as_sarif:
        raise click.UsageError("choose one of `--json` and `--sarif`")
    if new_baseline_path and (baseline_path or changed):
        raise click.UsageError("`--write-baseline` excludes `--baseline` and `--changed`")
    is_rewrite = new_baseline_path and new_baseline_path.exists()
    baseline = read_baseline(new_baseline_path if is_rewrite else baseline_path)
    if llm:
        from hub_client.cli.llm_runner import create_chat_client, review_reports

        client = create_chat_client(llm_url, llm_model, llm_key_variable)
    sources = [text for text in arguments if not changed and _is_remote_source(text)]
    paths = tuple(Path(text) for text in arguments if not sources or text not in sources)
    finder = ScanTargetFinder()
    targets = finder.find_targets(_find_enclosing_skills(paths, finder) if changed else paths)
    failures: list[str] = []
    locations = _download_sources(sources, failures) if sources else {}
    targets += [ScanTarget(Path(location)) for location in locations]
    if not (targets or changed or failures):
        raise SkillwardError(
            f"no skills were found under {', '.join(f'`{path}`' for path in paths)}",
            hint="a skill is a directory that contains a SKILL.md, or a zip of one",
        )
    cache_dir = None if no_cache else get_scan_cache_directory()
    with Spool[Report]() as reports:
        with terminal.track_progress("Scanning", len(targets)) as advance:
            reports.extend(
                scan_directories(
                    targets, cache_dir=cache_dir, rule_paths=rule_paths, on_progress=advance
                )
            )
        results, coverage = review_reports(client, list(reports)) if llm else (reports, [])
        if locations:
            results = [replace(r, path=locations.get(r.path, r.path)) for r in results]
            coverage = [replace(c, path=locations.get(c.path, c.path)) for c in coverage]
        errors = [f"{entry.path}: {entry.error}" for entry in coverage if entry.error]
        failures += [
            f"the scan of `{report.path}` did not finish: {report.failures[0].message}"
            for report in results
            if report.failures
        ]
        errors += failures
        if new_baseline_path and not errors:
            findings = ((report.name, item) for report in results for item in report.findings)
            count = baseline.write_file(new_baseline_path, findings)
            terminal.print_status(
                "Wrote", f"{format_count(count, 'finding')} to {new_baseline_path}"
            )
            baseline = read_baseline(new_baseline_path)
        suppressions = _find_suppressions(results, baseline, trust_lock)
        verdict_counts = Counter(
            report.verdict for report in omit_suppressed(results, suppressions)
        )
        if as_json:
            header = {
                "ruleset": compute_ruleset_version(rule_paths),
                "complete": not errors,
                "suppressed": [
                    {"path": path, "id": finding_id, "reason": reason}
                    for (path, finding_id), reason in suppressions.items()
                ],
                **({"llm": coverage} if llm else {}),
            }
            terminal.print_json_stream(header, "skills", results)
        elif as_sarif:
            print_sarif(results, compute_ruleset_version(rule_paths), errors, suppressions)
        else:
            print_reports(results, suppressions, verdict_counts, verbose)
    for failure in failures:
        terminal.print_warning(failure)
    exit_codes = [
        ExitCode.HELD for verdict in VERDICTS[VERDICTS.index(fail_on) :] if verdict_counts[verdict]
    ]
    exit_with_highest_severity([*exit_codes, ExitCode.FAILED if errors else ExitCode.DONE])


def _is_remote_source(text: str) -> bool:
    """A missing path stays a path, unless it has the form of a URL or of `owner/name`."""
    first_part = text.partition("/")[0]
    if os.path.lexists(text) or os.path.lexists(first_part or "/"):
        return False
    return bool(_REMOTE_SOURCE.match(text))


def _download_sources(sources: list[str], failures: list[str]) -> dict[str, str]:
    from tempfile import TemporaryDirectory

    from hub_client.cli.scan_sources import write_source_archives

    directory = click.get_current_context().with_resource(TemporaryDirectory())
    return write_source_archives(sources, Path(directory), failures)


def _find_suppressions(
    reports: Iterable[Report], baseline: Baseline, trust_lock: bool
) -> Suppressions:
    if not any(report.findings for report in reports):
        return {}
    from hub_client.audit.suppressions import SuppressionFinder  # loads the lockfile and policy

    finder = SuppressionFinder(baseline, trust_lock=trust_lock)
    return {
        (report.path, finding_id): reason
        for report in reports
        for finding_id, reason in finder.find_reasons(report).items()
    }


def _find_enclosing_skills(files: tuple[Path, ...], finder: ScanTargetFinder) -> list[Path]:
    """Find the outermost skill that contains each file, within the path as given."""
    directories = {directory for file in files for directory in file.parents if directory.is_dir()}
    skills = {
        path
        for path in directories
        if finder.create_target(path).declarations is not None
        or any(is_skill_file(child.name) for child in path.iterdir())
    }
    skills.update(
        file
        for file in files
        if is_command_file(file) and any(map(is_command_directory, file.parents))
    )
    return sorted(skill for skill in skills if skills.isdisjoint(skill.parents))
