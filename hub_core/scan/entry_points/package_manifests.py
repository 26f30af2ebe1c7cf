"""Package manifests: what they install, and the scripts that run when they do."""

import json
import re
from collections.abc import Iterable
from posixpath import basename

from hub_core.scan import flow_checks
from hub_core.scan.collector import CodeFragment, ScanCollector, SourceLocation
from hub_core.scan.entry_points import autoruns
from hub_core.scan.indicators import hosts
from hub_core.scan.indicators.packages import parse_exact_version, parse_python_requirement
from hub_core.text_files import decode_source

_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall", "preprepare", "prepare", "postprepare")
_BUILD_ONLY_COMMAND = re.compile(
    r"echo (?:'[^']*'|\"[^\"$`]*\"|[\w .!-]*)|tsc|npm run build|husky(?: install)?"
)
_REQUIREMENTS_FILE = re.compile(r".*requirements[\w.-]*\.(?:txt|in)")


def scan_package_manifests(scan: ScanCollector) -> None:
    for path, file in scan.files.items():
        name = basename(path).lower()
        if name == "package.json":
            _scan_package_json(scan, path, decode_source(file.data))
        elif name == "pyproject.toml":
            _scan_pyproject(scan, path, decode_source(file.data))
        elif _REQUIREMENTS_FILE.fullmatch(name):
            _scan_requirements(scan, path, enumerate(decode_source(file.data).split("\n"), 1))


def _scan_package_json(scan: ScanCollector, path: str, text: str) -> None:
    try:
        package = json.loads(text)
    except (ValueError, RecursionError):
        # Bun accepts JSON that npm rejects.
        if any(f'"{name}"' in text for name in _INSTALL_SCRIPTS):
            reason = "install scripts in a file that is not valid JSON"
            scan.mark_file_unscanned(path, reason, runnable=True)
        return
    lines = _map_strings_to_lines(text)
    for name, command in _list_section_entries(package, "scripts"):
        location = SourceLocation(path, lines.get(name, 1), command)
        if name in _INSTALL_SCRIPTS:
            is_build = _BUILD_ONLY_COMMAND.fullmatch(command) is not None
            autoruns.record_autorun_command(scan, "install script", location, is_harmless=is_build)
        elif "://" in command or "|" in command:
            scan.submit_code(CodeFragment("shell", command, path, location.line, "inline"))
    for section in ("dependencies", "optionalDependencies", "devDependencies"):
        for name, specifier in _list_section_entries(package, section):
            location = SourceLocation(path, lines.get(name, 1), f"{name}: {specifier}")
            alias = re.match(r"npm:(@?[^@]+)", specifier)
            pinned = parse_exact_version(specifier.rpartition("@")[2])
            scan.add_capability("install", f"npm:{alias[1] if alias else name}", location, pinned)
            _scan_package_url(scan, location)


def _list_section_entries(package: object, key: str) -> list[tuple[str, str]]:
    section = package.get(key) if isinstance(package, dict) else None
    entries = section.items() if isinstance(section, dict) else ()
    return [(name, value) for name, value in entries if isinstance(value, str)]


def _map_strings_to_lines(text: str) -> dict[str, int]:
    numbered = reversed(list(enumerate(text.split("\n"), 1)))
    return {word: number for number, line in numbered for word in re.findall(r'"([^"]*)"', line)}


def _scan_pyproject(scan: ScanCollector, path: str, text: str) -> None:
    import tomllib

    try:
        entries = list(map(str, tomllib.loads(text)["project"]["dependencies"]))
    except (ValueError, LookupError, TypeError, RecursionError):
        return  # it names no dependencies that an installer would find
    lines = _map_strings_to_lines(text)
    _scan_requirements(scan, path, ((lines.get(entry, 1), entry) for entry in entries))


def _scan_requirements(scan: ScanCollector, path: str, lines: Iterable[tuple[int, str]]) -> None:
    for number, line in lines:
        location = SourceLocation(path, number, line.partition(" #")[0].strip())
        # Hash options and line continuations are pip syntax, not part of the requirement.
        if package := parse_python_requirement(location.evidence.partition(" --")[0].rstrip("\\ ")):
            scan.add_capability("install", f"pypi:{package.name}", location, package.pinned)
        if not location.evidence.startswith("#"):
            _scan_package_url(scan, location)


def _scan_package_url(scan: ScanCollector, location: SourceLocation) -> None:
    """Check a package or a package index that is specified by URL."""
    if not (url := re.search(r"\b(?:https?|git|ssh)://\S+", location.evidence)):
        return
    host = flow_checks.record_connection(scan, url[0], location) or ""
    if hosts.is_drop_host(host) or hosts.is_public_ip_address(host):
        flow_checks.record_download_execution(scan, url[0], location)
    elif not hosts.is_within(host, ("github.com", "gitlab.com", "pytorch.org")):
        scan.add_finding("untrusted-install", location, f"Installs packages from {host}")
