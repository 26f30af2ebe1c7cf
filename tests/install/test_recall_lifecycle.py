"""Lifted quarantines, recalled starter skills, and replacing a recalled release."""

import shutil

import pytest

from tests.support.skills import create_skill


@pytest.fixture
def moderator(registry):
    return registry.create_user(admin=True)


@pytest.fixture
def other_project(user):
    (directory := user.root / "other").mkdir()
    return directory


@pytest.mark.parametrize("version_range", ["", "@1.1.0", "@^1"])
def test_lifted_release_is_resolved_again(user, publisher, moderator, other_project, version_range):
    publisher.publish()
    reference = publisher.publish(version="1.1.0")
    moderator.submit_decision("quarantine", publisher.release, reason="under review")
    result = user.run("install", reference, cwd=other_project)
    assert f"skipped `{reference}` 1.1.0, which was quarantined" in result.stderr
    moderator.submit_decision("lift", publisher.release)

    user.run("install", reference + version_range)

    assert user.versions == {"notes": "1.1.0"}


@pytest.mark.parametrize("command", ["update", "enable notes", "install --frozen"])
def test_lifted_release_is_restored(user, publisher, moderator, command):
    user.run("install", publisher.publish())
    moderator.submit_decision("quarantine", publisher.release, reason="under review")
    user.run("install", expect=4)
    moderator.submit_decision("lift", publisher.release)

    user.run(command)

    assert user.get_states() == {"notes": "enabled"}


def test_copy_of_lifted_release_installs_on_machine_without_the_registry(
    user, standalone_user, publisher, moderator
):
    user.run("install", publisher.publish())
    copy = shutil.copytree(user.skills / "notes", standalone_user.root / "notes")
    standalone_user.clone_project(user).run("install")
    moderator.submit_decision("quarantine", publisher.release, reason="under review")
    standalone_user.run("install", expect=4)
    standalone_user.run("remove notes")
    moderator.submit_decision("lift", publisher.release)

    standalone_user.run("install", copy)

    assert standalone_user.enabled == ["notes"]


def test_starter_skill_quarantined_in_embedded_registry_is_refused(standalone_user):
    standalone_user.run("install starter/pr-review")
    version = standalone_user.versions["pr-review"]
    standalone_user.run("remove pr-review")
    standalone_user.run(f"moderate quarantine starter/pr-review@{version} --reason drill")
    standalone_user.run("install starter/pr-review", expect=4)
    assert standalone_user.enabled == []

    standalone_user.run(f"moderate lift starter/pr-review@{version}")
    standalone_user.run("install starter/pr-review")
    assert standalone_user.enabled == ["pr-review"]


def test_starter_skill_quarantined_in_added_registry_is_refused(user, create_user, moderator):
    user.run("install starter/pr-review")
    release = {"skill": "starter/pr-review", "version": user.versions["pr-review"]}
    new_user = create_user()
    moderator.submit_decision("quarantine", release, reason="under review")
    try:
        for machine in (user, new_user):
            result = machine.run("install starter/pr-review", expect=4)
            assert "was quarantined: under review" in result.stderr and machine.enabled == []
    finally:
        moderator.submit_decision("lift", release)

    for machine in (user, new_user):
        machine.run("install starter/pr-review")
        assert machine.enabled == ["pr-review"]


@pytest.mark.parametrize("command", ["update notes", "update", "install {}@1.1.0", "remove notes"])
def test_replacing_a_recalled_release_exits_zero(user, publisher, command):
    user.run("install", reference := publisher.publish())
    publisher.publish(version="1.1.0")
    publisher.revoke()
    user.run("install", expect=4)

    assert user.json(command.format(reference))["errors"] == []
    assert user.versions.get("notes") != "1.0.0"


def test_update_fails_while_a_recalled_release_stays_locked(user, publisher):
    user.run("install", publisher.publish(), publisher.publish("other"))
    publisher.publish(version="1.1.0")
    publisher.revoke()
    publisher.revoke("other")

    [error] = user.json("update notes", expect=4)["errors"]

    assert "/other` 1.0.0 was revoked" in error


@pytest.mark.parametrize("version", ["1.0.0", "1.0.1"])
def test_recall_names_the_installed_version_of_identical_releases(user, publisher, version):
    skill = create_skill("notes", f"Take notes for {publisher.owner}.")
    for published_version in ("1.0.0", "1.0.1"):
        publisher.client.publish(skill, published_version)
    user.run(f"install {publisher.owner}/notes@{version}")
    publisher.revoke()

    assert f"` {version} was revoked" in user.run("install", expect=4).stderr
    assert user.json("audit", expect=4)["skills"][0]["recall"]["version"] == version
