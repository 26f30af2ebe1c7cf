"""Finding plugins from a command's source argument, and the plugins that contain given skills."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from hub_client.project.config import Requirement
from hub_client.project.scope import InstallScope
from hub_client.sources.arguments import Syntax
from hub_client.sources.clawhub import ClawHubRef
from hub_client.sources.models import DiscoveredSkill, SourceListing
from hub_client.sources.plugin_discovery import DiscoveredPlugin, PluginListing
from hub_client.sources.plugins import (
    PluginSource,
    load_plugin,
    open_plugin_source,
    open_remote_source,
)
from hub_client.sources.source_strings import list_interpretations
from hub_client.sources.tree import SourceNotFoundError, list_parents
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.skill.discovery import is_plugin_directory
from hub_core.skill.plugin import Plugin, read_plugin
from hub_core.skill.plugin_layout import find_manifest

_MAX_SKILL_DEPTH = 3  # below its plugin's directory


def find_plugins(
    scope: InstallScope, source: Requirement, syntax: Syntax, selectors: Iterable[str]
) -> tuple[PluginSource, list[DiscoveredPlugin]]:
    """Use the first interpretation of `source` that has the plugins, or raise the first error."""

    def select_plugins(opened: PluginSource) -> tuple[PluginSource, list[DiscoveredPlugin]]:
        listing = PluginListing(opened.directory)
        matches = {p.name: p for selector in selectors for p in listing.find_plugins(selector)}
        return opened, list(matches.values())

    if source.kind == "path":
        return select_plugins(open_plugin_source(scope, "path", source.source))
    errors: list[SkillwardError] = []
    for interpretation in list_interpretations(source.source, syntax):
        if isinstance(interpretation.source, ClawHubRef) or interpretation.skill_name:
            continue
        try:
            return select_plugins(open_remote_source(interpretation.source))
        except SourceNotFoundError as error:
            errors.append(error)
        except SkillwardError as error:
            # git's failure on a URL without `.git` can mean that it is a download.
            if "git" not in error.details and not errors:
                raise
            errors.append(error)
    raise (
        errors[0]
        if errors
        else SkillwardError("the source is one skill, so it has no plugins", hint="omit `--plugin`")
    )


def list_plugins_as_skills(
    scope: InstallScope, source: Requirement, syntax: Syntax, selectors: Iterable[str]
) -> SourceListing:
    """List the selected plugins in the form that the commands for skills take."""
    opened, plugins = find_plugins(scope, source, syntax, selectors)
    items = [
        DiscoveredSkill(item.name, partial(load_plugin, opened, item), item.name, item.description)
        for item in plugins
    ]
    return SourceListing(opened.kind, opened.location, items)


def list_source_plugins(
    scope: InstallScope, source: Requirement, syntax: Syntax
) -> list[DiscoveredPlugin]:
    try:
        return find_plugins(scope, source, syntax, ["*"])[1]
    except SkillwardError:  # the caller also lists the source's skills, and reports its errors
        return []


def find_enclosing_plugins(
    scope: InstallScope,
    source: Requirement,
    syntax: Syntax,
    listing: SourceListing,
    paths: list[str],
) -> Iterator[tuple[str, Plugin]]:
    """Yield the location and content of each plugin that has a skill at one of `paths`."""
    directories: dict[str, PluginSource] = {}
    if listing.kind == "path":
        root = scope.find_source_path(listing.location)
        parents = {p for path in paths for p in (root / path).parents[:_MAX_SKILL_DEPTH]}
        for parent in sorted(filter(is_plugin_directory, parents)):
            location = scope.to_config_path(parent)
            directories[location] = open_plugin_source(scope, "path", location)
    elif any(paths):
        sources = (item.source for item in list_interpretations(source.source, syntax))
        for remote in sources:
            if not isinstance(remote, ClawHubRef) and remote.location == listing.location:
                opened = open_remote_source(remote)
                for path in paths:
                    for directory in list_parents(path)[-_MAX_SKILL_DEPTH:]:
                        directories[directory] = opened.enter_directory(directory)
    for candidate in directories.values():
        if manifest_path := find_manifest(candidate.directory.read_file):
            files = candidate.directory.tree.list_files(candidate.directory.path)[0]
            settings = {
                file.path: candidate.directory.read_file(file.path) or b""
                if file.path.endswith(".json")
                else b""
                for file in files
            }
            with suppress(InvalidSkillError):  # an invalid plugin cannot be installed either
                yield candidate.location, read_plugin(settings, manifest_path)
