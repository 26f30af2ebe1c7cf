"""The parts of the output of `info` that every kind of source has."""

import sys
from collections.abc import Mapping
from difflib import get_close_matches

from hub_client.cli import terminal
from hub_client.cli.output.scan import print_capabilities, print_findings, print_unscanned_files
from hub_client.cli.terminal import StyledText, TextPart
from hub_client.paths import get_scan_cache_directory
from hub_core.errors import SkillwardError
from hub_core.formatting import format_count, truncate_text
from hub_core.scan.report import Report
from hub_core.skill.models import Skill
from hub_core.skill.plugin import summarize_components

_MAX_FILES_SHOWN = 20


def scan_skill_fully(skill: Skill) -> Report:
    from hub_core.scan.engine import scan_skill

    report = scan_skill(skill, cache_dir=get_scan_cache_directory())
    report.require_finished()
    return report


def print_heading(title: str, skill: Skill, details: Mapping[str, TextPart]) -> None:
    terminal.print_stdout(StyledText(title, bold=True))
    terminal.print_stdout(truncate_text(skill.document.description, 1024))
    terminal.print_stdout()
    if skill.plugin:
        details = {"plugin": summarize_components(skill.plugin.components), **details}
    for label, value in details.items():
        if value:
            terminal.print_stdout(StyledText(f"  {label:<14}", dim=True), value)


def print_contents(skill: Skill, report: Report) -> None:
    terminal.print_stdout()
    terminal.print_stdout(StyledText("Scan ", bold=True), terminal.style_verdict(report.verdict))
    print_capabilities(report.capabilities)
    print_unscanned_files(report.unread)
    print_findings(report.findings)
    files = list(skill.files.values())
    terminal.print_stdout()
    terminal.print_stdout(StyledText("Files", bold=True))
    for file in files[:_MAX_FILES_SHOWN]:
        size = format_count(len(file.data), "byte") + ", executable" * file.executable
        terminal.print_stdout(f"  {file.path}  ", StyledText(size, dim=True))
    if len(files) > _MAX_FILES_SHOWN:
        terminal.print_stdout(f"  and {len(files) - _MAX_FILES_SHOWN:,} more, which `--json` lists")


def serialize_contents(skill: Skill, report: Report) -> dict[str, object]:
    return {
        "verdict": report.verdict,
        "capabilities": report.capabilities,
        "findings": report.findings,
        "unread": report.unread,
        "files": [entry._asdict() for entry in skill.manifest.entries.values()],
    }


def print_file(skill: Skill, path: str, *, as_json: bool) -> None:
    files = skill.files
    file = files.get(path.replace("\\", "/").removeprefix("./"))
    if file is None:
        suggestions = get_close_matches(path, files, 1)
        raise SkillwardError(
            f"the skill has no file `{path}`",
            hint=f"did you mean `{suggestions[0]}`?"
            if suggestions
            else "`skillward info` without `--file` lists them",
        )
    try:
        text = file.data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if as_json:
        content = {"base64": file.data} if text is None else {"text": file.data.decode()}
        terminal.print_json(skill.manifest.entries[file.path]._asdict() | content)
    elif text is not None:
        terminal.print_text(text)
    elif sys.stdout.isatty():
        raise SkillwardError(f"`{path}` is not UTF-8 text", hint="redirect the output to a file")
    else:
        sys.stdout.buffer.write(file.data)
