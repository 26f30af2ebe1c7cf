"""Commands keep concurrent edits, symlinks, modes and the files of other branches."""

import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.machine import COMMAND
from tests.support.skills import CALLS_A_HOST, take_snapshot, write_skill

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs symlinks, modes and a terminal")
PROJECT_FILES = ["skillward.toml", "skillward.lock"]


def run_git(user, *commands):
    for command in commands:
        identity = ["-c", "user.name=Ann", "-c", "user.email=ann@example.com"]
        arguments = ["git", *identity, *command.split()]
        subprocess.run(arguments, cwd=user.project, env=user.env, check=True, capture_output=True)


def read_until(descriptor, marker):
    output = b""
    while marker not in output:
        assert select.select([descriptor], [], [], 120)[0], output
        output += os.read(descriptor, 4096)
    return output


def edit_during_prompt(user, arguments, path):
    """Append to `path` while the command waits, approve, and assert that nothing is changed."""
    controller, terminal = os.openpty()
    options = {"cwd": user.project, "env": user.env, "stdin": terminal, "stderr": terminal}
    process = subprocess.Popen([*COMMAND, *arguments], **options)
    try:
        read_until(controller, b"[y/")
        with path.open("a") as file:
            file.write("# merged\n")
        expected = {k: v for k, v in user.files.items() if not k.startswith("adopted-skills")}
        os.write(controller, b"y\n")
        read_until(controller, b"while this command ran")
        assert process.wait(120) == 1
    finally:
        process.kill()
        os.close(controller), os.close(terminal)
    assert user.files == expected


@pytest.mark.parametrize("filename", PROJECT_FILES)
def test_edit_during_a_prompt_is_kept(standalone_user, filename):
    standalone_user.run("install", standalone_user.write())
    source = standalone_user.write("weather", CALLS_A_HOST)

    edit_during_prompt(standalone_user, ["install", source], standalone_user.project / filename)

    standalone_user.run("install --yes", source)


def test_skill_edited_during_its_adoption_is_kept(standalone_user):
    directory = write_skill(standalone_user.skills / "notes", CALLS_A_HOST)

    edit_during_prompt(standalone_user, ["adopt"], directory / "SKILL.md")

    standalone_user.run("adopt --yes")
    assert "# merged" in standalone_user.read_skill_text()


def test_adoption_updates_other_lockfiles_and_keeps_backups_private(standalone_user):
    write_skill(standalone_user.skills / "notes")
    write_skill(standalone_user.skills / "weather", CALLS_A_HOST)
    paths = [
        standalone_user.project / "skills-lock.json",
        standalone_user.project / ".claude/.clawhub/lock.json",
    ]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"version": 1, "skills": {"notes": {}, "weather": {}}}))

    standalone_user.run("adopt", expect=3)

    for path in paths:
        assert json.loads(path.read_text()) == {"version": 1, "skills": {"weather": {}}}
    for name in ("backups", "scopes"):
        assert (standalone_user.tool_home / name).stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("filename", PROJECT_FILES)
@pytest.mark.parametrize("mode", [0o600, 0o666])
@pytest.mark.parametrize("user_scope", [False, True])
def test_symlink_and_mode_are_kept(standalone_user, filename, mode, user_scope):
    command = "install -g" if user_scope else "install"
    standalone_user.run(command, standalone_user.write())
    link = (standalone_user.tool_home if user_scope else standalone_user.project) / filename
    target = link.rename(standalone_user.project / "linked.txt")
    target.chmod(mode)
    link.symlink_to(target)

    standalone_user.run(command, standalone_user.write("other"))

    assert link.is_symlink() and "other" in target.read_text()
    assert target.stat().st_mode & 0o777 == mode


@pytest.mark.parametrize("target", ["../outside", ".git/inside"])
@pytest.mark.parametrize(
    ("filename", "command"),
    [
        ("skillward.toml", "install ./src/notes"),
        ("skillward.lock", "install ./src/notes"),
        ("notes.zip", "pack ./src/notes"),
        ("report.html", "audit --html report.html"),
    ],
)
def test_symlink_cannot_redirect_a_write_out_of_the_project(
    standalone_user, filename, command, target
):
    standalone_user.write()
    (standalone_user.project / filename).symlink_to(target)

    assert "is a symlink" in standalone_user.run(command, expect=1).stderr

    assert (
        not (standalone_user.project / target).exists()
        and (standalone_user.project / filename).is_symlink()
    )
    assert standalone_user.enabled == []


@pytest.mark.parametrize("trial_command", ["adopt own", "install ./src/notes --agent codex"])
def test_branch_switch_keeps_tracked_skills(standalone_user, trial_command):
    standalone_user.run("install", standalone_user.write())
    write_skill(standalone_user.skills / "own")
    codex_copy = shutil.copytree(
        standalone_user.skills / "notes", standalone_user.project / ".agents/skills/notes"
    )
    run_git(standalone_user, "init -b main", "add -A", "commit -m main", "checkout -b trial")
    expected = standalone_user.files
    shutil.rmtree(codex_copy)
    standalone_user.run(trial_command)
    run_git(standalone_user, "add -A", "commit -m trial", "checkout main")

    standalone_user.run("verify")
    assert "tracked by git" in standalone_user.run("install").stderr

    assert {path: standalone_user.files.get(path) for path in expected if ".git/" not in path} == {
        path: data for path, data in expected.items() if ".git/" not in path
    }


def test_tracked_skill_is_still_relocked_and_removed_on_request(standalone_user):
    standalone_user.run("install", standalone_user.write(), standalone_user.write("other"))
    run_git(standalone_user, "init", "add -A", "commit -m main")
    standalone_user.lock_file.unlink()
    standalone_user.run("install")
    standalone_user.config_file.write_text(
        standalone_user.config_file.read_text().replace("other =", "# other =")
    )

    standalone_user.run("install")

    assert standalone_user.enabled == ["notes"]


@pytest.mark.parametrize("relocation", ["none", "rename", "copy and delete", "rename twice"])
def test_dropped_skill_is_reported_and_removed_after_a_move(standalone_user, relocation):
    standalone_user.run("install", standalone_user.write())
    saved = {name: (standalone_user.project / name).read_bytes() for name in PROJECT_FILES}
    standalone_user.run("install", standalone_user.write("dropped"))
    project = standalone_user.root / "moved" if relocation != "none" else standalone_user.project
    if relocation == "copy and delete":
        shutil.copytree(standalone_user.project, project)
        shutil.rmtree(standalone_user.project)
    else:
        standalone_user.project.rename(project)
    if relocation == "rename twice":
        standalone_user.run("install", cwd=project)
        project = project.rename(standalone_user.project)
    for name, data in saved.items():
        (project / name).write_bytes(data)

    assert "skills/dropped" in standalone_user.run("verify", cwd=project, expect=4).stdout
    standalone_user.run("install", cwd=project)

    assert os.listdir(project / ".claude/skills") == ["notes"]
    standalone_user.run("verify", cwd=project)


def test_skill_moved_by_hand_to_another_project_is_unmanaged(standalone_user):
    standalone_user.run("install", standalone_user.write())
    project = standalone_user.root / "other"
    (project / ".claude/skills").mkdir(parents=True)
    (project / "skillward.toml").write_text("format = 1\n")
    copy = (standalone_user.skills / "notes").rename(project / ".claude/skills/notes")

    standalone_user.run("install", cwd=project)

    assert (copy / "SKILL.md").exists()


@pytest.mark.parametrize("read_only", [".", "notes", "notes/references"])
def test_failed_update_across_file_systems_keeps_the_skill(standalone_user, read_only):
    if (
        not os.path.isdir("/dev/shm")
        or os.stat("/dev/shm").st_dev == standalone_user.root.stat().st_dev
    ):
        pytest.skip("there is no second file system")
    capabilities = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search,-fowner"]
    command = [*(capabilities if os.geteuid() == 0 else []), *COMMAND, "update"]
    with tempfile.TemporaryDirectory(dir="/dev/shm") as home:
        standalone_user.env["SKILLWARD_HOME"] = str(Path(home, "skillward"))
        standalone_user.run(
            "install", standalone_user.write(files={"references/a.md": "A.", "b.md": "B."})
        )
        standalone_user.write(body="Newer.")
        expected = take_snapshot(standalone_user.project)
        (standalone_user.skills / read_only).chmod(0o555)

        result = subprocess.run(
            command, cwd=standalone_user.project, env=standalone_user.env, capture_output=True
        )

        assert result.returncode == 1 and b".claude/skills/notes" in result.stderr
        assert take_snapshot(standalone_user.project) == expected
        (standalone_user.skills / read_only).chmod(0o755)
        assert "cut short" not in standalone_user.run("update").stderr
        assert "Newer." in standalone_user.read_skill_text()
