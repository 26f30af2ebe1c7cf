"""Projects that move between systems through real git, with Git for Windows' default settings."""

import json
import shutil
import subprocess

import pytest

from hub_client.project.checkout import restore_locked_form
from hub_core.skill.loader import SkillLoader
from hub_core.starter import list_starter_directories, load_starter_skill
from tests.support.guard_hooks import ClaudeHooks
from tests.support.plugins import build_plugin_files, write_tree
from tests.support.skills import take_snapshot, write_skill

SCRIPT = "#!/bin/sh\necho ready\n"
FILES = {"scripts/go.sh": SCRIPT, "logo.bin": b"\0\r\n\n"}
WINDOWS = {"core.autocrlf": "true", "core.fileMode": "false"}
SETTINGS = {"windows": WINDOWS, "linux": {}}


def run_git(user, *arguments, cwd=None):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@git.example"]
    command = ["git", *identity, *map(str, arguments)]
    subprocess.run(command, cwd=cwd or user.project, env=user.env, check=True, capture_output=True)


def commit_files(user, *paths, cwd=None):
    run_git(user, "add", *(paths or ["."]), cwd=cwd)
    run_git(user, "commit", "--message=Change", cwd=cwd)


def strip_modes(directory):
    for path in directory.rglob("*"):
        if path.is_file() and ".git" not in path.parts:
            path.chmod(0o644)


def init_project(user, system):
    run_git(user, "init")
    for setting in SETTINGS[system].items():
        run_git(user, "config", *setting)
    return user


def clone_project(user, origin, system):
    shutil.rmtree(user.project)
    options = ["--config=core.autocrlf=true"] if system == "windows" else []
    run_git(user, "clone", *options, origin.project, user.project, cwd=user.root)
    if system == "windows":
        run_git(user, "config", "core.fileMode", "false")
        strip_modes(user.project)
    return user


def convert_to_crlf(path):
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))


def list_difference_kinds(user, expect):
    results = user.json("verify", expect=expect)["skills"]
    return {item["file"]: item["kind"] for result in results for item in result["differences"]}


@pytest.mark.parametrize(("first", "second"), [("windows", "linux"), ("linux", "windows")])
def test_every_source_restores_on_the_other_system(create_user, publisher, tmp_path, first, second):
    origin = init_project(create_user(), "linux")
    origin.write("local", files=FILES)
    write_tree(origin.project / "src/office", build_plugin_files())
    commit_files(origin)
    repository = write_skill(tmp_path / "remote", files=FILES)
    run_git(origin, "init", cwd=repository)
    commit_files(origin, cwd=repository)
    published = publisher.publish(files=FILES | {"data.csv": "a,b\r\n1,2\r\n"})
    author = clone_project(create_user(), origin, first)
    author.run(f"install {published} starter/weekly-report ./src/local --yes")
    author.run(f"install git+{repository.as_uri()} --yes")
    author.run("add ./src/office --plugin office --yes")
    expected = take_snapshot(author.skills)
    commit_files(author)

    teammate = clone_project(create_user(), author, second)
    lock = teammate.lock_file.read_bytes()

    assert (b"\r\n" in lock) == (second == "windows")
    assert set(list_difference_kinds(teammate, expect=0).values()) == {"checkout"}
    teammate.run("install --frozen")
    assert take_snapshot(teammate.skills) == expected
    assert list_difference_kinds(teammate, expect=0) == {}
    assert set(teammate.get_states().values()) == {"enabled"}

    newcomer = clone_project(create_user(), author, second)
    shutil.rmtree(newcomer.skills)
    newcomer.run("install --frozen")
    assert take_snapshot(newcomer.skills) == expected
    script = newcomer.skills / "local/scripts/go.sh"
    assert subprocess.check_output([script]) == b"ready\n"
    newcomer.run("update")
    assert newcomer.lock_file.read_bytes() == lock


def test_uncommitted_source_is_locked_as_git_will_commit_it(standalone_user):
    user = init_project(standalone_user, "windows")
    (user.project / ".gitattributes").write_text("*.bat eol=crlf\n*.csv -text\n")
    files = {"mixed.txt": "a\r\nb\n", "go.bat": "rem a\r\n", "data.csv": "a\r\n"}

    user.run(f"install {user.write(files=files)} --yes")

    installed = take_snapshot(user.skills / "notes")
    assert [installed[path] for path in files] == [b"a\nb\n", b"rem a\r\n", b"a\r\n"]


def test_archive_is_the_same_in_every_checkout(create_unconfigured_user):
    author = init_project(create_unconfigured_user(), "linux")
    source = author.write(files=FILES)
    commit_files(author)
    teammate = clone_project(create_unconfigured_user(), author, "windows")

    for user in (author, teammate):
        user.run(f"pack {source} --output notes.zip")

    assert teammate.files["notes.zip"] == author.files["notes.zip"]


def test_crlf_that_git_does_not_convert_is_installed_unchanged(standalone_user):
    user = init_project(standalone_user, "linux")
    user.run("install", user.write(files={"a.txt": "a\r\n"}))
    assert (user.skills / "notes/a.txt").read_bytes() == b"a\r\n"


def test_lock_of_crlf_files_without_modes_restores_from_other_spellings(create_unconfigured_user):
    """Version 0.1.0 on Windows locked the bytes on disk, and the path as the user spelled it."""
    author, teammate = create_unconfigured_user(), create_unconfigured_user()
    author.write(files={"Scripts/go.sh": SCRIPT, "cafe\u0301.txt": "a\n"})
    strip_modes(author.project)
    convert_to_crlf(author.project / "src/notes/Scripts/go.sh")
    author.run("install ./src/notes --yes")
    teammate.clone_project(author).write(files={"scripts/go.sh": SCRIPT, "caf\xe9.txt": "a\n"})
    for path in (teammate.lock_file, teammate.config_file):
        path.write_text(path.read_text().replace('"./src/notes"', r"'.\Src\Notes'"))

    teammate.run("install --frozen")

    assert take_snapshot(teammate.skills) == take_snapshot(author.skills)


def test_edit_in_a_converted_checkout_is_detected(create_unconfigured_user):
    author = init_project(create_unconfigured_user(), "linux")
    author.run(f"install {author.write(files=FILES)} --yes")
    commit_files(author)
    teammate = clone_project(create_unconfigured_user(), author, "windows")
    for root in (teammate.skills, teammate.project / "src"):
        (root / "notes/scripts/go.sh").write_bytes(b"#!/bin/sh\r\necho other\r\n")
        (root / "notes/logo.bin").write_bytes(b"\0\n\n")

    expected = {"SKILL.md": "checkout", "logo.bin": "changed", "scripts/go.sh": "changed"}
    assert list_difference_kinds(teammate, expect=4) == expected
    assert "does not match the lockfile" in teammate.run("install --frozen", expect=4).stderr


@pytest.mark.parametrize("script", ["echo a \\\n  b\n", "cat <<END >&2\na\nEND\n"])
def test_conversion_that_changes_a_shell_script_is_drift(create_unconfigured_user, script):
    author = init_project(create_unconfigured_user(), "linux")
    author.run(f"install {author.write(files={'go.sh': script})} --yes")
    commit_files(author)
    teammate = clone_project(create_unconfigured_user(), author, "windows")

    assert list_difference_kinds(teammate, expect=4)["go.sh"] == "line-endings"
    teammate.run("install --frozen")
    assert (teammate.skills / "notes/go.sh").read_bytes() == script.encode()


def test_committed_crlf_and_an_added_executable_bit_are_drift(standalone_user):
    user = init_project(standalone_user, "linux")
    user.run(f"install {user.write(files={'a.txt': 'a'})}")
    convert_to_crlf(user.skills / "notes/SKILL.md")
    (user.skills / "notes/a.txt").chmod(0o755)
    commit_files(user)
    run_git(user, "config", "core.autocrlf", "true")

    assert list_difference_kinds(user, expect=4) == {"SKILL.md": "line-endings", "a.txt": "mode"}


def test_release_with_mixed_line_endings_replaces_its_converted_copy(create_user, publisher):
    author = init_project(create_user(), "windows")
    author.run("install", publisher.publish(files={"a.txt": "a\r\nb\n"}))
    commit_files(author)
    teammate = clone_project(create_user(), author, "linux")

    teammate.run("install --frozen")

    assert (teammate.skills / "notes/a.txt").read_bytes() == b"a\r\nb\n"


def test_guard_and_audit_recognize_a_converted_copy(standalone_user):
    user = init_project(standalone_user, "windows")
    hook = {"PreToolUse": [{"hooks": [{"type": "command", "command": "python run.py"}]}]}
    source = user.write(hooks=json.dumps(hook), files={"run.py": "print(1)\n"})
    [report] = user.json("scan", source, expect=None)["skills"]
    user.run(f"install {source} --yes", *(f"--accept={f['id']}" for f in report["findings"]))
    user.run("guard install --agent claude-code")
    commit_files(user)
    shutil.rmtree(user.skills)
    run_git(user, "checkout", ".")
    [converted] = user.json("scan", user.skills / "notes", expect=None)["skills"]

    assert {f["id"] for f in converted["findings"]} != {f["id"] for f in report["findings"]}
    assert ClaudeHooks(user).use_skill("notes").decision == "allow"
    [skill] = user.json("audit", expect=None)["skills"]
    assert (skill["digest"], skill["drift"]) == (user.lock["notes"]["digest"], [])
    with (user.skills / "notes/run.py").open("ab") as file:
        file.write(b"print(2)\r\n")
    assert ClaudeHooks(user, "second").use_skill("notes").decision == "deny"


@pytest.mark.parametrize(("name", "directory"), list_starter_directories().items())
def test_starter_skill_has_one_digest_on_every_system(name, directory, tmp_path):
    copy = shutil.copytree(directory, tmp_path / name)
    strip_modes(copy)
    for path in take_snapshot(copy):
        convert_to_crlf(copy / path)
    on_linux, on_windows = (SkillLoader.from_path(path).pack().skill for path in (directory, copy))

    assert load_starter_skill(copy).digest == on_linux.digest
    assert restore_locked_form(on_linux, on_windows.manifest).digest == on_windows.digest
