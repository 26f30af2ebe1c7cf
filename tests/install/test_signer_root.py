import shutil

import pytest

from tests.support.model_signer import Identity
from tests.support.skills import CALLS_A_HOST


@pytest.fixture
def user(standalone_user):
    return standalone_user


@pytest.fixture
def root(tmp_path):
    return Identity(tmp_path, "Acme Root", is_ca=True)


@pytest.fixture
def signer(root):
    return root.issue_certificate("Acme Signer")


def write_signed_skill(user, signer, body="Take notes."):
    source = user.write("notes", body)
    signer.sign_directory(user.project / source)
    return source


@pytest.fixture
def pinned_source(user, root, signer):
    source = write_signed_skill(user, signer)
    user.run("install", source, "--signer-root", root.certificate_path)
    return source


@pytest.mark.parametrize("command", ["install", "add"])
def test_verified_signer_is_shown_and_listed(user, root, signer, command):
    source = write_signed_skill(user, signer)

    result = user.run(command, source, "--signer-root", root.certificate_path)

    assert "signed by CN=Acme Signer, under the root CN=Acme Root" in result.stderr
    assert "unsigned" not in result.stderr
    [listed] = user.json("list")["skills"]
    assert (listed["level"], listed["oms_signer"]) == ("oms-signed", "CN=Acme Signer")


def test_signature_without_a_root_is_reported_and_can_be_pinned_later(user, root, signer):
    result = user.run("install", write_signed_skill(user, signer))

    assert "signature is present and was not verified" in result.stderr
    assert "signature" not in user.lock["notes"]
    assert "Pinned" in user.run("install notes --signer-root", root.certificate_path).stderr
    assert user.lock["notes"]["signature"]["subject"] == "CN=Acme Signer"


def test_mismatch_exits_4_and_installs_nothing(user, root, signer):
    source = write_signed_skill(user, signer)
    (user.project / source / "extra.md").write_text("More.")

    result = user.run("install --yes", source, "--signer-root", root.certificate_path, expect=4)

    assert "not signed: extra.md" in result.stderr
    assert (user.get_states(), user.enabled) == ({}, [])


def test_later_version_needs_a_signature_under_the_pinned_root(user, root, pinned_source):
    before = user.lock, user.read_skill_text()
    new_root = Identity(root.directory, "Acme Root", is_ca=True)

    user.write("notes", "Unsigned.")
    assert "no `skill.oms.sig`" in user.run("update --yes", expect=4).stderr
    user.run("install --yes", pinned_source, expect=4)
    write_signed_skill(user, new_root.issue_certificate("Acme Signer"), "Another root.")
    user.run("update --yes", expect=4)
    assert (user.lock, user.read_skill_text()) == before

    write_signed_skill(user, root.issue_certificate("Renewed"), "Second version.")
    assert "was signed by CN=Acme Signer" in user.run("update").stderr
    assert user.lock["notes"]["signature"]["subject"] == "CN=Renewed"


def test_root_of_a_held_version_is_pinned_by_enable(user, root, pinned_source):
    old_roots = user.lock["notes"]["signature"]["roots"]
    new_root = Identity(root.directory, "New Root", is_ca=True)
    write_signed_skill(user, new_root.issue_certificate("Acme Signer"), CALLS_A_HOST)

    held = user.run("install", pinned_source, "--signer-root", new_root.certificate_path, expect=3)
    user.run_hinted_command(held)

    assert user.lock["notes"]["signature"]["roots"] != old_roots
    user.run("rollback", expect=4)


def test_restore_verifies_the_lockfile_claim(user, create_unconfigured_user, pinned_source):
    teammate = create_unconfigured_user().clone_project(user)
    shutil.copytree(user.project / "src", teammate.project / "src")
    teammate.edit_lockfile("CN=Acme Signer", "CN=Someone Else")
    [listed] = teammate.json("list")["skills"]
    assert (listed["level"], listed["oms_signer"]) == ("unverified", None)
    assert "CN=Acme Signer" in teammate.run("install --frozen", expect=1).stderr
    teammate.clone_project(user).edit_lockfile('"MII', '"AAA')
    teammate.run("install", expect=4)

    teammate.clone_project(user).run("install --frozen")

    assert teammate.json("list")["skills"][0]["level"] == "oms-signed"


def test_lockfile_cannot_remove_a_root_that_this_machine_pinned(user, root, pinned_source):
    lock = user.lock
    user.edit_lockfile(r"(?s)\[skills.notes.signature\].*", "")

    assert "removes the signer root" in user.run("install", expect=4).stderr
    user.run("update", expect=4)

    user.run("install notes --signer-root", root.certificate_path)
    user.lock_file.unlink()
    user.run("install")
    assert user.lock == lock


def test_invalid_option_values_are_usage_errors(user, root, signer):
    source = write_signed_skill(user, signer)

    result = user.run("install", source, "--signer-root", root.key_path, expect=2)

    assert "is not a PEM certificate" in result.stderr
    user.run("install --signer-root", root.certificate_path, expect=2)
