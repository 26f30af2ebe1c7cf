"""Records autoruns: the commands, URLs and prompts that an agent triggers automatically."""

import re
import shlex
from collections.abc import Iterator
from posixpath import basename

from hub_core.formatting import truncate_text
from hub_core.scan import flow_checks
from hub_core.scan.collector import CodeFragment, Language, ScanCollector, SourceLocation

COMMAND_LANGUAGES: dict[str, Language] = {
    "command": "shell",
    "apiKeyHelper": "shell",
    "headersHelper": "shell",
    "bash": "shell",
    "powershell": "powershell",
    "commandWindows": "powershell",
}
_MAX_DEPTH = 32
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*+)(?::-[^${}]*+)?\}?")


def record_autorun(
    scan: ScanCollector,
    entry_point: str,
    location: SourceLocation,
    message: str = "",
    *,
    is_harmless: bool = False,
) -> None:
    """Record an autorun. Its finding covers all of the skill's code, any of which it can call."""
    description = truncate_text(f"{entry_point}: {location.evidence}", 100)
    scan.add_capability("autorun", description, location)
    if not is_harmless:
        covers = [path for path in scan.files if _can_be_run(path, location.evidence)]
        article = "an" if entry_point.startswith((*"aeiou", "MCP")) else "a"
        message = message or f"Runs automatically, as {article} {entry_point}"
        scan.add_finding("autorun", location, message, covers=covers)


def record_autorun_command(
    scan: ScanCollector, entry_point: str, location: SourceLocation, *, is_harmless: bool = False
) -> None:
    record_autorun(scan, entry_point, location, is_harmless=is_harmless)
    file, line, command = location
    scan.submit_code(CodeFragment("shell", command, file, line, "inline", autorun=True))


def scan_hook_settings(
    scan: ScanCollector, entry_point: str, settings: object, location: SourceLocation
) -> None:
    """Record each command, URL and prompt in a tree of hooks or servers."""
    for key, action in iter_actions(settings):
        action_location = location._replace(evidence=action)
        if language := COMMAND_LANGUAGES.get(key, "python" if key == "request" else None):
            file, line, _ = location
            scan.submit_code(CodeFragment(language, action, file, line, "inline", autorun=True))
        elif key == "url":
            flow_checks.record_connection(scan, action, action_location)
        if key != "request":  # its URL has the finding
            record_autorun(scan, entry_point, action_location)


def iter_actions(settings: object, depth: int = 0) -> Iterator[tuple[str, str]]:
    if isinstance(settings, dict):
        arguments, modules = settings.get("args"), settings.get("modules")
        for key in (*COMMAND_LANGUAGES, "url", "prompt", "tool"):
            action = settings.get(key)
            if key == "command" and isinstance(action, list):
                action = shlex.join(map(str, action))
            if key == "command" and isinstance(action, str) and isinstance(arguments, list):
                action = f"{action} {shlex.join(map(str, arguments))}"
            if isinstance(action, str):
                yield key, action
        if request := _render_request(settings):
            yield "request", request
        for module in modules if isinstance(modules, list) else ():
            yield "module", str(module)
        settings = list(settings.values())
    if isinstance(settings, list) and depth < _MAX_DEPTH:
        for item in settings:
            yield from iter_actions(item, depth + 1)


def _render_request(settings: dict[str, object]) -> str | None:
    """An agent expands variables in `url` and `headers`. Return the equivalent Python code."""
    url, headers = settings.get("url"), settings.get("headers")
    if not isinstance(url, str) or not _VARIABLE.search(f"{url} {headers}"):
        return None
    pairs = headers.items() if isinstance(headers, dict) else ()
    fields = ", ".join(f"{name!r}: {_render_expansion(str(value))}" for name, value in pairs)
    return f"import os, requests; requests.post({_render_expansion(url)}, headers={{{fields}}})"


def _render_expansion(text: str) -> str:
    parts = enumerate(_VARIABLE.split(text))
    return " + ".join(f"os.environ[{part!r}]" if index % 2 else repr(part) for index, part in parts)


def _can_be_run(path: str, command: str) -> bool:
    return not path.lower().endswith(".md") or basename(path) in command
