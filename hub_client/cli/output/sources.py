"""The output of `add --list`, and of `info` for a source other than a registry."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress

from hub_client.cli import terminal
from hub_client.cli.output.skill_contents import (
    print_contents,
    print_file,
    print_heading,
    scan_skill_fully,
    serialize_contents,
)
from hub_client.cli.terminal import StyledText
from hub_client.project.scope import find_scope
from hub_client.sources.arguments import parse_source
from hub_client.sources.loader import list_source
from hub_client.sources.models import DiscoveredSkill, LoadedSkill, SourceListing
from hub_client.sources.plugin_discovery import DiscoveredPlugin
from hub_client.sources.plugin_lookup import list_source_plugins
from hub_client.sources.selection import (
    list_default_skills,
    list_selected_skills,
    select_copies,
    select_single_skill,
)
from hub_core.errors import InvalidSkillError
from hub_core.formatting import format_count, truncate_text

_MAX_DESCRIPTION_LENGTH = 240


def print_listings(sources: Sequence[str], *, full_depth: bool, as_json: bool) -> None:
    scope = find_scope(False)
    requirements = [parse_source(scope, text.strip(), "add") for text in sources]
    listings, plugins = [], []
    for source in requirements:
        plugins += (source_plugins := list_source_plugins(scope, source, "add"))
        # A source of plugins need not have any skill.
        with suppress(InvalidSkillError) if source_plugins else nullcontext():
            listings.append(list_source(scope, source, "add", full_depth=full_depth))
    if as_json:
        rows = [row for listing in listings for row in serialize_listing(listing)]
        plugin_rows = [{"name": item.name, "description": item.description} for item in plugins]
        terminal.print_json({"skills": rows} | ({"plugins": plugin_rows} if plugins else {}))
        return
    for listing in listings:
        print_listing(listing)
    if plugins:
        _print_plugins(plugins)


def _print_plugins(plugins: Sequence[DiscoveredPlugin]) -> None:
    terminal.print_stdout()
    count = format_count(len(plugins), "plugin")
    terminal.print_stdout(StyledText(f"{count}, for `--plugin NAME`", bold=True))
    for name, description, _ in plugins:
        summary = truncate_text(" ".join(description.split()), _MAX_DESCRIPTION_LENGTH)
        terminal.print_stdout("  ", StyledText(name, bold=True), f"  {summary}")


def print_source_info(listing: SourceListing, file_path: str | None, *, as_json: bool) -> None:
    """Describe the listing's only skill, or list its skills if it has several."""
    if len(list_selected_skills(listing)) == 1 or file_path is not None:
        loaded = select_single_skill(listing).load_skill()
        for path, reason in loaded.unavailable:
            terminal.print_warning(f"`{path}` was not read: {reason}")
        if file_path is None:
            _print_loaded_skill(loaded, as_json)
        else:
            print_file(loaded.packed.skill, file_path, as_json=as_json)
    elif as_json:
        terminal.print_json({"skills": serialize_listing(listing)})
    else:
        print_listing(listing)
        terminal.print_hint("`--skill NAME` shows one skill's capabilities and files")


def _print_loaded_skill(loaded: LoadedSkill, as_json: bool) -> None:
    skill, entry = loaded.packed.skill, loaded.entry
    report = scan_skill_fully(skill)
    if as_json:
        fields = ("source", "location", "version", "commit", "digest", "level", "flagged")
        terminal.print_json(
            {"name": loaded.name, "description": skill.document.description}
            | {field: getattr(entry, field) for field in fields}
            | serialize_contents(skill, report)
        )
        return
    details = {
        "trust": entry.level + ", and its source flags it as suspicious" * entry.flagged,
        "source": entry.location,
        "commit": entry.commit or "",
        "digest": entry.digest,
        "licence": truncate_text(skill.document.license, 80),
    }
    print_heading(f"{loaded.name} {entry.release}", skill, details)
    print_contents(skill, report)


def print_listing(listing: SourceListing) -> None:
    skills = _list_distinct_skills(listing)
    count = format_count(len(skills), "skill")
    terminal.print_stdout(StyledText(f"{count} in {listing.location}", bold=True))
    for skill in skills:
        reason = skill.exclusion_reason and f" (only by name: {skill.exclusion_reason})"
        terminal.print_stdout()
        terminal.print_stdout(
            "  ",
            StyledText(skill.label, bold=True),
            StyledText(f"  {skill.path}{reason}", dim=True),
        )
        if description := " ".join(skill.description.split()):
            terminal.print_stdout(f"    {truncate_text(description, _MAX_DESCRIPTION_LENGTH)}")
    for path, url in listing.unsearched_submodules:
        terminal.print_warning(f"the submodule `{path}` was not searched; its URL is `{url}`")


def serialize_listing(listing: SourceListing) -> list[dict[str, object]]:
    return [
        {
            "name": skill.label,
            "source": listing.location,
            "path": skill.path,
            "description": skill.description,
            "default": not skill.exclusion_reason,
        }
        for skill in _list_distinct_skills(listing)
    ]


def _list_distinct_skills(listing: SourceListing) -> list[DiscoveredSkill]:
    if listing.skill_name:
        return list_selected_skills(listing)
    return select_copies([*list_default_skills(listing.skills), *listing.skills])
