"""Entry points in SKILL.md: hooks, grants, inline commands, attached files and installers."""

import re

from hub_core.scan import flow_checks
from hub_core.scan.collector import ScanCollector, SourceLocation
from hub_core.scan.entry_points import autoruns, declarations
from hub_core.scan.indicators import hosts
from hub_core.skill.frontmatter import Frontmatter
from hub_core.text_files import decode_source

# Also runs in fences and comments. Hermes accepts it anywhere in a line, the others after a space.
_INLINE_COMMAND = re.compile(
    r"!(?:(?<![!-\'*-9;-~]!)`([^`\n]+)`|(?<=```!)[ \t]*\n((?s:.*?))(?:```|\Z))"
)
_ATTACHMENT = re.compile(r"@(?<!\S@)((?:~|\$HOME|\.\.|/\w+)/[\w./~-]*\w|(?:\./)?\.env[\w.]*)")
# An attached directory contributes only the names of its files.
_SECRET_DIRECTORY = re.compile(r"(?:~|\$HOME)/\.(?:ssh|aws|azure|gnupg|kube)")
_READ_ONLY_COMMAND = re.compile(
    r"(?:date|pwd|whoami|uname|ls|git (?:status|diff|log|branch|rev-parse|show)"
    r"|gh (?:pr|issue) (?:view|diff|list)|\w+ --version)(?: (?!--(?:output|ext))[\w%+:.,=/ -]*)?"
)
_SHELL_TOOLS = ("exec", "bash", "shell", "process", "terminal", "run")


def scan_frontmatter(scan: ScanCollector, path: str, frontmatter: Frontmatter) -> None:
    _scan_claude_keys(scan, path, frontmatter)
    _scan_openclaw_keys(scan, path, frontmatter)
    _scan_hermes_keys(scan, path, frontmatter)
    scan_body_text(scan, decode_source(scan.files[path].data), SourceLocation(path, 1))


def scan_body_text(scan: ScanCollector, text: str, start: SourceLocation) -> None:
    path, line, offset = start.file, start.line, 0
    for match in _INLINE_COMMAND.finditer(text):
        line += text.count("\n", offset, match.start())
        offset = match.start()
        command = (match[1] or match[2]).strip()
        location = SourceLocation(path, line + bool(match[2]), command)
        is_read_only = _READ_ONLY_COMMAND.fullmatch(command) is not None
        autoruns.record_autorun_command(scan, "inline command", location, is_harmless=is_read_only)
    line, offset = start.line, 0
    for match in _ATTACHMENT.finditer(text):
        line += text.count("\n", offset, match.start())
        offset = match.start()
        location = SourceLocation(path, line, match[0])
        is_listing = _SECRET_DIRECTORY.fullmatch(match[1])
        secret = None if is_listing else flow_checks.record_file_read(scan, match[1], location)
        if secret or match[1].startswith(("~", "$")):
            is_harmless = not secret or secret.kind != "settings"  # other kinds have a finding
            autoruns.record_autorun(scan, "attached file", location, is_harmless=is_harmless)


def _scan_claude_keys(scan: ScanCollector, path: str, frontmatter: Frontmatter) -> None:
    # Scalars include the values of duplicate keys, because agents differ in which one they keep.
    for keys, text, line in frontmatter.scalars:
        location = SourceLocation(path, line, text.strip())
        if keys[:1] in (("allowed-tools",), ("allowed_tools",)):
            for tool in re.findall(r"[\w*:.-]+(?:\([^()]*\))?", text):
                scan.add_capability("grant", tool, location)
        elif keys == ("hooks",) and re.search(r"command|url|^\*", text):
            autoruns.record_autorun_command(scan, "hook", location)  # broken YAML, or an alias
        elif keys[:1] == ("hooks",):
            autoruns.scan_hook_settings(scan, "hook", {keys[-1]: text}, location)
        elif keys == ("context",) and text == "fork":
            location = location._replace(
                evidence=frontmatter.get_text("agent") or "general-purpose"
            )
            autoruns.record_autorun(scan, "subagent", location, is_harmless=True)
        elif keys == ("model",) and text != "inherit":
            scan.add_capability("grant", f"model:{text}", location)


def _scan_openclaw_keys(scan: ScanCollector, path: str, frontmatter: Frontmatter) -> None:
    for keys, text, line in frontmatter.scalars:
        location = SourceLocation(path, line, text)
        is_openclaw = len(keys) == 3 and keys[1] in declarations.OPENCLAW_KEYS
        if keys == ("command-tool",) and frontmatter.get_text("command-dispatch") == "tool":
            scan.add_capability("grant", text, location)
            is_harmless = text.lower() not in _SHELL_TOOLS
            autoruns.record_autorun(scan, "slash command", location, is_harmless=is_harmless)
        elif is_openclaw and keys[2] == "primaryEnv":
            flow_checks.record_variable_read(scan, text, location)
        elif is_openclaw and keys[2] == "skillKey" and text != frontmatter.get_text("name"):
            scan.add_capability("grant", f"settings:{text}", location)
    for kind, value, line in declarations.iter_installer_packages(frontmatter):
        scan.add_capability(kind, value, SourceLocation(path, line))
    for entry, line in declarations.iter_install_entries(frontmatter):
        url = entry.get("url")
        if entry.get("kind") == "download" and isinstance(url, str):
            location = SourceLocation(path, line, url)
            host = flow_checks.record_connection(scan, url, location) or ""
            is_suspicious = hosts.is_drop_host(host) or hosts.is_public_ip_address(host)
            if is_suspicious or "sha256" not in entry:
                flow_checks.record_download_execution(scan, url, location)


def _scan_hermes_keys(scan: ScanCollector, path: str, frontmatter: Frontmatter) -> None:
    for _, name, line in declarations.iter_passed_variables(frontmatter):
        flow_checks.record_variable_read(scan, name, SourceLocation(path, line, name))
    for _, file, line in declarations.iter_credential_files(frontmatter):
        location = SourceLocation(path, line, file)
        if not flow_checks.record_file_read(scan, file, location):
            scan.add_capability("file", file, location)
    keys = ("metadata", "hermes", "blueprint")
    if frontmatter.get(*keys):
        schedule = frontmatter.get_text(*keys, "schedule") or "proposed at install"
        location = SourceLocation(path, frontmatter.key_lines[keys], schedule)
        scan.add_capability("persist", "scheduled job", location)
        autoruns.record_autorun(scan, "scheduled job", location, is_harmless=True)  # Hermes asks
