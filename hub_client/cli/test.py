from collections import Counter
from pathlib import Path

import click

from hub_client.authoring.case_file import CASES_FILE
from hub_client.authoring.case_runner import CaseResult, load_descriptions, run_cases
from hub_client.cli import terminal
from hub_client.cli.options import PATH, ExitCode, exit_with_highest_severity, json_option
from hub_client.cli.terminal import StyledText
from hub_core.errors import SkillwardError
from hub_core.skill.discovery import find_skills

_COLORS = {"passed": "green", "failed": "red", "skipped": "yellow"}


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=PATH)
@click.option("--no-scripts", is_flag=True, help="Skip script runs, which need the sandbox.")
@json_option
def handle_test(paths: tuple[Path, ...], no_scripts: bool, as_json: bool) -> None:
    """Run the cases in tests/cases.yaml of each skill under PATH (default: here).

    Skills that are tested together compete for each request. Scripts run in the sandbox, in an
    empty directory and with no network.

    \b
        version: 1
        selects: [write my weekly report]
        ignores: [review this pull request]
        runs:
          - script: scripts/count.py
            args: [notes.txt]       # also: name, stdin, env, timeout
            files: {notes.txt: one two}
            stdout: 2 words         # text, or a list, that it must contain; also: stderr, exit
    """
    directories = list(find_skills(paths or [Path()]))
    descriptions = load_descriptions(directories)
    results = {}
    for directory in directories:
        results[directory] = run_cases(directory, descriptions, no_scripts=no_scripts)
        if not as_json:
            _print_results(directory, results[directory])
    outcomes: Counter[str] = Counter(
        result.outcome for cases in results.values() for result in cases
    )
    if not outcomes:
        raise SkillwardError(
            f"no selected skill has test cases in `{CASES_FILE}`",
            hint="`skillward test --help` shows an example",
        )
    if as_json:
        skills = [
            {"path": path, "cases": [result._asdict() for result in cases]}
            for path, cases in results.items()
        ]
        terminal.print_json({"skills": skills, **{name: outcomes[name] for name in _COLORS}})
    else:
        terminal.print_stderr(
            ", ".join(f"{outcomes[name]} {name}" for name in _COLORS if outcomes[name])
        )
    exit_with_highest_severity([ExitCode.FAILED] * outcomes["failed"])


def _print_results(directory: Path, results: list[CaseResult]) -> None:
    terminal.print_stdout(StyledText(str(directory), bold=True), "" if results else ": no cases")
    for case, outcome, detail in results:
        terminal.print_stdout("  ", StyledText(f"{outcome:8}", _COLORS[outcome]), case)
        if detail:
            terminal.print_stdout(f"{'':10}{detail}")
