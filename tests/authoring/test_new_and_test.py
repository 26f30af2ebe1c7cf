import pytest

from hub_client.authoring.case_file import read_cases
from hub_core.errors import InvalidSkillError
from hub_core.skill.document import parse_document
from tests.support.sandbox import needs_sandbox
from tests.support.skills import create_skill, take_snapshot, write_skill

ECHO = (
    "import os, sys\nprint(*sys.argv[1:], sys.stdin.read(), os.environ.get('MODE'), *os.listdir())"
)


def list_outcomes(report):
    return [(case["outcome"], case["detail"]) for s in report["skills"] for case in s["cases"]]


def test_new_writes_one_file_unless_asked_for_more(machine):
    description = 'Use when: the user says "tidy" #1, 周报'
    machine.run("new skills/notes -d", description)

    files = take_snapshot(machine.project / "skills/notes")
    assert list(files) == ["SKILL.md"]
    assert parse_document(files["SKILL.md"]).description == description
    machine.run("lint skills --strict")


@needs_sandbox
def test_a_full_scaffold_lints_clean_and_passes_its_own_cases(machine):
    machine.run("new tidy-notes --scripts --references --assets --tests -d 'Use when tidying.'")

    assert machine.json("lint tidy-notes")["skills"][0]["problems"] == []
    assert machine.json("test tidy-notes")["passed"] == 3


def test_new_overwrites_nothing_and_suggests_a_valid_name(machine):
    write_skill(machine.project / "notes")
    before = take_snapshot(machine.project)

    assert "already exists" in machine.run("new notes --scripts", expect=1).stderr
    assert "my-notes" in machine.run("new 'My Notes'", expect=1).stderr
    assert take_snapshot(machine.project) == before


def test_a_request_fails_when_another_skill_ranks_higher(machine):
    cases = "selects: [merge two PDF files, bake bread]\nignores: [split a PDF]"
    files = {"tests/cases.yaml": cases}
    write_skill(
        machine.project / "docs", description="Split or merge a PDF, or a DOCX", files=files
    )
    write_skill(machine.project / "pdf-merge", description="Merge PDF files")

    assert list_outcomes(machine.json("test", expect=1)) == [
        ("failed", "`pdf-merge` is chosen, for: merge, pdf, files"),
        ("failed", "the description shares too few of its words"),
        ("failed", "`docs` is chosen, for: split, pdf"),
    ]


@needs_sandbox
def test_script_runs_are_judged_on_exit_code_output_and_time(machine):
    cases = """
runs:
  - {script: echo.py, args: [007, no], stdin: in, env: {MODE: x}, files: {a: b},
     stdout: 007 no in x a}
  - {script: echo.py, stdout: leaked}
  - {script: echo.py, exit: 3}
  - {script: wait.sh, timeout: 0.2}
"""
    files = {"tests/cases.yaml": cases, "echo.py": ECHO, "wait.sh": "sleep 60"}
    write_skill(machine.project / "notes", files=files)

    assert list_outcomes(machine.json("test notes", env={"MODE": "leaked"}, expect=1)) == [
        ("passed", ""),
        ("failed", "stdout lacks `leaked`; it was `None`"),
        ("failed", "exit code 0, expected 3: None"),
        ("failed", "timed out after 0.2 s"),
    ]


def test_missing_cases_is_an_error(machine):
    write_skill(machine.project / "notes")

    assert "no selected skill has test cases" in machine.run("test", expect=1).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version: 2\nfuture: x", "has version 2"),
        ("select: [a]", "unknown field `select`"),
        ("selects: [a]\nselects: [b]", "duplicate key `selects` on line 2"),
        ("selects: &a [x]\nignores: *a", "alias"),
        ("selects: [a", "line"),
        ("runs: [{args: [a]}]", "`script`"),
        ("runs: [{script: a.py, files: {../out: x}}]", "leads outside"),
        ("[" * 100_000, "nesting"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_cases_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidSkillError, match=cause):
        read_cases(create_skill(files={"tests/cases.yaml": text}))


def test_cases_saved_on_windows_read_the_same():
    text = "selects:\n  - 写周报\nruns:\n  - script: a.py\n    stdin: |\n      one\n      two\n"
    plain, windows = (
        read_cases(create_skill(files={"tests/cases.yaml": saved}))
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n"))
    )

    assert windows == plain
    assert plain.runs[0].stdin == "one\ntwo\n"
