"""The real `clawhub` command against a real server."""

import json
import re
import time

import pytest

from tests.protocols.releases import REASONS, publish, publish_unserved_release
from tests.support.api_client import generate_unique_name
from tests.support.browser_client import AccountClient, AccountSite
from tests.support.skills import SENDS_SSH_KEY, take_snapshot, write_skill

FILES = {"references/a.md": "A", "Références/b c.md": "B", "z.bin": b"\0\xff", "empty.txt": ""}


def read_installed_files(clawhub, user, name):
    files = take_snapshot(clawhub.project / "skills" / f"@{user.name}" / name)
    return {path: data for path, data in files.items() if not path.startswith(".clawhub/")}


def get_version_states(user, name):
    return {
        release["version"]: release["state"]
        for release in user.get(user.build_path(name=name))["releases"]
    }


def test_login_needs_only_the_site_url_and_rejects_an_invalid_token(registry, create_clawhub):
    user, clawhub = registry.create_user(), create_clawhub()
    del clawhub.env["CLAWHUB_REGISTRY"]

    clawhub("login --token wrong", expect=1)
    clawhub("login --token", user.token)

    assert user.name in clawhub("whoami")


def test_device_login_gives_a_token_that_cannot_manage_the_account(registry, create_clawhub):
    user, clawhub = registry.create_user(), create_clawhub()
    browser = AccountClient(AccountSite(registry.server), user.name, user.token).open_browser()

    with clawhub.start("login") as login:
        try:
            while not (code := re.search(r"\b[A-Z]{4}-[A-Z]{4}\b", clawhub.output.read_text())):
                assert login.poll() is None, clawhub.output.read_text()
                time.sleep(0.2)
            assert browser.submit("/device", code=code[0], decision="approve").ok
            assert login.wait(timeout=60) == 0, clawhub.output.read_text()
        finally:
            login.kill()

    assert user.name in clawhub("whoami")
    assert "maintain" in [token["scope"] for token in user.get("/v1/tokens")]


def test_search_explore_and_inspect_show_a_skill(registry, create_clawhub):
    user, clawhub = registry.create_user(), create_clawhub()
    name = publish(user, description="Brews oolong.", license="Apache-2.0", files=FILES)

    assert name in clawhub("search oolong")
    assert name in clawhub("search --exact", name)
    assert name in clawhub("search --prefix", name)
    assert name in clawhub("explore")
    output = clawhub(f"inspect {name} --versions --files")
    assert all(word in output for word in ("Brews oolong.", "1.0.0", "references/a.md", user.name))
    assert "Take tidy notes." in clawhub(f"inspect {name} --file SKILL.md")


@pytest.mark.parametrize("package", ["clawhub", "clawhub-multipart"])
def test_published_directory_is_complete_and_registry_attested(registry, create_clawhub, package):
    user, name = registry.create_user(keyed=False), generate_unique_name("tea")
    clawhub = create_clawhub(user, package)
    # The older client sends only text.
    files = FILES if package == "clawhub" else {"references/a.md": "A", "Références/b c.md": "B"}
    directory = write_skill(clawhub.project / name, files=files)

    output = clawhub(f"publish {directory} --version 1.2.0 --tags latest,beta --changelog First")

    assert f"Published {name}@1.2.0" in output
    release = user.get(user.build_path("/releases/beta", name))["release"]
    assert (release["level"], release["changelog"]) == ("registry-attested", "First")
    current = create_clawhub()
    current(f"install @{user.name}/{name}")
    assert read_installed_files(current, user, name) == take_snapshot(directory)


def test_sync_publishes_only_what_changed(registry, create_clawhub):
    user, first, second = (
        registry.create_user(keyed=False),
        generate_unique_name("tea"),
        generate_unique_name("tea"),
    )
    clawhub = create_clawhub(user)
    directory = write_skill(clawhub.project / "skills" / first, files=FILES)
    (directory / "SKILL.md").rename(directory / "skill.md")
    write_skill(clawhub.project / "skills" / second)

    clawhub("sync --all")
    write_skill(clawhub.project / "skills" / second, "Now with milk.")
    clawhub("sync --all")

    assert get_version_states(user, first) == {"1.0.0": "live"}
    assert get_version_states(user, second) == {"1.0.0": "live", "1.0.1": "live"}


def test_update_takes_the_highest_cleared_version(registry, moderator, create_clawhub):
    user, clawhub = registry.create_user(), create_clawhub()
    name = publish(user, files=FILES)
    clawhub(f"install @{user.name}/{name} --version 1.0.0")
    assert "up to date" in clawhub("update --all").lower()
    publish(user, "1.1.0", name, "Second edition.")
    publish_unserved_release(user, moderator, "review", "1.2.0", name)

    clawhub("update --all")
    assert b"Second edition." in read_installed_files(clawhub, user, name)["SKILL.md"]

    moderator.submit_decision("approve", {"skill": f"{user.name}/{name}", "version": "1.2.0"})
    clawhub("update --all")
    assert b"id_rsa" in read_installed_files(clawhub, user, name)["SKILL.md"]


@pytest.mark.parametrize("state", ["review", "held", "waiting", "revoked"])
def test_uncleared_release_error_gives_the_reason_and_a_hint_even_with_force(
    registry, moderator, create_clawhub, state
):
    user = registry.create_user()
    clawhub, name = create_clawhub(user), publish_unserved_release(user, moderator, state)

    for options in ("", "--version 1.0.0"):
        output = clawhub(f"install {name} --force {options}", expect=1)
        assert REASONS[state] in output and "Next: " in output

    assert take_snapshot(clawhub.project / "skills") == {}


def test_delete_undelete_tag_and_star(registry, create_clawhub):
    user = registry.create_user(keyed=False)
    clawhub, name = create_clawhub(user), publish(user)
    publish(user, "1.1.0", name)

    clawhub(f"delete {name} --version 1.0.0 --yes")
    clawhub(f"delete {name} --yes")
    assert "the skill was deleted" in clawhub(f"install {name}", expect=1)
    clawhub(f"undelete @{user.name}/{name} --yes")
    assert get_version_states(user, name) == {"1.0.0": "yanked", "1.1.0": "live"}
    clawhub(f"undelete {name} --version 1.0.0 --yes")
    clawhub(f"skill tag {name} 1.0.0 --tag stable --yes")
    clawhub(f"star {name} --yes")
    info = user.get(user.build_path(name=name))
    assert (info["tags"], info["stars"]) == ({"stable": "1.0.0"}, 1)
    clawhub(f"unstar {name} --yes")
    assert user.get(user.build_path(name=name))["stars"] == 0


def test_token_alone_changes_nothing_for_an_owner_with_a_key(registry, create_clawhub):
    user = registry.create_user()
    clawhub, name = create_clawhub(user), publish(user)
    reference = f"{user.name}/{name}@1.0.0"

    assert "pending" in clawhub("publish", write_skill(clawhub.project / name, "Changed."))
    assert f"`skillward sign {user.name}/{name}@1.0.1`" in clawhub(f"inspect {name}")
    assert f"`skillward yank {reference}`" in clawhub(f"delete {name} --yes", expect=1)
    output = clawhub(f"skill tag {name} 1.0.0 --tag stable --yes", expect=1)

    assert f"`skillward skill tag {reference} stable`" in output
    assert get_version_states(user, name) == {"1.0.0": "live", "1.0.1": "waiting"}
    assert user.get(user.build_path(name=name))["tags"] == {}


def test_blocked_upload_is_pending_and_inspect_says_why(registry, create_clawhub):
    clawhub, name = create_clawhub(registry.create_user(keyed=False)), generate_unique_name("tea")

    assert "pending" in clawhub("publish", write_skill(clawhub.project / name, SENDS_SSH_KEY))
    assert REASONS["held"] in clawhub(f"inspect {name}")


def test_verify_passes_only_a_cleared_release(registry, moderator, create_clawhub):
    user, clawhub = registry.create_user(), create_clawhub()
    name = publish(user)
    publish_unserved_release(user, moderator, "quarantined", "2.0.0", name)

    assert clawhub.json(f"skill verify {name}")["signature"]["status"] == "publisher-signed"
    assert f"# {user.name}/{name} 1.0.0" in clawhub(f"skill verify {name} --card")
    failed = clawhub.json(f"skill verify {name} --version 2.0.0", expect=1)
    assert REASONS["quarantined"] in json.dumps(failed["reasons"])


def test_ambiguous_slug_is_an_error(registry, create_clawhub):
    first, second, clawhub = registry.create_user(), registry.create_user(), create_clawhub()
    name = publish(second, name=publish(first))

    output = clawhub(f"install {name}", expect=1)

    assert f"@{first.name}/{name}" in output and f"@{second.name}/{name}" in output


def test_private_skill_needs_its_owners_token(registry, create_clawhub):
    user = registry.create_user()
    name = publish(user, private=True)

    assert "Skill not found" in create_clawhub(registry.create_user())(f"install {name}", expect=1)
    assert "Installed" in create_clawhub(user)(f"install {name}")
