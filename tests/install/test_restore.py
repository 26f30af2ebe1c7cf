import re
import shutil

import pytest

from tests.support.cli_client import ApiPublisher
from tests.support.proxy import StubResponse
from tests.support.skills import CALLS_A_HOST, take_snapshot, write_skill

OTHER_DIGEST = f"sha256:{'ab' * 32}"


def test_lock_with_starter_skills_restores_under_another_home(
    user, create_unconfigured_user, publisher
):
    user.run("install --yes starter/stock-price", publisher.publish(body=CALLS_A_HOST))
    other = create_unconfigured_user().clone_project(user)
    assert {skill["level"] for skill in other.json("list")["skills"]} == {"unverified"}

    other.run("install --frozen")

    assert user.lock["stock-price"]["source"] == "builtin"
    assert other.files == user.files
    assert {s["level"] for s in other.json("list")["skills"]} == {"built-in", "publisher-signed"}


def test_offline_uses_the_cache_and_sends_no_request(user, publisher, proxy):
    user.run("install", ref := publisher.publish())
    before, elsewhere = user.files, user.root / "elsewhere"
    shutil.rmtree(user.skills)
    elsewhere.mkdir()
    proxy.reset()

    result = user.run("install --frozen --offline")
    user.run("install --offline", ref, cwd=elsewhere)

    assert user.files == take_snapshot(elsewhere) == before and proxy.requests == []
    assert "last checked: less than a minute ago" in result.stderr


def test_unreachable_registry_fails_a_restore_unless_offline(user, publisher, proxy):
    user.run("install", publisher.publish())
    shutil.rmtree(user.skills)
    proxy.add_rule("GET", StubResponse(500))

    result = user.run("install", expect=1)

    assert user.enabled == [] and "--offline" in result.stderr


def test_altered_cache_is_refused_offline_and_fetched_again_online(user, publisher):
    user.run("install", publisher.publish())
    before = user.files
    shutil.rmtree(user.skills)
    [archive] = user.tool_home.glob("store/*.zip")
    archive.write_bytes(archive.read_bytes().replace(b"Take notes", b"Take money"))

    assert user.run("install --offline", expect=None).returncode in (1, 4)
    assert user.enabled == []
    user.run("install")

    assert user.files == before


def test_frozen_writes_nothing_unless_all_of_it_passes(user, create_user, publisher, proxy):
    user.run("install", publisher.publish("fine"), publisher.publish("spoilt"))
    clone = create_user().clone_project(user)
    before = clone.files
    proxy.modify_body(
        publisher.last.digest[7:], lambda body: body.replace(b"Take notes", b"Take money")
    )

    clone.run("install --frozen", expect=4)
    assert clone.files == before
    proxy.reset()
    for edit in (f'more = "{publisher.owner}/more"\n', ""):
        config_text = user.config_file.read_text()
        clone.config_file.write_text(
            config_text + edit if edit else re.sub("fine = .*\n", "", config_text)
        )
        assert "--frozen" in clone.run("install --frozen", expect=1).stderr
        assert clone.enabled == [] and clone.lock == user.lock


def test_install_after_a_pull_follows_the_new_lock(user, create_user, publisher):
    user.run("install", publisher.publish(), publisher.publish("gone"))
    other = create_user().clone_project(user)
    other.run("install")
    publisher.publish(version="1.1.0")
    user.run("update"), user.run("remove gone")

    other.clone_project(user).run("install --frozen")

    assert other.files == user.files


def test_hand_written_file_keeps_its_comments_and_line_endings(user, publisher):
    ref = publisher.publish()
    lines = ["# Our skills", "[skills]", f'notes = "{ref}@^1"  # for meetings', ""]
    user.config_file.write_bytes(b"\xef\xbb\xbf" + "\r\n".join(lines).encode())
    written = user.config_file.read_bytes()
    user.run("install")
    assert user.config_file.read_bytes() == written

    user.run("install", user.write("local"))
    user.run("pin notes")

    text = user.config_file.read_bytes().decode()
    assert text.startswith("# Our skills\r\n") and "# for meetings\r\n" in text
    assert user.enabled == ["local", "notes"]


@pytest.mark.parametrize("field", ["root", "keys", "signer", "digest", "version"])
def test_edited_claim_is_refused_with_a_warm_cache_and_with_none(
    user, create_user, publisher, field
):
    user.run("install", publisher.publish())
    shutil.rmtree(user.skills)
    value = {"signer": "0" * 20, "version": "1.0.1"}.get(field, OTHER_DIGEST)
    user.edit_lockfile(f'{field} = ".*"', f'{field} = "{value}"')
    other = create_user().clone_project(user)

    for machine in (user, other):
        machine.run("install --yes --trust-lock", expect=4)
        assert machine.run("install --offline", expect=None).returncode in (1, 4)
        assert machine.enabled == []


def test_lockfile_cannot_apply_a_signature_to_other_files(user, create_user, publisher):
    user.run("install", publisher.publish())
    signed = user.lock["notes"]
    forger = create_user()
    forger.run("install", forger.write(body="Not what was signed."))
    fields = ("source", "skill", "version", "location", "root", "signer", "keys")
    claims = "".join(f'{field} = "{signed[field]}"\n' for field in fields)
    forger.edit_lockfile('source = "path"\nlocation = .*\n', claims)
    shutil.copy(user.config_file, forger.config_file)

    forger.run("install", expect=4)
    forger.run("install --offline", expect=4)

    [listed] = forger.json("list")["skills"]
    assert (listed["level"], listed["signer"]) == ("unverified", None)


def test_drop_from_signed_to_attested_is_refused(user, create_user, registry):
    late = ApiPublisher(registry.create_user(keyed=False))
    ref = late.publish()
    late.client.enroll()
    late.publish(version="2.0.0")
    user.run("install", ref)
    before, other = take_snapshot(user.skills), create_user()
    other.run("install", f"{ref}@1.0.0")

    by_command = user.run("install", f"{ref}@1.0.0", expect=4)
    by_lock = user.clone_project(other).run("install --trust-lock", expect=4)

    assert "registry-attested" in by_command.stderr and "registry-attested" in by_lock.stderr
    assert take_snapshot(user.skills) == before


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"skills\.notes", 'skills."../../../victim"'),
        (r"skills\.notes", 'skills."."'),
        (r"- SKILL\.md", "- ../../../../victim/SKILL.md"),
        (r'"claude-code"', '"../victim"'),
        (r"agents = \[[^]]*\]", 'dirs = [".."]'),
    ],
)
def test_edited_lockfile_writes_nothing_outside_the_project(standalone_user, pattern, replacement):
    standalone_user.run("install", standalone_user.write())
    victims = [
        write_skill(standalone_user.root / name, name="notes") for name in ("victim", "notes")
    ]
    before = list(map(take_snapshot, victims))
    standalone_user.edit_lockfile(pattern, replacement)
    standalone_user.config_file.unlink()

    for command in ("install --yes --trust-lock", "remove notes --discard-edits", "verify"):
        assert standalone_user.run(command, expect=None).returncode in (1, 3, 4)

    assert list(map(take_snapshot, victims)) == before


def test_skills_directory_that_links_out_of_the_project_is_refused(standalone_user):
    outside = standalone_user.root / "outside"
    outside.mkdir()
    (standalone_user.project / ".claude").symlink_to(outside, target_is_directory=True)

    standalone_user.run("install", standalone_user.write(), expect=4)

    assert list(outside.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "cannot be read"),
        ("format = 1\n[skills.notes\n", "cannot be read"),
        ("format = 2\n[other]\n", "upgrade skillward"),
        ("<<<<<<< ours\nformat = 1\n=======\n>>>>>>> theirs\n", "merge conflict"),
    ],
)
def test_unreadable_lock_is_an_error_and_never_empty(standalone_user, text, said):
    standalone_user.lock_file.write_text(text)

    assert said in standalone_user.run("install", standalone_user.write(), expect=1).stderr
    assert standalone_user.lock_file.read_text() == text


def test_prune_keeps_what_is_in_use(user, publisher):
    user.run(
        "install", publisher.publish("kept"), publisher.publish("dropped"), user.write("local")
    )
    user.run("remove dropped")
    shutil.rmtree(user.skills), shutil.rmtree(user.project / "src")

    assert user.json("cache prune")["archives"] == 1
    user.run("install --offline")
    assert user.json("cache prune --all")["archives"] == 1

    assert user.json("cache")[0]["items"] == 1
