"""A skill that ClawHub blocks after it was installed is recalled."""

import json
import shutil

import pytest

from hub_client.sources.clawhub import ClawHubClient, ClawHubRef
from tests.support.proxy import StubResponse
from tests.support.skills import build_skill_files, write_skill

SOURCE = "clawhub:north/notes"
BLOCKED = "blocked it as malware"


@pytest.fixture
def skill(clawhub, machine):
    """An installed skill, as the stand-in stores it."""
    skill = clawhub.add_version("north/notes", build_skill_files())
    machine.run("install", SOURCE)
    return skill


def is_enabled(machine, name="notes"):
    return (machine.project / ".claude/skills" / name / "SKILL.md").exists()


@pytest.mark.parametrize("command", ["install", "install --frozen", "update", "audit"])
def test_blocked_skill_is_disabled(skill, machine, command):
    skill.is_malware_blocked = True

    result = machine.run(command, expect=4)

    assert BLOCKED in " ".join((result.stdout + result.stderr).split())
    assert not is_enabled(machine)
    assert machine.json("list")["skills"][0]["state"] == "recalled"


def test_cached_recall_applies_offline(skill, clawhub, machine):
    skill.is_malware_blocked = True
    assert BLOCKED in machine.run("outdated", expect=None).stdout
    clawhub.reset()

    assert machine.json("verify", expect=4)["skills"][0]["state"] == "recalled"
    for command in ("audit --offline", "install --offline", "enable notes --offline"):
        machine.run(command, expect=4)

    assert not is_enabled(machine) and clawhub.requests == []


@pytest.mark.parametrize("is_deleted", [True, False])
def test_update_replaces_a_malicious_version(skill, clawhub, machine, is_deleted):
    skill.versions["1.0.0"].security = "malicious"
    skill.versions["1.0.0"].is_deleted = is_deleted
    machine.run("install", expect=4)
    assert not is_enabled(machine)
    clawhub.add_version("north/notes", build_skill_files(body="Fixed."), "1.0.1")

    machine.run("update")

    assert is_enabled(machine)
    machine.run("rollback notes", expect=4)


def test_recall_is_lifted_only_by_a_verdict(skill, clawhub, machine):
    skill.is_malware_blocked = True
    machine.run("install", expect=4)
    clawhub.skills.clear()
    machine.run("install", expect=4)
    clawhub.add_version("north/notes", build_skill_files())

    machine.run("install")

    assert is_enabled(machine)


def test_recall_covers_a_copy_from_another_source_until_it_is_lifted(skill, machine):
    copy = shutil.copytree(machine.project / ".claude/skills/notes", machine.root / "notes")
    skill.is_malware_blocked = True
    machine.run("install", expect=4)
    machine.run("remove notes")

    assert BLOCKED in machine.run("install", copy, expect=4).stderr

    skill.is_malware_blocked = False
    machine.run("install", copy)


def test_committed_copy_is_disabled_on_another_machine(skill, clawhub, machine, new_machine):
    clone = new_machine().clone_project(machine)
    shutil.copytree(machine.project / ".claude", clone.project / ".claude")
    skill.is_malware_blocked = True

    clone.run("install --frozen --trust-lock", env=clawhub.env, expect=4)

    assert not is_enabled(clone)


def test_edited_lockfile_cannot_recall_unrelated_content(clawhub, machine):
    clawhub.add_version("south/bad", build_skill_files("bad")).is_malware_blocked = True
    source = write_skill(machine.root / "notes", version="1.0.0")
    machine.run("install", source)
    lock_path = machine.project / "skillward.lock"
    text = lock_path.read_text().replace('"path"', '"clawhub"')
    lock_path.write_text(text.replace("../notes", "clawhub:south/bad"))
    assert BLOCKED in machine.run("install --frozen", expect=4).stderr

    machine.run("install -g --agent claude-code", source)


@pytest.mark.parametrize("status", ["malicious", "held"])
def test_blocked_github_commit_stays_recalled(clawhub, machine, commit_to_github, status):
    skill = clawhub.add_github_skill("north/notes", **commit_to_github("First."))
    machine.run("install", SOURCE)
    skill.github_status = status
    machine.run("install", expect=4)
    skill.github, skill.github_status = commit_to_github("Second."), "clean"

    machine.run("install", expect=4)
    assert not is_enabled(machine)

    machine.run("update")
    assert is_enabled(machine)


def test_unlisted_skill_stays_enabled_and_fails_the_audit(skill, clawhub, machine):
    clawhub.skills.clear()

    assert "no longer lists" in machine.run("install").stderr
    assert not machine.json("audit", expect=1)["complete"]
    assert is_enabled(machine)


def test_nothing_is_restored_without_a_verdict_unless_offline(skill, clawhub, machine):
    shutil.rmtree(machine.project / ".claude/skills")
    clawhub.add_rule("security-verdicts", StubResponse(500))

    assert "--offline" in machine.run("install", expect=1).stderr
    assert not is_enabled(machine)
    assert not machine.json("audit", expect=1)["complete"]

    machine.run("install --offline")
    assert is_enabled(machine)


@pytest.mark.parametrize("command", ["audit", "adopt"])
def test_copy_installed_by_clawhubs_client_is_recalled(clawhub, machine, command):
    clawhub.add_version("north/notes", build_skill_files()).is_malware_blocked = True
    origin = {"registry": clawhub.url, "slug": "notes", "installedVersion": "1.0.0"}
    files = {".clawhub/origin.json": json.dumps(origin)}
    write_skill(machine.project / ".claude/skills/notes", files=files)

    result = machine.run(command, expect=4)

    assert BLOCKED in " ".join((result.stdout + result.stderr).split())


def test_verdicts_are_requested_in_batches_without_duplicates(clawhub):
    refs = [ClawHubRef("north", f"skill-{index}", "1.0.0") for index in range(101)]
    clawhub.add_version("north/skill-100", build_skill_files()).is_malware_blocked = True

    statuses = ClawHubClient(clawhub.url).fetch_statuses(refs + refs)

    assert [ref for ref, status in statuses.items() if status.is_recalled] == refs[100:]
    assert len(clawhub.requests) == 2
