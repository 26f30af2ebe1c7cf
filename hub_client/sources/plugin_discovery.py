"""The plugins of a source: those that its marketplace lists, or that have a manifest in it."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import NamedTuple

from hub_client.sources.plugin_packing import PluginDirectory
from hub_client.sources.tree import SourceNotFoundError, join_path
from hub_core.errors import InvalidSkillError
from hub_core.skill.marketplace import MarketplaceEntry, parse_marketplace
from hub_core.skill.names import slugify
from hub_core.skill.plugin import PluginMetadata, parse_json
from hub_core.skill.plugin_layout import MARKETPLACE_FILE, find_manifest

_MAX_SEARCH_DEPTH = 3
_MAX_LISTED_NAMES = 30


class DiscoveredPlugin(NamedTuple):
    name: str
    description: str
    origin: MarketplaceEntry | str  # a string is the plugin's directory in the source's tree


class PluginListing:
    def __init__(self, root: PluginDirectory) -> None:
        self._root = root
        data = root.read_file(MARKETPLACE_FILE)
        self._marketplace = None if data is None else parse_marketplace(data)

    def list_plugins(self) -> list[DiscoveredPlugin]:
        if self._marketplace is None:
            return list(_search_directories(self._root, _MAX_SEARCH_DEPTH))
        return [DiscoveredPlugin(e.name, e.description, e) for e in self._marketplace.entries]

    def find_plugins(self, selector: str) -> list[DiscoveredPlugin]:
        """`selector` is a name or a glob, with Claude Code's optional `@MARKETPLACE` suffix."""
        name, _, marketplace_name = selector.strip().partition("@")
        marketplace, plugins = self._marketplace, self.list_plugins()
        if marketplace and marketplace_name not in ("", marketplace.name):
            raise SourceNotFoundError(
                f"the source is marketplace `{marketplace.name}`, not `{marketplace_name}`",
                hint=f"use that marketplace's repository, or `--plugin {name}` for this one",
            )
        if marketplace and name in marketplace.renames and not _match_name(plugins, name):
            name = marketplace.renames[name] or name
        matches = _match_name(plugins, name)
        if marketplace and not matches:
            matches = _match_name(list(_search_directories(self._root, _MAX_SEARCH_DEPTH)), name)
        if not matches:
            raise _create_not_found_error(name, [plugin.name for plugin in plugins])
        return matches


def read_plugin_directory(directory: PluginDirectory) -> DiscoveredPlugin | None:
    if (path := find_manifest(directory.read_file)) is None:
        return None
    try:
        metadata = parse_json(directory.read_file(path) or b"", path, PluginMetadata)
    except InvalidSkillError:  # loading the plugin reports it
        metadata = PluginMetadata(directory.tree.get_directory_name(directory.path))
    return DiscoveredPlugin(metadata.name, metadata.description, directory.path)


def _search_directories(directory: PluginDirectory, depth: int) -> Iterator[DiscoveredPlugin]:
    node = directory.tree.find_node(directory.path)
    if plugin := read_plugin_directory(directory):
        yield plugin
    elif depth and isinstance(node, dict):
        for name in sorted(node):
            if isinstance(node[name], dict) and name[0] != "." and name != "node_modules":
                child = directory._replace(path=join_path(directory.path, name))
                yield from _search_directories(child, depth - 1)


def _match_name(plugins: Sequence[DiscoveredPlugin], name: str) -> list[DiscoveredPlugin]:
    if "*" in name or "?" in name:
        return [plugin for plugin in plugins if fnmatchcase(plugin.name.lower(), name.lower())]
    exact = [plugin for plugin in plugins if plugin.name == name]
    return (exact or [plugin for plugin in plugins if slugify(plugin.name) == slugify(name)])[:1]


def _create_not_found_error(name: str, names: list[str]) -> SourceNotFoundError:
    if not names:
        hint = "omit `--plugin` to install its skills"
        return SourceNotFoundError("the source has no plugin manifest or marketplace", hint=hint)
    suggestions = get_close_matches(name, names, 1)
    return SourceNotFoundError(
        f"the source has no plugin `{name}`",
        details={"plugins": ", ".join(names)} if len(names) <= _MAX_LISTED_NAMES else {},
        hint=f"did you mean `{suggestions[0]}`?" if suggestions else "`--list` shows its plugins",
    )
