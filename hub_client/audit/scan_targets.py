"""Finding the skills, plugins and commands under a path."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from hub_client.agents.marketplaces import MarketplaceEntry, read_marketplace
from hub_core.errors import SkillwardError
from hub_core.skill.discovery import find_skills, is_plugin_directory
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin_layout import CLAUDE_SETTINGS
from hub_core.skill.scan_input import OTHER_MANIFESTS, ScanTarget

_DEFAULT_COMPONENTS = ("commands", "agents", *(path for _, path in CLAUDE_SETTINGS.values()))


def merge_declarations(sources: Iterable[Mapping[str, object]]) -> dict[str, object]:
    """Combine the entries of the plugins that share one directory."""
    merged: dict[str, list[object]] = {}
    for source in sources:
        for key, value in source.items():
            items = merged.setdefault(key, [])
            items += [v for v in (value if isinstance(value, list) else [value]) if v not in items]
    return dict(merged)


def is_command_directory(directory: Path) -> bool:
    return directory.name == "commands" and directory.absolute().parent.name == ".claude"


class ScanTargetFinder:
    """A plugin needs no manifest if a marketplace lists it, or if an agent has installed it."""

    def __init__(self) -> None:
        self._entries: dict[str, list[MarketplaceEntry]] = {}  # by the plugin's real path
        self._visited: set[str] = set()

    def find_targets(self, paths: Sequence[Path]) -> list[ScanTarget]:
        for path in paths:
            self._read_enclosing_entries(path)
        command_files: list[Path] = []

        def visit_directory(directory: Path) -> bool:
            if is_command_directory(directory):
                from hub_client.agents.secondary_locations import find_command_files

                command_files.extend(map(Path, find_command_files(directory)))
            return self.is_plugin(directory)

        found = list(find_skills(paths, include_plugins=True, is_plugin=visit_directory))
        # A marketplace that is itself a plugin can list further plugins inside it.
        found += [
            directory / os.path.relpath(real_path, real_directory)
            for directory in found
            if (real_directory := os.path.realpath(directory)) in self._entries
            or is_plugin_directory(directory)
            for real_path in list(self._entries)
            if real_path.startswith(real_directory + os.sep) and self.is_plugin(Path(real_path))
        ]
        return list(map(self._build_target, dict.fromkeys(found + command_files)))

    def create_target(self, path: Path) -> ScanTarget:
        self._read_enclosing_entries(path)
        return self._build_target(path)

    def is_plugin(self, directory: Path) -> bool:
        self._read_entries(directory)
        if is_plugin_directory(directory) or _has_any_path(directory, OTHER_MANIFESTS):
            return True
        entries = self._list_entries(directory)
        # A collection that has only skills is reported as those skills.
        return bool(entries) and (
            any(entry.declarations.keys() - {"skills"} for entry in entries)
            or _has_any_path(directory, _DEFAULT_COMPONENTS)
        )

    def _build_target(self, path: Path) -> ScanTarget:
        entries = self._list_entries(path)
        if (not entries and os.path.isfile(path / SKILL_FILE)) or not self.is_plugin(path):
            return ScanTarget(path)
        declarations = merge_declarations(entry.declarations for entry in entries)
        return ScanTarget(path, declarations, entries[0].name if entries else "")

    def _list_entries(self, directory: Path) -> list[MarketplaceEntry]:
        real_path = os.path.realpath(directory)
        return self._entries.get(real_path) or self._installed_entries.get(real_path, [])

    def _read_enclosing_entries(self, path: Path) -> None:
        for parent in path.absolute().parents:
            self._read_entries(parent)

    def _read_entries(self, directory: Path) -> None:
        if str(directory) in self._visited:
            return
        self._visited.add(str(directory))
        with suppress(SkillwardError):  # no agent installs from an invalid marketplace
            for entry in read_marketplace(directory):
                if entry.directory and os.path.isdir(entry.directory):
                    self._entries.setdefault(os.path.realpath(entry.directory), []).append(entry)

    @cached_property
    def _installed_entries(self) -> dict[str, list[MarketplaceEntry]]:
        from hub_client.agents.plugins import list_installed_plugins

        entries: dict[str, list[MarketplaceEntry]] = {}
        with suppress(SkillwardError):  # `audit` reports unreadable records
            for plugin in list_installed_plugins("claude-code", Path.cwd()):
                entry = MarketplaceEntry(plugin.name, plugin.directory, dict(plugin.declarations))
                entries.setdefault(os.path.realpath(plugin.directory), []).append(entry)
        return entries


def _has_any_path(directory: Path, names: Iterable[str]) -> bool:
    return any(os.path.exists(os.path.join(directory, name)) for name in names)
