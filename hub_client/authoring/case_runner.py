"""Running a skill's test cases."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, NamedTuple

from hub_client.agents.prerequisites import find_missing_prerequisites
from hub_client.authoring.case_file import CaseFile, ScriptCase, read_cases
from hub_client.matching import rank_descriptions
from hub_client.runtime.sandbox import SandboxPermissions, run_script
from hub_core.errors import SkillwardError
from hub_core.formatting import truncate_text
from hub_core.scan.entry_points.declarations import list_declared_capabilities
from hub_core.skill.loader import SkillLoader
from hub_core.skill.models import Skill

_MAX_OUTPUT_BYTES = 10_000_000


class CaseResult(NamedTuple):
    case: str
    outcome: Literal["passed", "failed", "skipped"]
    detail: str = ""


def load_descriptions(directories: Iterable[Path]) -> dict[str, str]:
    descriptions = {}
    for directory in directories:
        with suppress(SkillwardError, OSError):  # `run_cases` reports the error
            packed = SkillLoader.from_path(directory).pack()
            descriptions[packed.name] = packed.skill.document.description
    return descriptions


def run_cases(
    directory: Path, descriptions: dict[str, str], *, no_scripts: bool
) -> list[CaseResult]:
    try:
        packed = SkillLoader.from_path(directory).pack()
        cases = read_cases(packed.skill)
        own_description = {packed.name: packed.skill.document.description}
    except (SkillwardError, OSError) as error:
        hint = getattr(error, "hint", None)
        return [
            CaseResult("reading the skill", "failed", f"{error}; {hint}" if hint else str(error))
        ]
    runs = [
        CaseResult(script_case.name or script_case.script, "skipped")
        if no_scripts
        else run_script_case(packed.skill, script_case)
        for script_case in cases.runs
    ]
    return [*run_selection_cases(packed.name, cases, descriptions | own_description), *runs]


def run_selection_cases(
    name: str, cases: CaseFile, descriptions: Mapping[str, str]
) -> Iterator[CaseResult]:
    """`descriptions` holds this skill and those that compete with it."""
    for verb, requests in (("selects", cases.selects), ("ignores", cases.ignores)):
        for request in requests:
            best = next(
                (match for match in rank_descriptions(request, descriptions) if match.likely), None
            )
            case = f'{verb} "{request}"'
            if (best is not None and best.name == name) == (verb == "selects"):
                yield CaseResult(case, "passed")
            elif best:
                yield CaseResult(
                    case, "failed", f"`{best.name}` is chosen, for: {', '.join(best.words)}"
                )
            else:
                yield CaseResult(case, "failed", "the description shares too few of its words")


def run_script_case(skill: Skill, script_case: ScriptCase) -> CaseResult:
    case = script_case.name or " ".join([script_case.script, *script_case.args])
    missing = find_missing_prerequisites(skill.document.frontmatter)
    if prerequisite := next(
        (prerequisite for prerequisite in missing if prerequisite.kind in ("program", "os")), None
    ):
        return CaseResult(case, "skipped", f"the skill requires {prerequisite}")
    try:
        exit_code, stdout, stderr = _execute_script(skill, script_case)
    except subprocess.TimeoutExpired:
        return CaseResult(case, "failed", f"timed out after {script_case.timeout:g} s")
    except SkillwardError as error:
        return CaseResult(case, "failed", f"{error.message}; {error.hint}")
    if exit_code != script_case.exit:
        output_tail = truncate_text((stderr or stdout)[-300:], 300)
        return CaseResult(
            case, "failed", f"exit code {exit_code}, expected {script_case.exit}: {output_tail}"
        )
    for stream, expected, output in (
        ("stdout", script_case.stdout, stdout),
        ("stderr", script_case.stderr, stderr),
    ):
        for text in [expected] if isinstance(expected, str) else expected:
            if text not in output:
                detail = f"{stream} lacks `{text}`; it was `{truncate_text(output[:1000], 300)}`"
                return CaseResult(case, "failed", detail)
    return CaseResult(case, "passed")


def _execute_script(skill: Skill, script_case: ScriptCase) -> tuple[int, str, str]:
    """The skill may be untrusted, so it gets no network and none of the user's data."""
    programs = [
        capability.value
        for capability in list_declared_capabilities(skill.document.frontmatter)
        if capability.kind == "exec"
    ]
    with (
        tempfile.TemporaryDirectory(prefix="skillward-") as directory,
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        for path, text in script_case.files.items():
            Path(directory, path).parent.mkdir(parents=True, exist_ok=True)
            Path(directory, path).write_bytes(text.encode())
        stdin.write(script_case.stdin.encode())
        stdin.seek(0)
        permissions = SandboxPermissions(Path(directory).resolve(), script_case.env, programs)
        exit_code = run_script(
            skill,
            script_case.script,
            script_case.args,
            permissions,
            (stdin, stdout, stderr),
            script_case.timeout,
        )
        return exit_code, _read_output(stdout), _read_output(stderr)


def _read_output(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_MAX_OUTPUT_BYTES).decode(errors="replace")
