"""Finding the plugins and extensions that are installed in each agent."""

import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hub_client.agents.definitions import AGENTS, Agent
from hub_client.agents.json_files import get_object, list_objects, read_json_object
from hub_client.agents.marketplaces import MarketplaceEntry, read_marketplace
from hub_client.agents.paths import get_agent_home, list_search_paths, load_settings
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST
from hub_core.skill.scan_input import select_declarations


class InstalledPlugin(NamedTuple):
    agent: str
    id: str  # as the agent's own commands name it, such as `office@team`
    directory: Path
    uninstall_command: str  # empty if moving `directory` away disables it
    is_enabled: bool = True
    is_project_scoped: bool = False
    declarations: Mapping[str, object] = {}  # the components that its marketplace entry adds

    @property
    def name(self) -> str:
        return self.id.rpartition("@")[0] or self.id


def list_installed_plugins(agent_name: str, project: Path) -> list[InstalledPlugin]:
    """Include disabled plugins. Raise `SkillwardError` if the agent's records are unreadable."""
    plugins = _FINDERS[agent_name](AGENTS[agent_name], project) if agent_name in _FINDERS else ()
    return [plugin for plugin in plugins if os.path.isdir(plugin.directory)]


def _find_claude_plugins(agent: Agent, project: Path) -> Iterator[InstalledPlugin]:
    settings = load_settings(agent, project)
    root = Path(os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or get_agent_home(agent) / "plugins")
    marketplaces = read_json_object(root / "known_marketplaces.json")
    installed = get_object(read_json_object(root / "installed_plugins.json"), "plugins")
    index = _MarketplaceIndex()
    for plugin_id, records in installed.items():
        marketplace = get_object(marketplaces, plugin_id.rpartition("@")[2])
        entry = index.find_entry(marketplace.get("installLocation"), plugin_id)
        state = settings.get("enabledPlugins", plugin_id)
        for record in list_objects(records):
            project_path, scope = record.get("projectPath"), str(record.get("scope", "user"))
            if project_path and not state and not Path(str(project_path)).is_relative_to(project):
                continue
            directories = [root / str(record.get("installPath"))]
            # Claude Code reads the plugins of a local marketplace in place. Older versions copy.
            is_local = get_object(marketplace, "source").get("source") in ("directory", "file")
            directories += [entry.directory] if is_local and entry and entry.directory else []
            for directory in directories:
                yield InstalledPlugin(
                    agent.name,
                    plugin_id,
                    directory,
                    shlex.join(["claude", "plugin", "uninstall", plugin_id, "--scope", scope]),
                    is_enabled=state is not False,
                    is_project_scoped=bool(project_path),
                    declarations=select_declarations(record.get("entryDeclarations"))
                    | (entry.declarations if entry else {}),
                )
    for search_path in list_search_paths(agent, project):
        for directory in _list_subdirectories(search_path.path):
            has_manifest = os.path.isfile(directory / CLAUDE_MANIFEST)
            if has_manifest and not os.path.isfile(directory / SKILL_FILE):
                plugin_id = f"{directory.name}@skills-dir"
                is_enabled = settings.get("enabledPlugins", plugin_id) is not False
                is_project_scoped = search_path.scope == "project"
                yield InstalledPlugin(
                    agent.name, plugin_id, directory, "", is_enabled, is_project_scoped
                )


def _find_codex_plugins(agent: Agent, project: Path) -> Iterator[InstalledPlugin]:
    settings = load_settings(agent, project)
    for directory in sorted(get_agent_home(agent).glob("plugins/cache/[!.]*/[!.]*/[!.]*")):
        plugin_id = f"{directory.parent.name}@{directory.parents[1].name}"
        is_enabled = settings.get("plugins", plugin_id, "enabled") is not False
        command = shlex.join(["codex", "plugin", "remove", plugin_id])
        yield InstalledPlugin(agent.name, plugin_id, directory, command, is_enabled)


def _find_gemini_extensions(agent: Agent, _: Path) -> Iterator[InstalledPlugin]:
    for directory in _list_subdirectories(get_agent_home(agent) / "extensions"):
        record = read_json_object(directory / ".gemini-extension-install.json")
        target = Path(str(record.get("source"))) if record.get("type") == "link" else directory
        command = shlex.join(["gemini", "extensions", "uninstall", directory.name])
        yield InstalledPlugin(agent.name, directory.name, target, command)


def _find_copilot_plugins(agent: Agent, project: Path) -> Iterator[InstalledPlugin]:
    def create_plugin(plugin_id: str, directory: Path, **fields: Any) -> InstalledPlugin:
        command = shlex.join(["copilot", "plugin", "uninstall", plugin_id])
        return InstalledPlugin(agent.name, plugin_id, directory, command, **fields)

    settings, home = load_settings(agent, project), get_agent_home(agent)
    for record in list_objects(read_json_object(home / "config.json").get("installedPlugins")):
        plugin_id = f"{record.get('name')}@{record.get('marketplace') or ''}".removesuffix("@")
        is_enabled = record.get("enabled") is not False
        yield create_plugin(plugin_id, home / str(record.get("cache_path")), is_enabled=is_enabled)
    # The plugins of a local marketplace are read in place, and have no record.
    states, index = settings.get("enabledPlugins"), _MarketplaceIndex()
    for plugin_id, state in states.items() if isinstance(states, dict) else ():
        path = settings.get(
            "extraKnownMarketplaces", plugin_id.rpartition("@")[2], "source", "path"
        )
        if (entry := index.find_entry(path, plugin_id)) and entry.directory:
            yield create_plugin(
                plugin_id, entry.directory, is_enabled=bool(state), declarations=entry.declarations
            )


def _find_openclaw_plugins(agent: Agent, project: Path) -> Iterator[InstalledPlugin]:
    settings, home = load_settings(agent, project), get_agent_home(agent)
    npm_manifests = (
        manifest
        for package in ("*", "@*/*")
        for manifest in home.glob(f"npm/projects/*/node_modules/{package}/openclaw.plugin.json")
    )
    for directory in (
        *_list_subdirectories(home / "extensions"),
        *settings.get_directories("plugins", "load", "paths"),
        *sorted(manifest.parent for manifest in npm_manifests),
    ):
        manifest = read_json_object(directory / "openclaw.plugin.json")
        plugin_id = str(manifest.get("id", directory.name))
        is_enabled = settings.get("plugins", "entries", plugin_id, "enabled") is not False
        command = shlex.join(["openclaw", "plugins", "uninstall", plugin_id])
        yield InstalledPlugin(agent.name, plugin_id, directory, command, is_enabled)


class _MarketplaceIndex:
    """Reads each marketplace once, however many of its plugins are installed."""

    def __init__(self) -> None:
        self._entries: dict[str, dict[str, MarketplaceEntry]] = {}

    def find_entry(self, location: object, plugin_id: str) -> MarketplaceEntry | None:
        if not isinstance(location, str):
            return None
        if location not in self._entries:
            entries = reversed(list(read_marketplace(Path(location))))  # the first of a name wins
            self._entries[location] = {entry.name: entry for entry in entries}
        return self._entries[location].get(plugin_id.rpartition("@")[0])


def _list_subdirectories(directory: Path) -> list[Path]:
    return sorted(filter(os.path.isdir, directory.glob("*")))


_FINDERS: dict[str, Callable[[Agent, Path], Iterator[InstalledPlugin]]] = {
    "claude-code": _find_claude_plugins,
    "codex": _find_codex_plugins,
    "gemini": _find_gemini_extensions,
    "copilot": _find_copilot_plugins,
    "openclaw": _find_openclaw_plugins,
}
