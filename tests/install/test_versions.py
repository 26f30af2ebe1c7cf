import pytest

from tests.support.proxy import StubResponse, send_truncated_response
from tests.support.server import Server
from tests.support.skills import CALLS_A_HOST, write_skill


def test_ranges_tags_and_prereleases_choose_the_version(user, publisher):
    for version in ("1.2.0", "1.10.0", "2.0.0", "3.0.0-rc.1"):
        ref = publisher.publish(version=version)
    publisher.client.submit_action("tag", version="1.2.0", argument="stable")
    expected = {"": "2.0.0", "@^1": "1.10.0", "@stable": "1.2.0", "@>=3.0.0-rc": "3.0.0-rc.1"}

    for version_range, version in expected.items():
        user.run("install", ref + version_range)
        assert user.versions == {"notes": version} and version in user.read_skill_text()

    assert "3.0.0-rc.1, 2.0.0, 1.10.0" in user.run("install", f"{ref}@^4", expect=1).stderr


def test_outdated_diff_update_rollback_and_pin(user, publisher):
    user.run("install", publisher.publish() + "@^1")
    first = user.files
    publisher.publish(version="1.1.0", body=CALLS_A_HOST)
    publisher.publish(version="2.0.0")

    [row] = user.json("outdated")["skills"]
    assert (row["current"], row["wanted"], row["latest"]) == ("1.0.0", "1.1.0", "2.0.0")
    diff = user.run("diff notes").stdout
    assert diff.index("now also contacts api.weather.example") < diff.index("-Take notes.")
    assert user.files == first

    assert "2.0.0 is newer than its range" in user.run("update --yes").stderr
    assert user.versions == {"notes": "1.1.0"}
    user.run("rollback")
    assert user.files == first
    user.run("pin notes")
    user.run("update --yes")
    assert user.versions == {"notes": "1.0.0"}
    user.run("pin --undo notes")
    assert user.files == first


def test_diff_compares_any_two_versions_or_a_directory(user, publisher, tmp_path):
    ref = publisher.publish(body=CALLS_A_HOST)
    publisher.publish(version="1.1.0")
    directory = write_skill(tmp_path / "notes", files={"logo.png": b"\x89PNG\0"})

    between = user.json("diff", f"{ref}@1.0.0", "1.1.0")
    against = user.json("diff", ref, directory)

    assert between["powers_removed"]["network"] == ["api.weather.example"]
    assert user.json("diff", ref) == between
    assert [(f["path"], f["change"]) for f in against["files"]][1] == ("logo.png", "added")
    assert user.files == {}


def test_rollback_returns_to_the_earlier_range(user, publisher):
    user.run("install", publisher.publish() + "@^1")
    first = user.files
    user.run("install", publisher.publish(version="2.0.0") + "@^2")

    user.run("rollback notes --offline")

    assert user.files == first


def test_yanked_release_is_skipped_but_restores_from_a_lock(user, create_user, publisher):
    publisher.publish()
    user.run("install", ref := publisher.publish(version="1.1.0"))
    publisher.client.submit_action("yank", version="1.1.0", reason="a typo")
    clone, fresh = create_user().clone_project(user), create_user()

    restored = clone.run("install --frozen")
    updated = clone.run("update")
    fresh.run("install", ref)

    assert "was yanked: a typo" in restored.stderr and "was yanked: a typo" in updated.stderr
    assert (clone.versions, fresh.versions) == ({"notes": "1.1.0"}, {"notes": "1.0.0"})


def test_conflict_is_explained_and_changes_nothing(user, publisher):
    publisher.publish("base", "1.0.0"), publisher.publish("base", "2.0.0")
    user.run("install", publisher.publish("old", needs={"base": "^1"}))
    before = user.files

    result = user.run("install", publisher.publish("new", needs={"base": "^2"}), expect=1)

    said = " ".join(result.stderr.replace(f"{publisher.owner}/", "").split())
    assert said.startswith("error: no version of `base` satisfies every requirement")
    assert "old 1.0.0 needs: base ^1" in said and "new 1.0.0 needs: base ^2" in said
    assert user.files == before


def test_dependencies_are_installed_and_removed_with_their_dependents(user, publisher):
    publisher.publish("base")
    user.run("install --agent codex", publisher.publish("one", needs={"base": "^1"}))
    user.run("install --agent claude-code", publisher.publish("two", needs={"base": "*"}))
    assert user.lock["base"]["agents"] == ["claude-code", "codex"]

    assert "required by `one`, `two`" in user.run("remove base", expect=1).stderr
    user.run("remove two")
    assert user.enabled == [] and user.lock["base"]["agents"] == ["codex"]
    publisher.publish("one", "1.1.0")
    user.run("update")

    assert user.versions == {"one": "1.1.0"}
    assert [path.name for path in user.project.glob(".agents/skills/*")] == ["one"]


def test_held_update_keeps_the_dependency_that_the_old_version_needs(user, publisher):
    publisher.publish("base")
    user.run("install", publisher.publish("app", needs={"base": "^1"}))
    publisher.publish("base", "2.0.0")
    publisher.publish("app", "2.0.0", CALLS_A_HOST, needs={"base": "^2"})

    held = user.run("update", expect=3)
    assert user.versions == {"app": "1.0.0", "base": "1.0.0"}
    user.run_hinted_command(held)
    assert user.versions == {"app": "2.0.0", "base": "2.0.0"}
    user.run("rollback")

    assert user.versions == {"app": "1.0.0", "base": "1.0.0"}


def test_directories_dependencies_come_from_the_default_registry(user, publisher):
    front = f"metadata:\n  skillward:\n    dependencies: [{publisher.publish('base')}@^1]\n"

    user.run("install", user.write(front=front))

    assert user.enabled == ["base", "notes"]


def test_failed_download_leaves_the_old_version(user, publisher, proxy):
    user.run("install", publisher.publish())
    before = user.files
    publisher.publish(version="1.1.0")
    proxy.inject_fault("/archives/", send_truncated_response)

    assert user.run("update", expect=None).returncode in (1, 4)

    assert user.files == before


def test_update_never_takes_a_skill_from_another_registry(user, publisher, proxy, tmp_path):
    user.run("install", publisher.publish())
    before = user.files
    with Server(tmp_path / "second") as second:
        token = second.add_user(publisher.owner)
        second.connect(user, token, name="second")
        user.run("publish --registry second --version 9.0.0", write_skill(tmp_path / "notes"))
        user.run("registry default second")
        user.run("update")
        assert user.files == before
        proxy.add_rule("GET", StubResponse(500))
        user.run("update", expect=1)
        user.run("install", f"{publisher.owner}/notes@^9", expect=1)
        user.run("registry remove hub")

        result = user.run("update", expect=1)

    assert proxy.url in result.stderr and user.files == before


@pytest.mark.parametrize("command", ["install", "update"])
def test_unchanged_update_sends_two_requests(user, publisher, proxy, command):
    user.run("install", *(publisher.publish(f"skill-{number}") for number in range(5)))
    user.run(command)
    proxy.reset()

    user.run(command)

    assert 1 <= len(proxy.requests) <= 2
