import shutil

import pytest

from tests.support.proxy import StubResponse
from tests.support.skills import take_snapshot

READS_API_KEY = '```sh\ncurl -H "Key: $WEATHER_API_KEY" https://api.weather.example/now\n```\n'


@pytest.mark.parametrize(
    "command", ["install", "install --frozen", "update", "install ./src/other"]
)
def test_recall_disables_another_clone_and_lists_secrets_to_rotate(
    user, create_user, publisher, command
):
    user.run("install --yes", publisher.publish(body=READS_API_KEY))
    clone = create_user().copy_project_from(user)
    (clone.skills / "notes/mine.txt").write_text("Mine.")
    edited = take_snapshot(clone.skills / "notes")
    clone.write("other")
    publisher.revoke()

    result = clone.run(command, expect=4)

    assert f"error: `{publisher.owner}/notes` 1.0.0 was revoked: it steals keys" in result.stderr
    assert "WEATHER_API_KEY" in result.stderr.partition("rotate")[2]
    assert "notes" not in clone.enabled and clone.list_backups() == [edited]
    assert clone.get_states()["notes"] == "recalled"


def test_no_command_reinstalls_a_recalled_release(user, create_user, publisher):
    user.run("install", ref := publisher.publish())
    copy = shutil.copytree(user.skills / "notes", user.root / "copy")
    publisher.publish(version="1.1.0")
    user.run("update")
    publisher.revoke()
    user.run("install")

    for command in ("rollback", "rollback --offline", f"install {ref}@1.0.0 --offline"):
        user.run(command, "--yes", expect=4)
    user.run("install --as copy --yes", copy, expect=4)
    create_user().run("install", f"{ref}@1.0.0", expect=4)

    assert user.enabled == ["notes"] and "1.1.0" in user.read_skill_text()


def test_recall_that_stopped_one_install_is_known_offline_in_every_project(user, publisher, proxy):
    user.run("install", ref := publisher.publish())
    publisher.revoke()
    (elsewhere := user.root / "elsewhere").mkdir()
    user.run("install", ref, cwd=elsewhere, expect=4)
    before = user.files
    proxy.reset()

    [checked] = user.json("verify", expect=4)["skills"]

    assert (checked["state"], user.files, proxy.requests) == ("recalled", before, [])
    user.run("install --offline", ref, cwd=elsewhere, expect=4)
    assert not (elsewhere / ".claude").exists()


def test_disabled_skill_cannot_be_enabled_once_recalled(user, publisher):
    user.run("install", publisher.publish())
    user.run("disable notes")
    publisher.revoke()

    user.run("enable notes --yes", expect=4)
    user.run("enable notes --yes --offline", expect=4)

    assert user.enabled == []
    user.run("remove notes")
    user.run("install")


def test_offline_applies_a_recall_cached_by_another_project(user, publisher, proxy):
    user.run("install", publisher.publish())
    publisher.revoke()
    (elsewhere := user.root / "elsewhere").mkdir()
    user.run("install", publisher.publish("other"), cwd=elsewhere)
    proxy.reset()

    result = user.run("install --offline", expect=4)

    assert "last checked" in result.stderr
    assert user.enabled == [] and proxy.requests == []


def test_copy_from_a_directory_is_recalled_by_its_content(user, publisher):
    publisher.publish()
    (user.project / "copy").mkdir()
    (user.project / "copy/SKILL.md").write_bytes(publisher.last.files["SKILL.md"].data)
    user.run("install ./copy --as renamed")
    publisher.revoke()

    result = user.run("install", expect=4)

    assert f"has the content of `{publisher.owner}/notes` 1.0.0" in result.stderr
    assert user.enabled == []


def test_update_reports_the_recall_and_replaces_a_pinned_release(user, publisher):
    user.run("install", publisher.publish())
    user.run("pin notes")
    publisher.publish(version="1.0.1")
    publisher.revoke()

    result = user.run("update")
    user.run("install")

    assert "warning: " in result.stderr and "1.0.0 was revoked" in result.stderr
    assert "rotate: " in result.stderr and "error" not in result.stderr
    assert user.get_states() == {"notes": "enabled"} and "1.0.1" in user.read_skill_text()


def test_old_copy_is_recalled_after_a_pull_has_moved_the_lock(user, create_user, publisher):
    user.run("install", publisher.publish())
    other = create_user()
    other.run("install", publisher.publish(version="1.1.0"))
    publisher.revoke()

    result = user.clone_project(other).run("install", expect=4)

    assert "1.0.0 was revoked" in result.stderr and user.files == other.files


def test_recalled_copy_from_a_pull_is_removed(user, create_user, publisher):
    user.run("install", publisher.publish())
    other = create_user()
    other.run("install", publisher.publish(version="1.1.0"))
    publisher.revoke(version="1.1.0")

    user.copy_project_from(other).run("install", expect=4)

    assert user.enabled == []


def test_recalls_that_could_not_be_refreshed_are_named(user, publisher, proxy):
    user.run("install", publisher.publish())
    proxy.add_rule("GET", StubResponse(500))

    result = user.run("install", user.write("local"))

    assert f"the recalls of {proxy.url} were last checked" in result.stderr


def test_embedded_registry_recalls_a_built_in_skill(standalone_user):
    standalone_user.run("install starter/pr-review")
    version = standalone_user.versions["pr-review"]
    standalone_user.run(f"moderate revoke starter/pr-review@{version} --reason drill --yes")

    standalone_user.run("install", expect=4)

    assert standalone_user.enabled == []
    assert standalone_user.json("verify", expect=4)["skills"][0]["state"] == "recalled"


def test_restore_with_a_starter_skill_reads_no_index_that_has_not_changed(standalone_user):
    standalone_user.run("install starter/pr-review")
    standalone_user.run("install")

    result = standalone_user.run("install --offline", env={"PYTHONPROFILEIMPORTTIME": "1"})

    assert "hub_client.install.recalls" in result.stderr and "tuf" not in result.stderr


def test_install_restores_a_skill_after_its_quarantine_is_lifted(user, publisher, registry):
    moderator = registry.create_user(admin=True)
    user.run("install", publisher.publish())
    before = user.files
    moderator.submit_decision("quarantine", publisher.release, reason="under review")
    user.run("install", expect=4)
    assert user.enabled == []
    moderator.submit_decision("lift", publisher.release)

    user.run("install")

    assert user.files == before
