"""Linting skill directories, using the scanner to find undeclared capabilities."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hub_client.authoring.lint.checks import check_undeclared_capabilities, lint_skill
from hub_client.authoring.lint.diagnostics import Diagnostic
from hub_core.errors import SkillwardError
from hub_core.scan.engine import scan_skills
from hub_core.skill.loader import SkillLoader
from hub_core.skill.models import Skill
from hub_core.skill.paths import SKILL_FILE

_BATCH_BYTES = 64 * 1024 * 1024
_CASES_FILE = "tests/cases.yaml"
_PROSE_AND_DATA = (".md", ".mdx", ".txt", ".rst", ".json", ".csv", ".xml", ".xsd", ".html", ".svg")


class LintResult(NamedTuple):
    path: Path
    problems: list[Diagnostic]

    @property
    def meets_spec(self) -> bool:
        return not any(problem.breaks_spec for problem in self.problems)


def lint_directories(directories: Sequence[Path], cache_dir: Path) -> Iterator[LintResult]:
    batch: list[tuple[LintResult, Skill | None]] = []
    size = 0
    for directory in directories:
        batch.append(_lint_directory(directory))
        if skill := batch[-1][1]:
            size += sum(len(file.data) for file in skill.files.values())
        if size >= _BATCH_BYTES:
            yield from _add_capability_diagnostics(batch, cache_dir)
            batch, size = [], 0
    yield from _add_capability_diagnostics(batch, cache_dir)


def _lint_directory(directory: Path) -> tuple[LintResult, Skill | None]:
    """Return the diagnostics that need no scan, and the files to scan for capabilities."""
    try:
        skill, name, _, other_case = SkillLoader.from_path(directory).pack()
    except (SkillwardError, OSError) as error:
        fix = getattr(error, "hint", None) or "check the directory and its permissions"
        return LintResult(directory, [Diagnostic("unreadable", "error", 1, str(error), fix)]), None
    problems = lint_skill(skill, name, file_name=other_case or SKILL_FILE) + _check_cases(skill)
    scannable = [
        file
        for path, file in skill.files.items()
        if path == SKILL_FILE or not path.lower().endswith(_PROSE_AND_DATA)
    ]
    is_unfiltered = len(scannable) == len(skill.files)
    return LintResult(directory, problems), skill if is_unfiltered else Skill(scannable)


def _check_cases(skill: Skill) -> list[Diagnostic]:
    if _CASES_FILE not in skill.files:
        return []
    from hub_client.authoring.case_file import read_cases

    try:
        read_cases(skill)
    except SkillwardError as error:
        return [Diagnostic("cases", "warning", 1, error.message, error.hint or "", _CASES_FILE)]
    return []


def _add_capability_diagnostics(
    batch: list[tuple[LintResult, Skill | None]], cache_dir: Path
) -> Iterator[LintResult]:
    reports = iter(scan_skills([skill for _, skill in batch if skill], cache_dir=cache_dir))
    for result, skill in batch:
        if skill:
            report = next(reports)
            result.problems.extend(check_undeclared_capabilities(report.capabilities))
            result.problems.extend(
                Diagnostic(
                    "powers-unchecked",
                    "warning",
                    1,
                    finding.message,
                    "run `skillward scan PATH`",
                    finding.file,
                )
                for finding in report.findings
                if finding.rule == "scan-failed"
            )
        yield result
