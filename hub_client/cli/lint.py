from collections import Counter
from pathlib import Path

import click

from hub_client.agents.definitions import AGENTS
from hub_client.authoring.lint import Diagnostic
from hub_client.authoring.lint.runner import LintResult, lint_directories
from hub_client.cli import terminal
from hub_client.cli.options import PATH, ExitCode, exit_with_highest_severity, json_option
from hub_client.cli.terminal import StyledText
from hub_client.paths import get_scan_cache_directory
from hub_core.errors import InvalidSkillError
from hub_core.formatting import escape_unprintable, format_count
from hub_core.skill.discovery import find_skills

_COLORS = {"error": "red", "warning": "yellow", "note": "cyan"}


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=PATH)
@click.option("--fix", is_flag=True, help="Apply the safe automatic fixes.")
@click.option("--strict", is_flag=True, help="Also fail on warnings and specification violations.")
@json_option
def handle_lint(paths: tuple[Path, ...], fix: bool, strict: bool, as_json: bool) -> None:
    """Check skills against the specification and each agent.

    Finds every skill under each PATH (default: here), and exits 1 if any has an error.
    """
    directories = list(find_skills(paths or [Path()]))
    if not directories:
        raise InvalidSkillError(
            "no SKILL.md was found", hint="start a skill with `skillward new NAME`"
        )
    fixed = _fix_skills(directories, quiet=as_json) if fix else {}
    results = list(lint_directories(directories, get_scan_cache_directory()))
    if as_json:
        terminal.print_json(
            {"skills": [_serialize_result(r, fixed.get(r.path, [])) for r in results]}
        )
    else:
        _print_results(results)
    exit_with_highest_severity(
        ExitCode.FAILED
        for result in results
        for problem in result.problems
        if problem.level == "error" or (strict and (problem.level != "note" or problem.breaks_spec))
    )


def _fix_skills(directories: list[Path], *, quiet: bool) -> dict[Path, list[str]]:
    from hub_client.authoring.lint.autofix import fix_skill_file

    fixed = {}
    for directory in filter(Path.is_dir, directories):
        fixed[directory] = fix_skill_file(directory)
        for summary in [] if quiet else fixed[directory]:
            terminal.print_status("Fixed", f"{directory}: {summary}")
    return fixed


def _serialize_result(result: LintResult, fixed: list[str]) -> dict[str, object]:
    return {
        "path": result.path,
        "meets_spec": result.meets_spec,
        "refused_by": [a for a in AGENTS if any(a in p.refused_by for p in result.problems)],
        "problems": [problem._asdict() for problem in result.problems],
        "fixed": fixed,
    }


def _print_results(results: list[LintResult]) -> None:
    for result in results:
        for problem in result.problems:
            _print_problem(result.path, problem)
    levels: Counter[str] = Counter(
        problem.level for result in results for problem in result.problems
    )
    summary = ", ".join(format_count(levels[level], level) for level in _COLORS if level in levels)
    terminal.print_status(
        "Linted", f"{format_count(len(results), 'skill')}: {summary or 'no problems'}"
    )
    if invalid_count := sum(not result.meets_spec for result in results):
        terminal.print_stderr(
            f"{format_count(invalid_count, 'skill')} would fail the specification's validator."
        )


def _print_problem(directory: Path, problem: Diagnostic) -> None:
    level = StyledText(problem.level, _COLORS[problem.level], bold=True)
    location = f"{directory / problem.file}:{problem.line}: "
    rule = StyledText(f" [{problem.rule}]", dim=True)
    terminal.print_stdout(location, level, f": {problem.message}", rule)
    lines = [
        f"    {label}: {', '.join(AGENTS[name].title for name in agents)}"
        for label, agents in (("not loaded by", problem.refused_by), ("affects", problem.cut_by))
        if agents
    ]
    terminal.print_text("\n".join([*lines, f"    fix: {escape_unprintable(problem.fix)}"]))
