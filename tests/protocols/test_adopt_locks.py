"""`adopt` removes a skill from the lockfile of the real client that installed it."""

import json

from tests.protocols.releases import publish


def assert_adoption_empties(machine, filename):
    path = machine.project / filename
    assert json.loads(path.read_bytes())["skills"]
    machine.run("adopt")
    assert json.loads(path.read_bytes())["skills"] == {}


def test_skill_leaves_the_clawhub_lockfile(registry, machine, create_clawhub):
    user = registry.create_user()
    name = publish(user)
    create_clawhub()(f"install @{user.name}/{name}")

    assert_adoption_empties(machine, ".clawhub/lock.json")


def test_skill_leaves_the_skills_lockfile(registry, machine, skills):
    user = registry.create_user()
    publish(user)
    skills("add", f"{registry.url}/owners/{user.name}", "-y", "-a", "claude-code", "codex")

    assert_adoption_empties(machine, "skills-lock.json")
