"""`skillward publish`"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from msgspec.structs import asdict

from hub_client.account.lookup import get_default_owner
from hub_client.account.registries import select_registry
from hub_client.cli import terminal
from hub_client.cli.options import (
    PATH,
    ExitCode,
    account_registry_option,
    exit_with_highest_severity,
    json_option,
)
from hub_client.cli.output.scan import print_capabilities, print_findings
from hub_client.cli.pack import allow_secret_option
from hub_client.cli.terminal import StyledText
from hub_client.publish.actions import check_tag
from hub_client.publish.prepare import find_sources, prepare_releases
from hub_client.publish.publisher import Publisher, PublishOptions, PublishResult
from hub_client.registry.client import Registry
from hub_client.registry.config import get_default_name
from hub_core.errors import SkillwardError
from hub_core.formatting import format_count
from hub_core.skill.discovery import is_plugin_directory
from hub_core.skill.names import check_registry_name, slugify
from hub_core.skill.versions import parse_version

_STATUS_LABELS = {
    "published": StyledText("Published", "green", bold=True),
    "ready": StyledText("Would publish", "green", bold=True),
    "unchanged": StyledText("Unchanged", dim=True),
    "held": StyledText("Held", "yellow", bold=True),
}


@click.command("publish")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--owner", help="Publish under this owner, not your own name.")
@click.option("--version", help="Default: the one in SKILL.md, else 1.0.0 or the next patch.")
@click.option("--name", help="The name in the registry, when SKILL.md has no valid one.")
@click.option("--private", is_flag=True, help="Restrict a new skill to the owner's members.")
@click.option("--changelog", default="", metavar="TEXT", help="What changed in this release.")
@click.option("--tag", "tags", multiple=True, help="Point this tag at the release.")
@click.option("--topic", "topics", multiple=True, help="Add this search topic to the skill.")
@click.option(
    "--plugin", "as_plugins", is_flag=True, help="Publish whole plugins, not their skills."
)
@click.option("--dry-run", is_flag=True, help="Check and scan, but upload nothing.")
@allow_secret_option
@account_registry_option
@json_option
def handle_publish(
    paths: tuple[Path, ...],
    owner: str | None,
    version: str | None,
    name: str | None,
    private: bool,
    changelog: str,
    tags: tuple[str, ...],
    topics: tuple[str, ...],
    as_plugins: bool,
    dry_run: bool,
    allowed_secrets: tuple[str, ...],
    registry_name: str | None,
    as_json: bool,
) -> None:
    """Sign and upload skills from directories, zips or trees. Unchanged ones are skipped."""
    sources, skipped = find_sources(paths, as_plugins=as_plugins)
    for path in paths:
        if path not in sources and is_plugin_directory(path):
            terminal.print_warning(
                f"`{path}` is a plugin, and only its skills are published; "
                "`--plugin` publishes all of it"
            )
    if skipped:
        terminal.print_warning(
            f"skipped {format_count(len(skipped), 'skill')} in hidden, git-ignored or package "
            f"directories, such as `{skipped[0]}`; pass such a directory itself to publish it"
        )
    if name is not None and len(sources) > 1:
        raise click.UsageError(f"`--name` requires one skill, but the paths contain {len(sources)}")
    registry = select_registry(registry_name)
    options = PublishOptions(
        version=None if version is None else parse_version(version),
        tags=tuple(map(check_tag, tags)),
        topics=tuple(check_registry_name(slugify(topic), "topic") for topic in topics),
        owner=get_default_owner(registry) if owner is None else parse_owner_name(owner),
        dry_run=dry_run,
        private=private,
        changelog=changelog,
        lint=len(sources) == 1,
    )
    releases = prepare_releases(sources, options.owner, name, allowed_secrets)
    results = Publisher(registry, options).publish(releases)
    report_results(results, len(sources), registry, dry_run=dry_run, as_json=as_json)


def report_results(
    results: Iterable[PublishResult],
    total: int,
    registry: Registry,
    *,
    dry_run: bool,
    as_json: bool,
) -> None:
    status_counts: Counter[str] = Counter()
    exit_codes, records = set(), []
    location = registry.url or "embedded, on this machine only"
    terminal.print_status("Registry", registry.name, f" ({location})" * (location != registry.name))
    for result in results:
        _print_result(result, is_only_skill=total == 1, dry_run=dry_run)
        if total == 1 and result.status == "published":
            option = f" --registry {registry.name}" * (registry.name != get_default_name())
            terminal.print_hint(f"install it with `skillward install {result.skill}{option}`")
        status_counts[result.status] += 1
        exit_codes.add(_get_exit_code(result))
        if as_json:
            records.append(_serialize_result(result))
    if total > 1:
        totals = ", ".join(f"{count:,} {status}" for status, count in status_counts.most_common())
        terminal.print_stderr(f"{format_count(total, 'skill')}: {totals}")
    if status_counts["held"]:
        terminal.print_hint(
            "a held release is not served until it is approved; or publish a fixed one"
        )
    if as_json:
        terminal.print_json(
            {"registry": registry.name, "registry_url": registry.url or None, "skills": records}
        )
    exit_with_highest_severity(exit_codes)


def parse_owner_name(text: str) -> str:
    return check_registry_name(text.strip().removeprefix("@"), "owner name")


def _get_exit_code(result: PublishResult) -> ExitCode:
    if result.error:
        return ExitCode.from_error(result.error)
    return ExitCode.HELD if result.status == "held" else ExitCode.DONE


def _print_result(result: PublishResult, *, is_only_skill: bool, dry_run: bool) -> None:
    if error := result.error:
        message = f"`{result.path}` was not published: {error.message}"
        terminal.print_error(SkillwardError(message, details=error.details, hint=error.hint))
        return
    verb = _STATUS_LABELS[result.status]
    if dry_run and result.status == "held":
        verb = verb._replace(text="Would be held")
    reason = f": {result.reason}" if result.reason else ""
    terminal.print_stderr(verb, f" {result.skill} {result.version}{reason}")
    for note in result.notes:
        terminal.print_stderr(StyledText("  note: ", dim=True), note)
    if is_only_skill:
        _print_details(result)
    if result.report and (is_only_skill or result.status == "held"):
        print_findings(result.report.findings, terminal.print_stderr)
    for warning in result.warnings if is_only_skill else ():
        terminal.print_warning(warning)


def _print_details(result: PublishResult) -> None:
    details: Sequence[tuple[str, terminal.TextPart | None]] = (
        ("digest", result.digest),
        ("signed by", result.signer and f"key {result.signer}"),
        ("origin", result.origin),
        ("licence", result.license),
        ("excluded", ", ".join(file.path for file in result.left_out[:12])),
        ("scan", terminal.style_verdict(result.report.verdict) if result.report else None),
    )
    for label, value in details:
        if value:
            terminal.print_stderr(StyledText(f"  {label:<14}", dim=True), value)
    if result.report:
        print_capabilities(result.report.capabilities, terminal.print_stderr)


def _serialize_result(result: PublishResult) -> dict[str, object]:
    error, report = result.error, result.report
    record = asdict(result) | {
        "left_out": [file._asdict() for file in result.left_out],
        "verdict": report and report.verdict,
        "findings": report.findings if report else (),
        "error": error and terminal.serialize_error(error),
    }
    del record["report"]
    return record
