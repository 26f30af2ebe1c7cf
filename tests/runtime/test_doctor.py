import json
import shutil

from tests.support.skills import write_skill

PREREQUISITES = (
    '{"openclaw": {"requires": {"bins": ["no-such"], "env": ["A_KEY"], "config": ["a.b"]}}}'
)


def list_diagnoses(machine, line, **options):
    (agent,) = machine.json(line, **options)["agents"]
    return [(d["skill"], d["level"], d["kind"]) for d in agent["diagnoses"]]


def test_doctor_names_each_missing_prerequisite(machine):
    write_skill(machine.home / ".openclaw/skills/notes", metadata=PREREQUISITES)

    before = machine.run("doctor --agent openclaw", expect=1).stdout
    (machine.home / ".openclaw/openclaw.json").write_text("{a: {b: true}}")
    after = machine.run("doctor --agent openclaw", env={"A_KEY": "secret-value"}, expect=1).stdout

    assert all(need in before for need in ("program `no-such`", "`A_KEY`", "setting `a.b`"))
    assert [need for need in ("no-such", "A_KEY", "a.b", "secret-value") if need in after] == [
        "no-such"
    ]


def test_doctor_follows_an_installed_skill_through_its_states(machine):
    machine.run("install --agent claude-code --yes", write_skill(machine.root / "notes"))
    ask = "doctor --agent claude-code"
    assert list_diagnoses(machine, ask) == []
    assert list_diagnoses(machine, "doctor notes --agent codex", expect=1) == [
        ("notes", "problem", "absent")
    ]

    shadow = write_skill(machine.home / ".claude/skills/notes", "Something else.")
    assert list_diagnoses(machine, ask, expect=1) == [("notes", "problem", "shadowed")]

    shutil.rmtree(shadow)
    shutil.rmtree(machine.project / ".claude/skills/notes")
    assert list_diagnoses(machine, ask, expect=1) == [("notes", "problem", "missing")]

    machine.run("disable notes")
    assert list_diagnoses(machine, ask) == [("notes", "note", "disabled")]


def test_an_identical_second_copy_is_no_problem(machine):
    for root in (".agents/skills", ".claude/skills"):
        write_skill(machine.project / root / "notes")

    assert list_diagnoses(machine, "doctor --agent copilot") == [("notes", "note", "shadowed")]


def test_broken_settings_are_reported_and_the_skills_still_checked(machine):
    write_skill(machine.home / ".hermes/skills/notes", platforms="[plan9]")
    (machine.home / ".hermes/config.yaml").write_text("skills: [")

    assert list_diagnoses(machine, "doctor --agent hermes", expect=1) == [
        ("", "problem", "settings"),
        ("notes", "problem", "requirement"),
    ]


def test_a_key_in_the_agents_own_env_file_counts(machine):
    write_skill(machine.home / ".hermes/skills/notes", required_environment_variables="[A_KEY]")
    env_file, ask = machine.home / ".hermes/.env", "doctor --agent hermes"

    env_file.write_text('A_KEY=""\nB_KEY=value\n')
    assert list_diagnoses(machine, ask, expect=1) == [("notes", "problem", "requirement")]

    env_file.write_bytes(b'\xef\xbb\xbfexport A_KEY="value"\r\n')
    assert list_diagnoses(machine, ask) == []


def test_gemini_must_trust_the_project(machine):
    write_skill(machine.project / ".agents/skills/notes")
    assert list_diagnoses(machine, "doctor --agent gemini") == [("", "note", "untrusted")]

    (machine.home / ".gemini").mkdir()
    rules = json.dumps({str(machine.root): "TRUST_FOLDER"})
    (machine.home / ".gemini/trustedFolders.json").write_text(rules)

    assert list_diagnoses(machine, "doctor --agent gemini") == []
