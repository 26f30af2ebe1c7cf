"""Selecting plugins with `--plugin`, and saying what an install without it leaves out."""

import shlex
from collections.abc import Sequence

from hub_client.install.context import InstallContext
from hub_client.install.models import TargetOptions
from hub_client.install.selection import format_names
from hub_client.project.config import Requirement
from hub_client.sources.models import DiscoveredSkill, SourceListing
from hub_client.sources.plugin_lookup import (
    find_enclosing_plugins,
    list_plugins_as_skills,
    list_source_plugins,
)
from hub_core.errors import SkillwardError
from hub_core.skill.plugin import Component, summarize_components

_MAX_DESCRIBED_PLUGINS = 3


def select_plugins(
    context: InstallContext, source: Requirement, options: TargetOptions
) -> list[DiscoveredSkill]:
    listing = list_plugins_as_skills(context.scope, source, options.syntax, options.plugin_names)
    plugins = [plugin for plugin in listing.skills if plugin.label not in options.excluded_names]
    if options.alias and len(plugins) > 1:
        raise SkillwardError(f"`--as` requires exactly 1 plugin, but {len(plugins)} are selected")
    return plugins


def add_plugin_hint(
    context: InstallContext, source: Requirement, options: TargetOptions, error: SkillwardError
) -> None:
    """`error` says that the source has no skills, which is also true of many plugins."""
    if names := [p.name for p in list_source_plugins(context.scope, source, options.syntax)]:
        error.hint = f"`--plugin NAME` installs one of its plugins: {format_names(names)}"


def report_omitted_components(
    context: InstallContext,
    source: Requirement,
    options: TargetOptions,
    listing: SourceListing,
    skills: Sequence[DiscoveredSkill],
) -> None:
    paths = [skill.path for skill in skills]
    plugins = [
        (location, plugin.metadata.name, omitted)
        for location, plugin in find_enclosing_plugins(
            context.scope, source, options.syntax, listing, paths
        )
        if (omitted := [item for item in plugin.components if item.kind != "skill"])
    ]
    if len(plugins) > _MAX_DESCRIBED_PLUGINS:
        omitted = [component for *_, components in plugins for component in components]
        _warn_about_omission(context, f"{len(plugins)} plugins", omitted, listing.location, "NAME")
        return
    for location, name, omitted in plugins:
        _warn_about_omission(context, f"plugin `{name}`", omitted, location, name)


def _warn_about_omission(
    context: InstallContext, owner: str, omitted: list[Component], location: str, name: str
) -> None:
    command = f"add{context.scope.global_flag} {shlex.join([location, '--plugin', name])}"
    context.reporter.warn(
        f"only skills are selected from {owner}, without {summarize_components(omitted)}; "
        f"`skillward {command}` installs a whole plugin"
    )
