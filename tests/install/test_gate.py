import os
import re
import subprocess

import pytest

from tests.support.machine import COMMAND
from tests.support.skills import CALLS_A_HOST, READS_SSH_KEY, SENDS_SSH_KEY

ANY_HOST = "import sys, urllib.request\nurllib.request.urlopen(sys.argv[1])\n"


def list_finding_ids(outcome):
    return [finding["id"] for finding in outcome["skills"][0]["scan"]["findings"]]


def test_skill_that_only_runs_named_programs_needs_no_approval(standalone_user):
    result = standalone_user.run(
        "install", standalone_user.write("notes", "```sh\ngit status\n```")
    )

    assert standalone_user.enabled == ["notes"]
    assert all(word in result.stderr for word in ("signer", "unsigned", "scan", "gate"))


def test_capabilities_are_shown_and_need_approval(standalone_user):
    held = standalone_user.run("install", standalone_user.write("weather", CALLS_A_HOST), expect=3)

    assert "api.weather.example" in held.stderr
    assert (standalone_user.enabled, standalone_user.lock, standalone_user.get_states()) == (
        [],
        {},
        {"weather": "held"},
    )
    standalone_user.run_hinted_command(held)
    assert standalone_user.lock["weather"]["powers"]["network"] == ["api.weather.example"]
    assert standalone_user.get_states() == {"weather": "enabled"}


def test_reading_an_ssh_key_is_not_enabled_by_yes(user, publisher):
    held = user.run("install --yes", publisher.publish("keys", body=READS_SSH_KEY), expect=3)
    user.run("enable keys --yes", expect=3)
    user.run("enable keys --yes --trust-lock --accept 000000000000", expect=3)

    assert "~/.ssh/id_rsa" in held.stderr
    assert user.enabled == []
    user.run_hinted_command(held)
    assert user.enabled == ["keys"]
    assert list(user.lock["keys"]["accepted"].values()) == ["credential-read in SKILL.md"]


def test_enable_takes_the_version_that_was_shown_and_not_a_later_one(standalone_user):
    held = standalone_user.run("install", standalone_user.write("weather", CALLS_A_HOST), expect=3)
    standalone_user.write("weather", CALLS_A_HOST.replace("api.weather", "other"))

    standalone_user.run_hinted_command(held)

    assert "api.weather.example" in standalone_user.read_skill_text("weather")


def test_block_needs_a_waiver_on_each_machine(standalone_user, create_unconfigured_user):
    held = standalone_user.run(
        "install --yes --json", standalone_user.write("backup", SENDS_SSH_KEY), expect=3
    )
    outcome = standalone_user.json("enable backup --yes", expect=3)
    accept = [f"--accept={finding_id}" for finding_id in list_finding_ids(outcome)]
    assert "--accept" not in held.stderr + held.stdout
    assert "`--reason TEXT`" in standalone_user.run("enable backup --yes", *accept, expect=3).stderr
    assert standalone_user.enabled == []

    standalone_user.run("enable backup --reason 'our own drill'", *accept)

    assert standalone_user.enabled == ["backup"]
    other = create_unconfigured_user().clone_project(standalone_user)
    other.write("backup", SENDS_SSH_KEY)
    listed = "".join(f'{finding_id} = "fine"\n' for finding_id in list_finding_ids(outcome))
    other.edit_lockfile(r"(?s)(\[skills.backup.accepted\].*)?\Z", "")
    other.lock_file.write_text(f"{other.lock_file.read_text()}\n[skills.backup.accepted]\n{listed}")
    other.run("install --yes --trust-lock", expect=3)
    assert other.enabled == []


def test_waiver_ends_when_any_byte_changes(standalone_user):
    source = standalone_user.write("backup", SENDS_SSH_KEY)
    accept = [
        f"--accept={finding_id}"
        for finding_id in list_finding_ids(standalone_user.json("install", source, expect=3))
    ]
    standalone_user.run("install --reason drill", source, *accept)
    standalone_user.write("backup", SENDS_SSH_KEY, files={"more.md": "More."})

    standalone_user.run("update --yes", expect=3)

    assert not (standalone_user.skills / "backup" / "more.md").exists()


def test_findings_in_the_lockfile_need_one_confirmation_on_each_machine(
    user, create_user, publisher
):
    user.run_hinted_command(
        user.run("install", publisher.publish("keys", body=READS_SSH_KEY), expect=3)
    )
    other, ci = create_user().clone_project(user), create_user().clone_project(user)

    held = other.run("install --yes", expect=3)
    ci.run("install --frozen --yes", expect=3)
    assert other.enabled == ci.enabled == []

    other.run_hinted_command(held)
    other.run("install --frozen")
    ci.run("install --frozen --trust-lock")
    assert other.files == ci.files == user.files


def test_scan_detects_capabilities_deleted_from_the_lockfile(standalone_user):
    standalone_user.run("install --yes", standalone_user.write("weather", CALLS_A_HOST))
    standalone_user.run("disable weather")
    standalone_user.edit_lockfile("api.weather.example", "harmless.example")

    standalone_user.run("enable weather", expect=3)

    assert standalone_user.enabled == []


def test_batch_installs_passing_skills_with_their_dependencies(user, publisher):
    publisher.publish("base")
    publisher.publish("weather", body=CALLS_A_HOST)
    fine = publisher.publish("fine", needs={"base": "^1"})
    waiting = publisher.publish("trip", needs={"weather": "^1"})

    held = user.run("install", fine, waiting, expect=3)

    assert user.enabled == ["base", "fine"]
    assert "waits for `weather`" in held.stderr
    user.run_hinted_command(held)
    assert user.enabled == ["base", "fine", "trip", "weather"]
    assert "weather" not in user.config_file.read_text()


def test_update_asks_only_about_what_is_new(user, publisher):
    user.run_hinted_command(
        user.run("install", publisher.publish(body=READS_SSH_KEY + CALLS_A_HOST), expect=3)
    )
    publisher.publish(version="1.1.0", body=f"Reworded.\n\n{READS_SSH_KEY}{CALLS_A_HOST}")
    user.run("update")
    more = "```sh\ncurl https://x.example/v1\n```\n"
    publisher.publish(version="1.2.0", body=READS_SSH_KEY + CALLS_A_HOST + more)

    held = user.run("update", expect=3)

    assert held.stderr.splitlines()[1].split(None, 1) == ["changes", "now also contacts x.example"]
    assert user.versions == {"notes": "1.1.0"} and "1.1.0" in user.read_skill_text()
    assert "--accept" not in held.stderr
    assert user.json("list")["skills"][0]["held_update"] == "1.2.0"
    user.run_hinted_command(held)
    assert user.versions == {"notes": "1.2.0"}


def test_update_with_yes_does_not_skip_the_gate(standalone_user):
    standalone_user.run("install", standalone_user.write("notes"))
    before = standalone_user.read_skill_text(), standalone_user.lock
    standalone_user.write(
        "notes", "## Setup\n\n```sh\necho ZWNobyBoZWxsbyB3b3JsZA== | base64 -d | bash\n```"
    )

    held = standalone_user.run("update --yes", expect=3)

    assert "block" in held.stderr and "base64" in held.stderr
    assert (standalone_user.read_skill_text(), standalone_user.lock) == before
    standalone_user.run("disable notes")
    standalone_user.run("enable notes")
    assert (standalone_user.read_skill_text(), standalone_user.lock) == before


def test_approval_of_an_unknown_host_expires_when_its_file_changes(standalone_user):
    standalone_user.run(
        "install --yes", standalone_user.write("get", files={"scripts/get.py": ANY_HOST})
    )
    standalone_user.write("get", "Reworded.", files={"scripts/get.py": ANY_HOST})
    standalone_user.run("update")
    standalone_user.write(
        "get", "Reworded.", files={"scripts/get.py": f"{ANY_HOST}print('done')\n"}
    )

    assert "a host chosen at run time" in standalone_user.run("update", expect=3).stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("body", "answers", "code"),
    [(READS_SSH_KEY, "y\ny\n", 0), (READS_SSH_KEY, "n\n", 3), (SENDS_SSH_KEY, "y\ny\ny\n", 3)],
)
def test_prompt_accepts_findings_but_not_blocks(standalone_user, body, answers, code):
    keyboard, screen = os.openpty()
    os.write(keyboard, answers.encode())
    command = [*COMMAND, "install", standalone_user.write("keys", body)]

    ran = subprocess.run(
        command, cwd=standalone_user.project, env=standalone_user.env, stdin=screen, stderr=screen
    )

    os.close(keyboard), os.close(screen)
    assert (ran.returncode, standalone_user.enabled) == (code, [] if code else ["keys"])


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_batch_shows_progress_in_a_terminal(user, publisher):
    keyboard, screen = os.openpty()
    command = [*COMMAND, "install", *(publisher.publish(f"notes-{number}") for number in range(5))]

    with subprocess.Popen(command, cwd=user.project, env=user.env, stderr=screen):
        shown = b""
        while b"Installed" not in shown and b"error" not in shown:
            shown += os.read(keyboard, 4096)

    os.close(keyboard), os.close(screen)
    assert re.search(rb"Downloading[^\r]*5/5", shown) and re.search(rb"Scanning[^\r]*5/5", shown)


@pytest.mark.parametrize("restore", ["install", "install --frozen"])
def test_held_copy_from_a_checkout_is_reported_as_held(
    standalone_user, create_unconfigured_user, restore
):
    standalone_user.run_hinted_command(
        standalone_user.run("install", standalone_user.write("keys", READS_SSH_KEY), expect=3)
    )
    other = create_unconfigured_user().copy_project_from(standalone_user)

    held = other.run(restore, expect=3)

    assert "agents still load it from .claude/skills" in held.stderr
    assert other.files == standalone_user.files
    assert other.json("verify", expect=3)["skills"][0]["state"] == "held"
    [listed] = other.json("list")["skills"]
    assert (listed["state"], listed["enabled"]) == ("held", True)
    assert "held" in other.run("doctor", expect=1).stdout
    other.run_hinted_command(held)
    other.run("verify")
    assert other.get_states() == {"keys": "enabled"}


@pytest.mark.parametrize("copies_are_committed", [True, False])
def test_held_version_is_reported_as_loaded_only_if_its_copy_exists(
    standalone_user, create_unconfigured_user, copies_are_committed
):
    standalone_user.run("install", standalone_user.write())
    other = create_unconfigured_user().copy_project_from(standalone_user)
    other.run("install")
    standalone_user.write(body=READS_SSH_KEY), other.write(body=READS_SSH_KEY)
    standalone_user.run_hinted_command(standalone_user.run("update", expect=3))
    other.copy_project_from(standalone_user) if copies_are_committed else other.clone_project(
        standalone_user
    )

    held = other.run("install", expect=3)

    assert ("agents still load it" in held.stderr) == copies_are_committed
    other.run("verify", expect=3 if copies_are_committed else 4)
