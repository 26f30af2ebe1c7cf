"""A plugin's hooks, servers, commands and subagents, which an agent loads automatically."""

import re
from collections.abc import Mapping

from hub_core.errors import InvalidSkillError
from hub_core.scan.collector import ScanCollector, SourceLocation
from hub_core.scan.entry_points import autoruns, json_settings
from hub_core.scan.entry_points.skill_file import scan_body_text, scan_frontmatter
from hub_core.scan.text.analyzer import scan_text
from hub_core.skill.document import parse_document
from hub_core.skill.frontmatter import Frontmatter
from hub_core.skill.plugin_layout import (
    CLAUDE_MANIFEST,
    CLAUDE_SETTINGS,
    PORTABLE_MANIFEST,
    PORTABLE_SETTINGS,
    PluginLayout,
    SettingsSource,
    is_portable_manifest,
)

_FILE_ENTRY_POINTS = {
    "program": "program on the agent's PATH",
    "workflow": "plugin workflow",
    "command": "plugin command",
    "subagent": "plugin agent",
    "output style": "plugin output style",
}
# The settings and manifests of other agents, such as `hooks/hooks-cursor.json`.
_OTHER_SETTINGS = re.compile(r"(?:.*/)?\.?(?:hooks[\w.-]*|mcp|plugin|gemini-extension)\.json")


def scan_plugin_files(scan: ScanCollector, paths: Mapping[str, str], prefix: str) -> None:
    """`paths` has the files under `prefix`, by their lower-case path without it."""
    sources: list[SettingsSource] = []
    if manifest_path := paths.get(CLAUDE_MANIFEST):
        manifest = json_settings.load_json(scan, manifest_path)
        layout = PluginLayout(paths.values(), manifest, prefix)
        sources += layout.iter_settings()
        _scan_component_files(scan, layout)
        _scan_inline_commands(scan, manifest_path, manifest)
    if (path := paths.get(PORTABLE_MANIFEST)) and is_portable_manifest(scan.files[path].data):
        manifest_path = path
        sources += [
            SettingsSource(kind, paths[name])
            for name, kind in PORTABLE_SETTINGS.items()
            if name in paths
        ]
    for source in sources:
        settings = source.inline if source.key else json_settings.load_json(scan, source.path)
        line = json_settings.find_line_number(scan, source.path, f'"{source.key or "command"}"')
        autoruns.scan_hook_settings(scan, source.kind, settings, SourceLocation(source.path, line))
    inactive = {default for _, default in CLAUDE_SETTINGS.values()}
    if manifest_path:
        inactive.update(filter(_OTHER_SETTINGS.fullmatch, paths))
    for name in sorted(inactive - {source.path.removeprefix(prefix).lower() for source in sources}):
        json_settings.scan_inactive_settings(scan, paths.get(name))


def _scan_component_files(scan: ScanCollector, layout: PluginLayout) -> None:
    for kind, path in layout.iter_files(with_defaults=True):
        is_prompt = kind not in ("program", "workflow")
        location = SourceLocation(path, 1, path)
        autoruns.record_autorun(scan, _FILE_ENTRY_POINTS[kind], location, is_harmless=is_prompt)
        if is_prompt:
            try:
                frontmatter = parse_document(scan.files[path].data).frontmatter
            except InvalidSkillError:
                frontmatter = Frontmatter()
                scan.mark_file_unscanned(path, "its frontmatter cannot be parsed", runnable=True)
            scan_frontmatter(scan, path, frontmatter)


def _scan_inline_commands(scan: ScanCollector, path: str, manifest: object) -> None:
    """A manifest can contain the text of its commands, in place of their files."""
    commands = manifest.get("commands") if isinstance(manifest, dict) else None
    groups = commands if isinstance(commands, list) else [commands]
    for name, command in (
        item for group in groups if isinstance(group, dict) for item in group.items()
    ):
        if isinstance(command, dict) and isinstance(content := command.get("content"), str):
            location = SourceLocation(path, json_settings.find_line_number(scan, path, name), name)
            autoruns.record_autorun(scan, "plugin command", location, is_harmless=True)
            scan_text(scan, content, location)
            scan_body_text(scan, content, location)
            tools = command.get("allowedTools")
            for tool in tools if isinstance(tools, list) else ():
                scan.add_capability("grant", str(tool), location)
