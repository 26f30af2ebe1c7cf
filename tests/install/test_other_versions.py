"""A lockfile outlives the version of the tool that wrote it."""

import shutil

import pytest

from hub_client.project.lockfile import LockEntry, render_lock
from hub_core.skill.loader import SkillLoader
from hub_core.starter import list_starter_directories
from tests.support.skills import CALLS_A_HOST, READS_SSH_KEY, create_skill

SHIPPED = (
    SkillLoader.from_path(list_starter_directories()["pr-review"]).pack().skill.document.version
)


def lock_starter(machine, name, version, version_range=""):
    """Lock the skill as another version of skillward, with other files, would have."""
    skill = create_skill(name, "An earlier text.")
    entry = LockEntry(
        source="builtin",
        skill=f"starter/{name}",
        version=version,
        digest=skill.digest,
        agents=("claude-code",),
        files=tuple(skill.manifest.lines),
    )
    machine.lock_file.write_bytes(render_lock({name: entry}))
    machine.config_file.write_text(f'[skills]\n{name} = "starter/{name}{version_range}"\n')


@pytest.mark.parametrize("version_range", ["", "@0.9.0"])
def test_older_starter_skill_fails_with_an_update_hint(standalone_user, version_range):
    lock_starter(standalone_user, "pr-review", "0.9.0", version_range)

    stopped = standalone_user.run("install --frozen", expect=1)
    standalone_user.run_hinted_command(stopped)

    assert f"0.9.0, and this version of skillward ships {SHIPPED}" in stopped.stderr
    assert (standalone_user.enabled, standalone_user.versions) == (
        ["pr-review"],
        {"pr-review": SHIPPED},
    )


def test_starter_skill_that_no_longer_ships_can_be_dropped(standalone_user):
    lock_starter(standalone_user, "retired", "1.0.0")

    standalone_user.run_hinted_command(standalone_user.run("install", expect=1))

    assert standalone_user.lock == {}


def test_other_files_under_the_shipped_version_are_tampering(standalone_user):
    lock_starter(standalone_user, "pr-review", SHIPPED)

    standalone_user.run("install --yes", expect=4)

    assert standalone_user.enabled == []


def test_new_rules_ask_once_and_keep_what_the_old_rules_approved(standalone_user):
    standalone_user.run_hinted_command(
        standalone_user.run(
            "install", standalone_user.write(body=CALLS_A_HOST + READS_SSH_KEY), expect=3
        )
    )
    [finding] = standalone_user.lock["notes"]["accepted"]
    standalone_user.edit_lockfile(finding, "0123456789ab")
    standalone_user.edit_lockfile("api.weather.example", "weather.example")

    held = standalone_user.run("install", expect=3)
    assert "the scanner's rules have changed" in held.stderr and standalone_user.enabled == [
        "notes"
    ]
    standalone_user.run_hinted_command(held)
    shutil.rmtree(standalone_user.skills)
    standalone_user.run("install --frozen")

    entry = standalone_user.lock["notes"]
    assert set(entry["accepted"]) == {finding, "0123456789ab"}
    assert entry["powers"]["network"] == ["api.weather.example", "weather.example"]


def test_capability_that_the_rules_no_longer_see_changes_nothing(standalone_user):
    standalone_user.run("install --yes", standalone_user.write(body=CALLS_A_HOST))
    standalone_user.edit_lockfile(
        '"api.weather.example",', '"api.weather.example", "gone.example",'
    )
    before = standalone_user.files

    standalone_user.run("install --frozen")
    standalone_user.run("update")

    assert standalone_user.files == before
