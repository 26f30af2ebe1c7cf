"""Semgrep: a second taint analysis from secrets to the network, and the engine for custom rules.

One process reads copies of the files, so that no ignore file or `nosemgrep` in a skill applies.
"""

import os
import platform
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hub_core.errors import SkillwardError
from hub_core.processes import limit_cpu_time
from hub_core.scan.collector import ScanCollector, SemgrepTarget, SourceLocation
from hub_core.scan.jobs import ScanResult
from hub_core.scan.report import FindingLevel, Report, get_worst_verdict, sort_findings
from hub_core.scan.rules import Rule
from hub_core.scan.ruleset import list_rule_files

TIMEOUT_SECONDS = 120.0  # of CPU time, for each `_BYTES_PER_TIMEOUT` or part of it
_BYTES_PER_TIMEOUT = 1024 * 1024
_BUILTIN_RULES = Path(__file__).with_name("semgrep.yaml")
_BUILTIN_PREFIX = "skillward."
_OPTIONS = (
    *("scan", "--experimental", "--json", "--quiet", "--metrics=off", "--disable-version-check"),
    *("--disable-nosem", "--no-git-ignore", "--no-rewrite-rule-ids", "--max-target-bytes=0"),
    *("--project-root=.", "--timeout=0", "--max-memory=2000"),
)
# The scanner's own parsers have read the file, so syntax that semgrep rejects hides nothing.
_IGNORED_ERRORS = ("syntax error", "lexical error", "partialparsing")
_BLOCKING_SEVERITIES = ("ERROR", "HIGH", "CRITICAL")
_FALLBACK_REQUIREMENT = "semgrep>=1.157,<1.191"  # has wheels for Intel Macs and for glibc 2.17

_process_slots = threading.Semaphore(3)  # each takes much memory; with 1, a slow run blocks others


class _MissingExecutableError(FileNotFoundError):
    """On a platform without a wheel, pip installs semgrep's source release, which has none."""


class _MatchPosition(Struct):
    line: int
    offset: int


class _MatchDetails(Struct):
    message: str
    severity: str


class _SemgrepMatch(Struct):
    check_id: str
    path: str
    start: _MatchPosition
    end: _MatchPosition
    extra: _MatchDetails


class _SemgrepDiagnostic(Struct):
    type: object = ""
    message: str = ""
    path: str = ""


class _SemgrepOutput(Struct):
    results: list[_SemgrepMatch]
    errors: list[_SemgrepDiagnostic]


def add_semgrep_findings(
    scan_results: list[ScanResult], rule_paths: Sequence[Path]
) -> list[ScanResult]:
    """Add semgrep's findings. Where it did not finish, the scan has failed."""
    targets = {
        _build_copy_path(index, target): (index, target)
        for index, scan_result in enumerate(scan_results)
        for target in scan_result.semgrep_targets
    }
    if not targets:
        return scan_results
    failure_message = "Semgrep did not finish on this file"
    scans = {index: ScanCollector([], "") for index, _ in targets.values()}
    try:
        output = _run_semgrep({name: target for name, (_, target) in targets.items()}, rule_paths)
    except (OSError, subprocess.SubprocessError, msgspec.DecodeError) as error:
        if len(scans) > 1:  # isolate the skill that caused it
            return [add_semgrep_findings([single], rule_paths)[0] for single in scan_results]
        output = _SemgrepOutput([], [_SemgrepDiagnostic(type(error).__name__)])
        failure_message = _describe_failure(error)
    for result in output.results:
        index, target = targets[_normalize_path(result.path)]
        _record_match(scans[index], target, result)
    for semgrep_error in output.errors:
        if any(kind in str(semgrep_error.type).lower() for kind in _IGNORED_ERRORS):
            continue
        failed_target = targets.get(_normalize_path(semgrep_error.path))
        if rule_paths and not failed_target and semgrep_error.message:
            raise SkillwardError(
                "semgrep cannot load the custom rules",
                details={"cause": semgrep_error.message},
                hint="fix the rule, or check it with `semgrep --validate --config FILE`",
            )
        for index, target in [failed_target] if failed_target else targets.values():
            evidence = f"{semgrep_error.type} {scan_results[index].report.digest}"
            location = SourceLocation(target.path, 1, evidence)
            scans[index].add_finding("scan-failed", location, failure_message)
    return [
        ScanResult(_merge_findings(report, scans[index]) if index in scans else report, key)
        for index, (report, key, _) in enumerate(scan_results)
    ]


def find_semgrep_executable() -> Path:
    """Semgrep's native program, which starts fifteen times faster than its Python front end."""
    package = find_spec("semgrep")
    if package and package.origin:
        name = f"semgrep-core{'.exe' * (os.name == 'nt')}"
        if (path := Path(package.origin).with_name("bin") / name).is_file():
            return path
    raise _MissingExecutableError


def _describe_failure(error: Exception) -> str:
    if not isinstance(error, _MissingExecutableError):
        return f"Semgrep did not finish on this file: {getattr(error, 'strerror', None) or error}"
    return (
        f"This file needs semgrep, which was installed without its executable on {sys.platform} "
        f"{platform.machine()}. To install the newest release that has one, run "
        f"`{sys.executable} -m pip install --no-deps --force-reinstall --only-binary=semgrep "
        f'"{_FALLBACK_REQUIREMENT}"`'
    )


def _run_semgrep(copies: dict[str, SemgrepTarget], rule_paths: Sequence[Path]) -> _SemgrepOutput:
    rules = [_BUILTIN_RULES, *(file.absolute() for file in list_rule_files(rule_paths))]
    job_options = [] if rule_paths else ["--jobs=1"]  # on a few files, more jobs only slow start-up
    with _process_slots, tempfile.TemporaryDirectory(prefix="skillward-") as temporary_directory:
        root = Path(temporary_directory, "skills")
        for name, target in copies.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            with (root / name).open("xb") as file:  # fail if the file system equates two names
                file.write(target.data)
            if target.data.startswith(b"#!"):
                (root / name).chmod(0o700)  # semgrep reads the shebang only of executables
        (root / ".semgrepignore").touch()  # in place of the default, which skips `tests/`
        environment = {
            key: value for key, value in os.environ.items() if not key.startswith("SEMGREP_")
        }
        environment["OCAMLRUNPARAM"] = "o=40"  # collect garbage sooner, or memory grows per file
        size = sum(len(target.data) for target in copies.values())
        timeout_seconds = TIMEOUT_SECONDS * (1 + size // _BYTES_PER_TIMEOUT)
        with (
            subprocess.Popen(
                ["osemgrep", *_OPTIONS, *job_options, *(f"--config={file}" for file in rules), "."],
                executable=find_semgrep_executable(),
                cwd=root,
                env=environment
                | {"HOME": temporary_directory, "XDG_CONFIG_HOME": temporary_directory},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            ) as process,
            limit_cpu_time(process, timeout_seconds),
        ):
            stdout, _ = process.communicate()
    output = msgspec.json.decode(stdout.decode(errors="replace"), type=_SemgrepOutput)
    if process.returncode and not output.errors:
        raise subprocess.CalledProcessError(process.returncode, "semgrep")
    return output


def _build_copy_path(index: int, target: SemgrepTarget) -> str:
    """A custom rule may match on paths, so keep the path and escape only reserved names."""
    name = target.path.encode(errors="replace").decode().replace("\\", "_").replace(":", "_")
    reserved_names = ("", ".", "..", ".semgrepignore", ".git")
    parts = [f"_{part}" if part in reserved_names else part for part in name.split("/")]
    return "/".join([f"{index}{target.suffix}", *parts]) + target.suffix


def _record_match(scan: ScanCollector, target: SemgrepTarget, result: _SemgrepMatch) -> None:
    evidence = target.data[result.start.offset : result.end.offset].decode(errors="replace")
    location = SourceLocation(target.path, result.start.line, evidence)
    is_builtin = result.check_id.startswith(_BUILTIN_PREFIX)
    if is_builtin and target.suffix:
        rule_id = result.check_id.split(".")[1]
        scan.add_finding(rule_id, location, f"{result.extra.message} (semgrep)")
    elif not is_builtin and not target.suffix:
        is_blocking = result.extra.severity in _BLOCKING_SEVERITIES
        level: FindingLevel = "block" if is_blocking else "review"
        rule = Rule(f"team/{result.check_id}", level, result.extra.message, "", "", ())
        scan.add_finding(rule, location)


def _merge_findings(report: Report, scan: ScanCollector) -> Report:
    findings = sort_findings((scan.findings | {f.id: f for f in report.findings}).values())
    verdict = get_worst_verdict(finding.level for finding in findings)
    return replace(report, verdict=verdict, findings=findings)


def _normalize_path(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")
