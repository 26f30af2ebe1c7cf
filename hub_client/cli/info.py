"""`skillward info`. Its data comes from the signed index, verified files and a local scan."""

import click

from hub_client.account.registries import select_skill_registry
from hub_client.cli import terminal
from hub_client.cli.options import json_option, registry_option
from hub_client.cli.output.account import format_date
from hub_client.cli.output.scan import (
    LineWriter,
)
from hub_client.cli.output.skill_contents import (
    print_contents,
    print_file,
    print_heading,
    scan_skill_fully,
    serialize_contents,
)
from hub_client.cli.registry_pages import resolve_registry_pages
from hub_client.cli.terminal import StyledText, TextPart
from hub_client.project.scope import find_scope
from hub_client.registry.client import Registry
from hub_client.registry.references import SkillReference
from hub_client.sources.arguments import parse_source
from hub_client.sources.hints import suggest_github_prefix
from hub_core.errors import SkillwardError
from hub_core.formatting import truncate_text
from hub_core.scan.report import Report
from hub_core.schemas.registry import ReleaseDetail
from hub_core.skill.names import STARTER_OWNER
from hub_core.skill.versions import parse_version
from hub_core.trust.records import ReleaseRecord, SkillRecord
from hub_core.trust.verify import VerifiedRelease

_MAX_VERSIONS_SHOWN = 10
_VERSION_FIELDS = ("version", "digest", "published", "state", "reason")


@click.command("info")
@click.argument("ref", metavar="OWNER/NAME[@RANGE]|SOURCE")
@click.option(
    "-s", "--skill", "skill_name", metavar="NAME", help="Select from a multi-skill source."
)
@click.option("--plugin", "plugin_name", metavar="NAME", help="Select a source's whole plugin.")
@click.option("--file", "file_path", metavar="PATH", help="Print this file of the skill.")
@registry_option
@json_option
def handle_info(
    ref: str,
    skill_name: str | None,
    plugin_name: str | None,
    file_path: str | None,
    registry_name: str | None,
    as_json: bool,
) -> None:
    """Show a skill's signer, capabilities, versions and files, without installing it.

    A SOURCE is anything else that `install` takes, such as github:owner/repo.
    """
    [ref], registry_name = resolve_registry_pages([ref.strip()], registry_name)
    scope = find_scope(False)
    with suggest_github_prefix("info", ref):
        if (source := parse_source(scope, ref)).kind != "registry":
            from hub_client.cli.output.sources import print_source_info
            from hub_client.sources.loader import list_source
            from hub_client.sources.plugin_lookup import list_plugins_as_skills

            if plugin_name:
                listing = list_plugins_as_skills(scope, source, "install", [plugin_name])
            else:
                listing = list_source(scope, source, "install")
            listing = listing._replace(skill_name=skill_name or listing.skill_name)
            print_source_info(listing, file_path, as_json=as_json)
            return
        reference = SkillReference.parse(ref)
        registry = select_skill_registry(reference.id, registry_name)
        record = registry.index.fetch_skill(reference.id)
    selected = reference.select_release(record)
    try:
        [release] = registry.index.download([(reference.id, selected)])
    except SkillwardError:
        if selected.state not in ("live", "yanked"):
            _print_versions(record, terminal.print_stderr)
        raise
    if file_path is not None:
        print_file(release.skill, file_path, as_json=as_json)
        return
    report = scan_skill_fully(release.skill)
    provenance = _fetch_provenance(registry, release)
    if as_json:
        terminal.print_json(
            _serialize_release(registry, record, selected, release, report) | provenance
        )
        return
    _print_heading(registry, record, selected, release, provenance)
    print_contents(release.skill, report)
    _print_versions(record, terminal.print_stdout)


def _fetch_provenance(registry: Registry, release: VerifiedRelease) -> dict[str, str]:
    """Fetch an import's origin and license. They are unsigned, and a mirror lacks them."""
    declared_license = release.skill.document.license
    if release.id.owner == STARTER_OWNER:  # never imported, and a request loads the embedded server
        return {"license": declared_license, "origin": ""}
    try:
        path = f"skills/{release.id}/releases/{release.version}"
        info = registry.api.get(path, ReleaseDetail).release
    except SkillwardError:
        return {"license": declared_license, "origin": ""}
    return {"license": declared_license or info.license, "origin": info.origin}


def _print_heading(
    registry: Registry,
    record: SkillRecord,
    selected: ReleaseRecord,
    release: VerifiedRelease,
    provenance: dict[str, str],
) -> None:
    signer = f"key {release.signer} of `{record.owner}`" if release.signer else "no publisher's key"
    private = ", private" * registry.index.is_private(release.id)
    successor = record.successor and f" Use `{record.successor}` instead."
    details: dict[str, TextPart] = {
        "trust": f"{release.level}, with {signer}",
        "": StyledText("this says who published it, not that it is safe", dim=True),
        "registry": f"{registry.name} ({record.tier}{private})",
        "digest": selected.digest,
        "licence": truncate_text(provenance["license"], 80),
        "imported from": provenance["origin"],
        "needs": ", ".join(
            f"{name}@{version_range}" for name, version_range in selected.dependencies.items()
        ),
        "yanked": (selected.reason or "yes") if selected.state == "yanked" else "",
        "deprecated": (record.deprecation + successor).strip(),
    }
    print_heading(f"{release.id} {release.version}", release.skill, details)


def _print_versions(record: SkillRecord, write: LineWriter) -> None:
    releases = _sort_releases(record)
    write()
    write(StyledText("Versions", bold=True))
    for release in releases[:_MAX_VERSIONS_SHOWN]:
        date = format_date(release.published)
        parts: list[TextPart] = [f"  {release.version:<12}  ", StyledText(date, dim=True)]
        parts += [f"  {tag}" for tag, version in record.tags.items() if version == release.version]
        if release.state != "live":
            reason = release.reason and f": {release.reason}"
            parts += ["  ", StyledText(release.state, "red"), reason]
        write(*parts)
    if len(releases) > _MAX_VERSIONS_SHOWN:
        write(f"  and {len(releases) - _MAX_VERSIONS_SHOWN:,} more, which `--json` lists")


def _sort_releases(record: SkillRecord) -> list[ReleaseRecord]:
    return sorted(record.releases, key=lambda entry: parse_version(entry.version), reverse=True)


def _serialize_release(
    registry: Registry,
    record: SkillRecord,
    selected: ReleaseRecord,
    release: VerifiedRelease,
    report: Report,
) -> dict[str, object]:
    return {
        "skill": str(release.id),
        "version": release.version,
        "description": release.skill.document.description,
        "registry": registry.name,
        "tier": record.tier,
        "private": registry.index.is_private(release.id),
        "level": release.level,
        "signer": release.signer,
        "digest": selected.digest,
        "state": selected.state,
        "dependencies": selected.dependencies,
        "tags": record.tags,
        "deprecation": record.deprecation,
        "successor": record.successor,
        **serialize_contents(release.skill, report),
        "versions": [
            {field: getattr(entry, field) for field in _VERSION_FIELDS}
            for entry in _sort_releases(record)
        ],
    }
