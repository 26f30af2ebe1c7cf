"""`install` quarantines a copy that is already in an agent's directory and that it refuses."""

import shutil

import pytest

from tests.support.skills import CALLS_A_HOST, SENDS_SSH_KEY, take_snapshot


def install_with_waiver(user, source):
    [skill] = user.json("install", source, expect=3)["skills"]
    accepted = ",".join(finding["id"] for finding in skill["scan"]["findings"])
    user.run("install --yes --reason test --accept", accepted, source)
    return accepted


@pytest.mark.parametrize("command", ["install", "install --frozen --trust-lock", "update"])
def test_blocked_copy_is_quarantined_and_restorable(
    standalone_user, create_unconfigured_user, command
):
    install_with_waiver(standalone_user, standalone_user.write(body=SENDS_SSH_KEY))
    other = create_unconfigured_user().copy_project_from(standalone_user)

    [skill] = other.json(command, expect=3)["skills"]

    assert other.enabled == [] and skill["still_loaded"] == []
    other.run("audit --restore", skill["quarantine_id"])
    assert other.files == standalone_user.files


def test_quarantined_skill_can_be_waived_without_its_source(
    standalone_user, create_unconfigured_user
):
    accepted = install_with_waiver(standalone_user, standalone_user.write(body=SENDS_SSH_KEY))
    other = create_unconfigured_user().copy_project_from(standalone_user)
    shutil.rmtree(other.project / "src")
    assert "skillward audit --restore notes-" in other.run("install", expect=3).stderr

    other.run("enable notes --reason test --accept", accepted)

    other.run("install")
    assert take_snapshot(other.skills) == take_snapshot(standalone_user.skills)


@pytest.mark.parametrize("has_source", [True, False])
@pytest.mark.parametrize(("text", "expected"), [(SENDS_SSH_KEY, []), ("An edit.", ["notes"])])
def test_copy_that_differs_from_the_lockfile_is_scanned(
    standalone_user, create_unconfigured_user, text, expected, has_source
):
    standalone_user.run("install", standalone_user.write())
    (standalone_user.skills / "notes/SKILL.md").write_text(
        f"{standalone_user.read_skill_text()}\n{text}"
    )
    other = create_unconfigured_user().copy_project_from(standalone_user)
    if not has_source:
        shutil.rmtree(other.project / "src")

    other.run("install", expect=1)

    assert other.enabled == expected


def test_copy_with_capabilities_that_nobody_approved_is_quarantined(
    standalone_user, create_unconfigured_user
):
    standalone_user.run("install --yes", standalone_user.write(body=CALLS_A_HOST))
    standalone_user.edit_lockfile("api.weather.example", "other.example")
    other = create_unconfigured_user().copy_project_from(standalone_user)

    result = other.run("install", expect=3)

    assert other.enabled == []
    other.run_hinted_command(result)
    assert other.enabled == ["notes"]


def test_copy_that_policy_refuses_is_quarantined(standalone_user):
    standalone_user.run("install --yes", standalone_user.write(body=CALLS_A_HOST))
    (standalone_user.project / "skillward-policy.yaml").write_text(
        "deny: {hosts: [api.weather.example]}\n"
    )

    assert "deny.hosts" in standalone_user.run("install", expect=3).stderr

    assert standalone_user.enabled == []
