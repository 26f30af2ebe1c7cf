"""The output of `skillward scan` for many reports, as text or SARIF."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from hub_client.cli import terminal
from hub_core.formatting import format_count
from hub_core.scan.report import VERDICTS, Report, Verdict, get_worst_verdict

Suppressions = dict[tuple[str, str], str]  # the reason, by report path and finding id

_MAX_SKILLS_IN_FULL = 10  # above this count, passing skills are only counted


def omit_suppressed(reports: Iterable[Report], suppressions: Suppressions) -> Iterator[Report]:
    for report in reports:
        findings = tuple(f for f in report.findings if (report.path, f.id) not in suppressions)
        if len(findings) < len(report.findings):
            verdict = get_worst_verdict(finding.level for finding in findings)
            report = replace(report, findings=findings, verdict=verdict)
        yield report


def print_sarif(
    reports: Iterable[Report], ruleset: str, errors: list[str], suppressions: Suppressions
) -> None:
    from importlib.metadata import version

    from hub_client.llm_review.rule import RULE
    from hub_core.scan.sarif import to_sarif

    summaries = [replace(report, capabilities=(), description="") for report in reports]
    terminal.print_json(
        to_sarif(
            summaries,
            version=version("skillward"),
            ruleset=ruleset,
            more=[RULE],
            gaps=errors,
            suppressions=suppressions,
        )
    )


def print_reports(
    reports: Iterable[Report],
    suppressions: Suppressions,
    verdict_counts: Counter[Verdict],
    verbose: bool,
) -> None:
    from hub_client.cli.output.scan import print_report

    shows_all = verbose or verdict_counts.total() <= _MAX_SKILLS_IN_FULL
    suppressed_counts = Counter(path for path, _ in suppressions)
    # Print the most severe last, so that they remain on the screen.
    for verdict in VERDICTS if shows_all else VERDICTS[1:]:
        for report in omit_suppressed(reports, suppressions):
            if report.verdict == verdict:
                print_report(report, show_locations=verbose)
                if count := suppressed_counts[report.path]:
                    terminal.print_stdout(f"  suppressed    {format_count(count, 'finding')}")
                terminal.print_stdout()
    verdicts = ", ".join(f"{verdict_counts[verdict]:,} {verdict}" for verdict in VERDICTS)
    terminal.print_stdout(f"Scanned {format_count(verdict_counts.total(), 'skill')}: {verdicts}")
    if suppressions:
        terminal.print_stdout(
            f"Suppressed {format_count(len(suppressions), 'finding')}: accepted, or in the baseline"
        )
        for (path, finding_id), reason in suppressions.items() if verbose else ():
            terminal.print_stdout(f"  {path}  id {finding_id}: {reason}")
    if verdict_counts["pass"] and not shows_all:
        terminal.print_hint("`--verbose` shows the capabilities of the skills that pass")
    if verdict_counts["pass"] < verdict_counts.total():
        terminal.print_hint(
            "`skillward explain RULE` says what a finding means and what to do about it"
        )
