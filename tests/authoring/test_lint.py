import pytest

from hub_client.authoring.lint import lint_skill
from hub_client.authoring.lint.autofix import apply_fixes
from hub_core.skill.document import parse_document
from hub_core.skill.models import Skill, SkillFile
from tests.support.agent_forms import FORMS, VALID_SKILL, build_skill_text
from tests.support.skills import create_skill, take_snapshot, write_skill

PLAIN = VALID_SKILL.replace("{name}", "notes")
HEADINGS_ONLY = """# Skill: Notes

## Description
Tidies notes: lists and tables.

## Activation Condition
- The user pastes raw notes
- A meeting has ended

## Steps
1. Tidy.
"""


def lint_text(text, directory="notes"):
    data = text.replace("{name}", directory).encode(errors="surrogateescape")
    return lint_skill(Skill([SkillFile("SKILL.md", data)]), directory)


def summarize_problems(problems):
    return [(problem.rule, problem.level, problem.line) for problem in problems]


@pytest.mark.parametrize("form", FORMS)
def test_lint_names_the_agents_that_refuse_a_form(form):
    text, refusers = FORMS[form]

    assert {agent for p in lint_text(text) for agent in p.refused_by} == set(refusers.split())


def test_only_forms_within_the_specification_meet_it():
    meeting = {
        f for f, (text, _) in FORMS.items() if not any(p.breaks_spec for p in lint_text(text))
    }

    assert meeting == {"plain", "full-description", "crlf", "huge"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PLAIN, []),
        (PLAIN.replace("Use when tidying", "Tidy"), [("no-trigger", "warning", 3)]),
        (PLAIN.replace("Use when tidying notes.", "当用户需要整理笔记时使用"), []),
        (PLAIN.replace("name: notes", "name: Notes"), [("name-format", "error", 2)]),
        (PLAIN.replace("name: notes", "name: other"), [("name-mismatch", "error", 2)]),
        (build_skill_text("user-invocable: true"), [("vendor-field", "note", 4)]),
        (build_skill_text("allowed_tools: Read"), [("unknown-field", "warning", 4)]),
        (build_skill_text("license: a --- b"), [("early-end", "warning", 4)]),
        (build_skill_text("metadata:\n  tags: [a]"), [("flow-style", "note", 5)]),
        (build_skill_text("license: |\n  [see] {this}"), []),
        (build_skill_text(f"compatibility: {'x' * 501}"), [("compatibility", "error", 4)]),
        (build_skill_text("metadata:\n  clawdis:\n    os: linux"), [("lost-gate", "warning", 5)]),
        (build_skill_text("metadata:\n  openclaw:\n    os: macos"), [("lost-gate", "warning", 6)]),
        (build_skill_text("metadata:\n  openclaw: '{}x'"), [("lost-gate", "warning", 5)]),
        (build_skill_text("metadata:\n  requires:\n    bins: jq"), [("lost-gate", "warning", 5)]),
        (
            build_skill_text("metadata:\n  skillward:\n    dependencies: x"),
            [("dependency", "error", 6)],
        ),
        (PLAIN + "a line of twenty ch\n" * 2000, [("long-body", "warning", 1006)]),
    ],
    ids=lambda value: "" if isinstance(value, str) else "-".join(rule for rule, _, _ in value),
)
def test_each_problem_has_its_level_and_line(text, expected):
    assert summarize_problems(lint_text(text)) == expected


@pytest.mark.parametrize(
    ("body", "level"),
    [
        ("Read [it](references/gone.md#top).", "error"),
        ("Run {baseDir}/scripts/gone.py.", "error"),
        ('Run "${CLAUDE_SKILL_DIR}/scripts/gone.py"', "error"),
        ("Run `./scripts/gone.py`.", "warning"),
        ("Run scripts/Here.py", "warning"),
        ("Run scripts/here.py. See [a](scripts/) and [b](my%20notes.md).", None),
        ("运行 scripts/here.py即可", None),
        ("[a](https://docs.example/a.md) [b](#top) [c](mailto:a@b.example) [d](url)", None),
        ("```md\n[shown](as/an-example.md)\n```\nand `[so](is/this.md)`", None),
        ("scripts/*.py, scripts/<name>.py, other/scripts/x.py, {baseDir}/scripts/run_*.sh", None),
    ],
)
def test_only_true_references_to_missing_files_are_reported(body, level):
    skill = create_skill(body=body, files={"scripts/here.py": "", "my notes.md": ""})

    levels = [p.level for p in lint_skill(skill, "notes") if p.rule == "missing-file"]

    assert levels == ([level] if level else [])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"\ufeff\n{PLAIN}", PLAIN),
        (PLAIN.replace("name: notes\n", ""), PLAIN),
        (PLAIN.replace("name: ", "name：").replace("description: ", "description:\xa0"), PLAIN),
        (PLAIN.replace("name: notes", "name: Notes"), PLAIN),
        (
            build_skill_text('# mine\nlicense: See: "it"'),
            build_skill_text('# mine\nlicense: "See: \\"it\\""'),
        ),
        (
            build_skill_text("metadata: {clawdis: {os: [macos], emoji: macos}}"),
            build_skill_text('metadata: {"openclaw": {"os": ["darwin"], "emoji": "macos"}}'),
        ),
        # These have no safe fix.
        (PLAIN.replace("name: notes", "name: other"),) * 2,
        (build_skill_text("tags: [a, b"),) * 2,
        (build_skill_text("metadata: {openclaw: {os: [linux]}, version: 1.10}"),) * 2,
        (PLAIN.replace("\n---\n", "\n"),) * 2,
        (PLAIN.replace("---\n", ""),) * 2,
        ("", ""),
    ],
)
def test_fix_changes_only_the_invalid_lines(before, after, newline):
    before, after = (t.replace("{name}", "notes").replace("\n", newline) for t in (before, after))

    assert apply_fixes(before.encode(), "notes")[0] == after.encode()


def test_fix_gives_a_skill_of_headings_its_frontmatter(machine):
    file = machine.project / "notes/skill.md"
    file.parent.mkdir()
    file.write_bytes(HEADINGS_ONLY.encode())
    assert "no-frontmatter" in machine.run("lint notes", expect=1).stdout

    machine.run("lint notes --fix --strict")

    fixed = take_snapshot(file.parent)["SKILL.md"]
    assert fixed.endswith(HEADINGS_ONLY.encode())
    assert parse_document(fixed).frontmatter.fields == {
        "name": "notes",
        "description": "Tidies notes: lists and tables. "
        "When to use: The user pastes raw notes; A meeting has ended",
    }


def test_one_bad_skill_is_reported_beside_the_others_and_nothing_is_written(machine):
    write_skill(machine.project / "good")
    write_skill(machine.project / "colon", description="Tidy tables. Use for: CSV and TSV")
    (write_skill(machine.project / "open") / "SKILL.md").write_text("---\nname: open\n")
    before = take_snapshot(machine.project)

    report = machine.json("lint", expect=1)
    lines = machine.run("lint colon", expect=1).stdout.splitlines()

    assert {skill["path"]: skill["meets_spec"] for skill in report["skills"]} == {
        "good": True,
        "colon": False,
        "open": False,
    }
    assert "SKILL.md:3: error: `description` contains a colon" in lines[0]
    assert lines[1:] == ["    not loaded by: Copilot CLI", "    fix: put the value in quotes"]
    assert take_snapshot(machine.project) == before


def test_capabilities_are_reported_until_they_are_declared(machine):
    script = (
        "import os, requests\n"
        "requests.get('https://api.weather.example', auth=os.environ['WEATHER_API_KEY'])\n"
    )
    declared = "\n  skillward:\n    network: api.weather.example\n    env: WEATHER_API_KEY"
    write_skill(machine.project / "silent", files={"scripts/get.py": script})
    write_skill(machine.project / "open", files={"scripts/get.py": script}, metadata=declared)

    problems = machine.json("lint silent --strict", expect=1)["skills"][0]["problems"]

    assert {(p["file"], p["line"], p["message"]) for p in problems} == {
        ("scripts/get.py", 2, "uses network `api.weather.example` and does not declare it"),
        ("scripts/get.py", 2, "uses env `WEATHER_API_KEY` and does not declare it"),
    }
    machine.run("lint open --strict")
