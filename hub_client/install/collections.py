"""Commands on a whole source. A collection is a source from which every skill was requested."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hub_client.install.context import InstallContext, commit_changes, reload_context
from hub_client.install.models import (
    ErrorsByName,
    capture_error,
)
from hub_client.project.config import Collection, Requirement
from hub_client.project.lockfile import LockEntry
from hub_client.sources.arguments import parse_source
from hub_client.sources.locations import LocationKey
from hub_core.errors import SkillwardError
from hub_core.skill.names import slugify


class AddedSkill(NamedTuple):
    name: str
    source: str  # the collection's location
    description: str


def update_collections(before: InstallContext, offered: Mapping[str, Sequence[str]]) -> None:
    """After a command, mark as skipped the known skills that are not installed.

    `offered` has the skill names of each collection that the command listed. A collection with no
    installed skill is deleted.
    """
    if not (offered or before.config.collections):
        return
    context, collections = reload_context(before), {}
    for location in [*before.config.collections, *offered]:
        known = {
            *before.config.collections.get(location, Collection()).skipped,
            *_list_installed_names(before.lock, location),
            *offered.get(location, ()),
        }
        if installed := _list_installed_names(context.lock, location):
            collections[location] = Collection(tuple(sorted(known - installed)))
    commit_changes(context, context.state, config=context.config._replace(collections=collections))


def find_added_skills(context: InstallContext, errors: ErrorsByName) -> list[AddedSkill]:
    """Return the default skills of each collection that are neither installed nor skipped."""
    added = []
    for location, collection in context.config.collections.items():
        from hub_client.sources.loader import list_stored_source
        from hub_client.sources.selection import list_default_skills, select_copies

        if not (installed := _list_installed_names(context.lock, location)):
            continue
        with capture_error(errors, location):
            listing = list_stored_source(context.scope, Requirement(location).kind, location)
            added += [
                AddedSkill(skill.label, location, skill.description)
                for skill in select_copies(list_default_skills(listing.skills))
                if slugify(skill.label) not in {*installed, *collection.skipped}
            ]
    return added


def expand_sources(context: InstallContext, references: Sequence[str]) -> list[str]:
    """Replace each reference that is a source, and not a skill, with the skills that it gave."""
    entries = {name: held.entry for name, held in context.state.held.items()} | context.lock
    names = []
    for text in references:
        try:
            names.append(text if text in context.config.skills else context.resolve_name(text))
        except SkillwardError:
            matches = []
            with suppress(SkillwardError):  # `text` is not a valid source either
                matches = _find_source_names(context, entries, text.strip())
            if not matches:
                raise
            names += matches
    return list(dict.fromkeys(names))


def _find_source_names(
    context: InstallContext, entries: Mapping[str, LockEntry], text: str
) -> list[str]:
    source = parse_source(context.scope, text, "add")
    if source.kind == "registry" or (source.kind == "path" and Path(text).name == text):
        return []  # a bare word is a skill's name, even if a directory has that name
    if source.kind == "path":
        return sorted(_filter_entries(entries, LocationKey.parse("path", source.source)))
    from hub_client.sources.source_strings import list_interpretations

    for interpretation in list_interpretations(source.source, "add"):
        location, skill_name = interpretation.location, slugify(interpretation.skill_name)
        kind = Requirement(location).kind
        # A key has no ref. Without this, `#directory` read as a ref would match every skill.
        ref = getattr(interpretation.source, "ref", "")
        keys = [LocationKey.parse(kind, location)]
        if kind == "download":
            from hub_client.sources.well_known import list_index_urls

            urls, indexed_name = list_index_urls(keys[0].container)
            keys += [LocationKey(kind, url, keys[0].path or indexed_name) for url in urls]
        names = [
            name
            for key in keys
            for name, entry in _filter_entries(entries, key).items()
            if skill_name in ("", name, slugify(entry.name))
            and (not ref or f"@{ref}#" in f"{entry.location}#")
        ]
        if names and not interpretation.readme_anchor:
            return sorted(names)
    return []


def _filter_entries(entries: Mapping[str, LockEntry], key: LocationKey) -> dict[str, LockEntry]:
    """A plugin also matches the marketplace that links to it."""

    def list_keys(entry: LockEntry) -> list[LocationKey]:
        sources = [entry.plugin.source] if entry.plugin and entry.plugin.source else []
        keys = [LocationKey.parse(Requirement(source).kind, source) for source in sources]
        return [LocationKey.from_entry(entry), *keys]

    return {name: e for name, e in entries.items() if any(map(key.contains, list_keys(e)))}


def _list_installed_names(lock: Mapping[str, LockEntry], location: str) -> set[str]:
    """Return the declared names, which an alias does not change."""
    entries = _filter_entries(lock, LocationKey.parse(Requirement(location).kind, location))
    return {slugify(entry.name or name) for name, entry in entries.items() if not entry.plugin}
