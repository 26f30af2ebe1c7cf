"""Where a plugin keeps its components, in Claude Code's format and in Agent Plugins.

Nothing here validates: the scanner also reads plugins that are invalid.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from posixpath import basename, dirname, join, normpath
from typing import Literal, NamedTuple

from hub_core.skill.paths import SKILL_FILE

MARKETPLACE_FILE = ".claude-plugin/marketplace.json"
CLAUDE_MANIFEST = ".claude-plugin/plugin.json"
PORTABLE_MANIFEST = "plugin.json"
PORTABLE_MCP_FILE = "mcp.json"

ComponentKind = Literal[
    "skill",
    "command",
    "subagent",
    "hook",
    "MCP server",
    "language server",
    "monitor",
    "plugin setting",
    "program",
    "workflow",
    "output style",
]

# By manifest key: the kind of component, and its default location.
CLAUDE_SETTINGS: dict[str, tuple[ComponentKind, str]] = {
    "hooks": ("hook", "hooks/hooks.json"),
    "mcpServers": ("MCP server", ".mcp.json"),
    "lspServers": ("language server", ".lsp.json"),
    "monitors": ("monitor", "monitors/monitors.json"),
    "settings": ("plugin setting", "settings.json"),
}
PORTABLE_SETTINGS: dict[str, ComponentKind] = {
    PORTABLE_MCP_FILE: "MCP server",
    "hooks.json": "hook",
}
CLAUDE_FILES: dict[str, tuple[ComponentKind, str, tuple[str, ...]]] = {
    "commands": ("command", "commands", (".md",)),
    "agents": ("subagent", "agents", (".md",)),
    "outputStyles": ("output style", "output-styles", (".md",)),
    "workflows": ("workflow", "workflows", (".js", ".mjs", ".ts")),
    "bin": ("program", "bin", ("",)),
}


class SettingsSource(NamedTuple):
    """The configuration of hooks or servers: a JSON file, or a value in the manifest."""

    kind: ComponentKind
    path: str
    key: str = ""  # the manifest key, if `inline` is set
    inline: object = None


def join_plugin_root(plugin_root: str, source: str) -> str:
    """A marketplace entry's `source` is relative to `pluginRoot`, unless it starts with a dot."""
    return source if source.startswith(".") else join(plugin_root, source)


def find_manifest(read_file: Callable[[str], bytes | None]) -> str | None:
    """Return the path of the plugin's manifest. `read_file` returns None for a missing file."""
    if read_file(CLAUDE_MANIFEST) is not None:
        return CLAUDE_MANIFEST
    return PORTABLE_MANIFEST if is_portable_manifest(read_file(PORTABLE_MANIFEST)) else None


def is_portable_manifest(data: bytes | None) -> bool:
    """Other programs also use the name `plugin.json`, so the `$schema` host identifies it."""
    return data is not None and b"agent-plugins.org" in data


def normalize_declared_path(path: str) -> str:
    return normpath(path.replace("\\", "/").replace("${CLAUDE_PLUGIN_ROOT}/", ""))


class PluginLayout:
    """Locates components by the manifest of Claude Code. Paths match in any letter case."""

    def __init__(self, paths: Collection[str], manifest: object, prefix: str = "") -> None:
        """`paths` all start with `prefix`, the plugin's directory."""
        self._paths = {path.removeprefix(prefix).lower(): path for path in paths}
        self._manifest: Mapping[str, object] = manifest if isinstance(manifest, dict) else {}

    def list_skill_directories(self) -> list[str]:
        """Each location is a skill's directory, or the parent of such directories."""
        locations = {"skills", *self._list_declared_paths("skills")}
        directories = (
            dirname(path) for path in self._paths.values() if basename(path) == SKILL_FILE
        )
        return sorted(
            directory
            for directory in directories
            if directory and locations & {directory.lower(), dirname(directory).lower() or "."}
        )

    def iter_files(self, *, with_defaults: bool = False) -> Iterator[tuple[ComponentKind, str]]:
        """Declared locations replace the default one, unless `with_defaults` is true."""
        for key, (kind, default, suffixes) in CLAUDE_FILES.items():
            locations = self._list_declared_paths(key)
            if with_defaults or not locations:
                locations.add(default)
            prefixes = tuple("" if path == "." else f"{path}/" for path in locations)
            for lowercase_path, path in self._paths.items():
                is_located = lowercase_path in locations or lowercase_path.startswith(prefixes)
                if is_located and lowercase_path.endswith(suffixes):
                    yield kind, path

    def iter_settings(self) -> Iterator[SettingsSource]:
        manifest_path = self._paths.get(CLAUDE_MANIFEST, CLAUDE_MANIFEST)
        for key, (kind, default) in CLAUDE_SETTINGS.items():
            for value in self._list_values(key):
                if not isinstance(value, str):
                    yield SettingsSource(kind, manifest_path, key, value)
                elif "://" in value:
                    yield SettingsSource(kind, manifest_path, key, {value: {"url": value}})
            for path in sorted({default, *self._list_declared_paths(key)} & self._paths.keys()):
                yield SettingsSource(kind, self._paths[path])

    def _list_values(self, key: str) -> list[object]:
        experimental = self._manifest.get("experimental")
        sections = (self._manifest, experimental if isinstance(experimental, dict) else {})
        values = [section[key] for section in sections if section.get(key)]
        return [item for value in values for item in _wrap_in_list(value)]

    def _list_declared_paths(self, key: str) -> set[str]:
        paths: list[object] = []
        for value in self._list_values(key):
            if key == "commands" and isinstance(value, dict):  # definitions by command name
                paths += [item.get("source") for item in value.values() if isinstance(item, dict)]
            else:
                paths.append(value)
        return {normalize_declared_path(path).lower() for path in paths if isinstance(path, str)}


def _wrap_in_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
