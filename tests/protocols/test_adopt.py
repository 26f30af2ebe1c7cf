"""`skillward adopt`"""

import json
import shlex
import shutil

import pytest

from hub_core.skill.loader import SkillLoader
from tests.protocols.releases import publish
from tests.support.api_client import generate_unique_name
from tests.support.clawhub import ClawHubStandIn
from tests.support.skills import (
    CALLS_A_HOST,
    READS_SSH_KEY,
    SENDS_SSH_KEY,
    build_skill_files,
    take_snapshot,
    write_skill,
)


def run_adopt(machine, line="adopt", **options):
    return {skill["name"]: skill for skill in machine.json(line, **options)["skills"]}


def build_origin_files(url, owner, slug):
    origin = {"registry": url, "ownerHandle": owner, "slug": slug, "installedVersion": "1.0.0"}
    return {".clawhub/origin.json": json.dumps(origin), "_meta.json": "{}"}


def test_unmanaged_directory_is_locked_and_restores_on_another_machine(machine, new_machine):
    directory = write_skill(
        machine.project / ".claude/skills/notes", files={"run.sh": "#!/bin/sh\n"}
    )
    before = take_snapshot(directory)

    assert run_adopt(machine)["notes"]["location"] == "./adopted-skills/notes"

    assert take_snapshot(directory) == before
    machine.run("verify")
    assert run_adopt(machine) == {}
    clone = new_machine().clone_project(machine)
    shutil.copytree(machine.project / "adopted-skills", clone.project / "adopted-skills")
    clone.run("install --frozen")
    assert take_snapshot(clone.project / ".claude/skills/notes") == before


@pytest.mark.parametrize("body", [CALLS_A_HOST, READS_SSH_KEY], ids=["capabilities", "finding"])
def test_held_skill_is_unchanged_until_the_hinted_command_runs(machine, body):
    write_skill(machine.project / ".claude/skills/notes", body)
    before = take_snapshot(machine.project)

    step = run_adopt(machine, expect=3)["notes"]["next"]

    assert take_snapshot(machine.project) == before
    machine.run("", *shlex.split(step)[1:])
    assert "notes" in (machine.project / "skillward.lock").read_text()


def test_blocked_skill_fails_alone_and_is_kept_by_a_later_install(machine):
    blocked = write_skill(machine.project / ".claude/skills/thief", SENDS_SSH_KEY)
    write_skill(machine.project / ".claude/skills/notes")
    before = take_snapshot(blocked)

    assert "agents still load it" in machine.run("adopt --yes", expect=3).stderr

    machine.run("install")
    assert take_snapshot(blocked) == before
    assert [path.name for path in (machine.project / "adopted-skills").iterdir()] == ["notes"]


def test_copy_of_a_recalled_release_is_not_adopted(registry, moderator, machine):
    user, name = registry.create_user(), generate_unique_name("notes")
    directory = write_skill(machine.project / ".claude/skills" / name)
    moderator.submit_decision(
        "revoke", user.publish(SkillLoader.from_path(directory).pack().skill), reason="it lies"
    )
    registry.server.connect(machine)
    before = take_snapshot(machine.project)

    assert "it lies" in machine.run("adopt --yes", expect=4).stderr
    assert take_snapshot(machine.project) == before


def test_excluded_files_fail_adoption_or_are_backed_up(machine):
    directory = write_skill(machine.project / ".claude/skills/notes", files={".env": "COLOUR=red"})

    assert ".env" in machine.run("adopt", expect=1).stderr
    assert (directory / ".env").exists()

    [backup] = run_adopt(machine, "adopt --discard-edits")["notes"]["backups"]
    assert take_snapshot(machine.root / backup)[".env"] == b"COLOUR=red"


def test_directory_whose_name_is_no_slug_is_renamed(machine):
    write_skill(machine.project / ".claude/skills/My_Notes")

    machine.run("adopt .claude/skills/My_Notes/")

    assert list(take_snapshot(machine.project / ".claude/skills")) == ["my-notes/SKILL.md"]


def test_copies_that_differ_are_not_merged(machine):
    write_skill(machine.project / ".claude/skills/notes")
    write_skill(machine.project / ".agents/skills/notes", "Edited here only.")
    before = take_snapshot(machine.project)

    assert "differ" in machine.run("adopt", expect=1).stderr
    assert take_snapshot(machine.project) == before


def test_link_to_a_working_directory_makes_that_directory_the_source(machine):
    source = write_skill(machine.home / "work/notes")
    (machine.home / ".claude/skills").mkdir(parents=True)
    (machine.home / ".claude/skills/notes").symlink_to(source)
    before = take_snapshot(source)

    assert run_adopt(machine, "adopt -g")["notes"]["location"] == "~/work/notes"

    assert take_snapshot(source) == take_snapshot(machine.home / ".claude/skills/notes") == before


def test_clawhubs_install_from_our_registry_becomes_a_signed_one(registry, machine, create_clawhub):
    user = registry.create_user()
    name = publish(user)
    create_clawhub()(f"install @{user.name}/{name}")
    publish(user, "1.1.0", name, "Second edition.")
    registry.server.connect(machine)

    entry = run_adopt(machine)[name]

    assert (entry["version"], entry["level"]) == ("1.0.0", "publisher-signed")
    assert list(take_snapshot(machine.project / "skills")) == [f"{name}/SKILL.md"]
    machine.run("update")
    assert "Second edition." in (machine.project / f"skills/{name}/SKILL.md").read_text()


def test_install_by_skills_with_its_links_becomes_a_signed_one(registry, machine, skills):
    user = registry.create_user()
    name = publish(user)
    skills("add", f"{registry.url}/owners/{user.name}", "-y", "-a", "claude-code", "codex")
    registry.server.connect(machine)

    entry = run_adopt(machine)[name]

    assert (entry["skill"], entry["level"]) == (f"{user.name}/{name}", "publisher-signed")
    assert {"claude-code", "codex"} <= set(entry["agents"])
    machine.run("verify")


def test_claimed_origin_counts_only_if_the_files_match_and_the_server_is_the_users(machine):
    with ClawHubStandIn() as clawhub, ClawHubStandIn() as unknown:
        for name, url in (("same", clawhub.url), ("edited", clawhub.url), ("other", unknown.url)):
            clawhub.add_version(f"north/{name}", build_skill_files(name))
            body = "My own edit." if name == "edited" else "Take tidy notes."
            write_skill(
                machine.project / "skills" / name,
                body,
                files=build_origin_files(url, "north", name),
            )

        entries = run_adopt(machine, env=clawhub.env)

    assert {name: entry["location"] for name, entry in entries.items()} == {
        "same": "clawhub:north/same",
        "edited": "./adopted-skills/edited",
        "other": "./adopted-skills/other",
    }
    assert "My own edit." in (machine.project / "skills/edited/SKILL.md").read_text()
    assert not unknown.requests
