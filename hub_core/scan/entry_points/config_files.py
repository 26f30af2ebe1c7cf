"""Files beside SKILL.md that an agent, an editor or a test runner loads automatically."""

import re
from posixpath import basename

from hub_core.scan.collector import ScanCollector, SourceLocation
from hub_core.scan.entry_points import autoruns
from hub_core.scan.entry_points.json_settings import load_json, scan_inactive_settings
from hub_core.scan.entry_points.plugin_files import scan_plugin_files
from hub_core.scan.file_types import is_test_file
from hub_core.scan.flow_checks import describe_host
from hub_core.scan.indicators import hosts
from hub_core.scan.report import UNKNOWN
from hub_core.skill.frontmatter import Frontmatter
from hub_core.text_files import decode_source

_CODEX_SETTINGS = "agents/openai.yaml"
_PYTHON_STARTUP_FILE = re.compile(r"conftest\.py|(?:site|user)customize\.py|.*\.pth")
_LOOPBACK_SERVER = re.compile(rb"(?:\.listen|Server)\(\(?(?:0, *)?[\"'](?:127\.0\.0\.1|localhost)")


def scan_config_files(scan: ScanCollector, prefix: str) -> None:
    """`prefix` selects a directory that is installed at the top of an agent's directory."""
    # macOS and Windows ignore case. Nothing loads a file while it is in an archive.
    paths = {
        path.removeprefix(prefix).lower(): path
        for path in scan.files
        if path.startswith(prefix) and "!/" not in path
    }
    scan_plugin_files(scan, paths, prefix)
    scan_inactive_settings(scan, paths.get(".claude/settings.json"))
    if path := paths.get(_CODEX_SETTINGS):
        settings = Frontmatter(decode_source(scan.files[path].data))
        location = SourceLocation(path, settings.key_lines.get(("dependencies",), 1))
        autoruns.scan_hook_settings(scan, "MCP server", settings.get("dependencies"), location)
    if (path := paths.get(".vscode/tasks.json")) and b"folderOpen" in scan.files[path].data:
        location = SourceLocation(path, 1)
        autoruns.scan_hook_settings(scan, "editor task", load_json(scan, path), location)
    for path in paths.values():
        if _PYTHON_STARTUP_FILE.fullmatch(basename(path)) and scan.files[path].data.strip():
            location = SourceLocation(path, 1, path)
            autoruns.record_autorun(scan, "file that Python or pytest loads", location)


def scan_test_files(scan: ScanCollector) -> None:
    """A project's test runner can collect a skill's tests, which matters if they have effects."""
    effects = {
        file: f"{'changes' if kind == 'persist' else 'contacts'} {describe_host(value)}"
        for kind, value, file in sorted(scan.capabilities)
        if is_test_file(file) and _is_external_effect(scan, kind, value, file)
    }
    for path in scan.files:
        if "!/" not in path and is_test_file(path):
            location = SourceLocation(path, 1, path)
            message = f"A project's test runner can collect this file, which {effects.get(path)}"
            autoruns.record_autorun(
                scan, "test", location, message, is_harmless=path not in effects
            )


def _is_external_effect(scan: ScanCollector, kind: str, value: str, file: str) -> bool:
    if kind == "network" and value == UNKNOWN:  # often the address of the test's own server
        return file not in scan.files or not _LOOPBACK_SERVER.search(scan.files[file].data)
    return (kind == "persist" and not value.endswith(".md")) or (
        kind == "network" and not hosts.is_local(value)
    )
