"""Installs and `doctor` follow Hermes's active profile."""

from tests.support.skills import write_skill


def test_install_and_doctor_follow_the_active_profile(machine):
    root = machine.home / ".hermes"
    (root / "profiles/work").mkdir(parents=True)
    (root / "active_profile").write_text("work\n")
    machine.run("install -g --agent hermes --yes", write_skill(machine.root / "notes"))

    assert (root / "profiles/work/skills/notes/SKILL.md").is_file()
    assert not (root / "skills").exists()
    machine.run("doctor --agent hermes", env={"HERMES_HOME": str(root)})
    machine.run("doctor --agent hermes", env={"HERMES_HOME": str(root / "profiles/x")}, expect=1)

    (root / "active_profile").write_text("default\n")
    machine.run("doctor --agent hermes", expect=1)
    machine.run("install -g")
    assert (root / "skills/notes/SKILL.md").is_file()
    machine.run("remove -g notes")
    assert not list(root.rglob("SKILL.md"))
