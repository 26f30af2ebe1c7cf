"""Git-ignored files and credential files are excluded from an upload."""

import hashlib
import subprocess

import pytest

from tests.support.skills import SENDS_SSH_KEY, write_skill


@pytest.fixture
def run_git(machine):
    def run_command(*arguments):
        subprocess.run(["git", *arguments], cwd=machine.project, env=machine.env, check=True)

    run_command("init", "--quiet")
    return run_command


def list_packed_paths(machine, path):
    return {file["path"] for file in machine.json("pack --list", path)["files"]}


def test_every_git_ignore_source_applies_except_to_tracked_files(machine, run_git):
    (machine.project / ".gitignore").write_text(
        "*.local.json\nbuild/\ndist/\n/skills/notes/a.txt\n"
    )
    (machine.project / ".git/info/exclude").write_text("b.txt\n")
    (machine.home / "excludes").write_text("c.txt\n")
    run_git("config", "--global", "core.excludesFile", "~/excludes")
    ignored = ["a.txt", "b.txt", "c.txt", "d.txt", "sub/e.txt", "sub/x.local.json", "build/junk"]
    included = ["keep.local.json", "build/tracked", "dist/app.js", "e.txt"]
    rules = {
        ".gitignore": "d.txt\n!keep.local.json\n!sub/\n",
        "sub/.gitignore": "e.txt\n",
        ".skillwardignore": "tests/\n!dist/\n!sub/\n",
    }
    files = dict.fromkeys(ignored + included, "text") | rules
    skill = write_skill(machine.project / "skills/notes", files=files)
    run_git("add", "--force", "skills/notes/build/tracked")

    assert list_packed_paths(machine, skill) == {"SKILL.md", *included, *rules}


def test_ignored_skill_is_published_only_when_named(machine, run_git):
    (machine.project / ".gitignore").write_text("drafts/\n*.log\n")
    write_skill(machine.project / "notes")
    draft = write_skill(machine.project / "drafts/plan", files={"a.txt": "a", "run.log": "b"})

    assert [result["skill"] for result in machine.json("publish .")["skills"]] == ["local/notes"]
    assert list_packed_paths(machine, draft) == {"SKILL.md", "a.txt"}


def test_credential_files_are_excluded_from_pack_but_not_from_install(machine):
    secret = "DB_PASSWORD=example-Spring27\n"
    names = [".netrc", "_netrc", ".envrc", "prod.env", "conf/.env-prod", ".npmrc", ".aws/config"]
    files = dict.fromkeys(names, secret) | {"windows.env": secret.encode("utf-16")}
    included = {"defaults.env": "COLOR=red\nAPI_KEY=\n", "prod.env.example": secret}
    skill = write_skill(machine.project / "notes", files=files | included)

    assert list_packed_paths(machine, skill) == {"SKILL.md", *included}
    machine.run("install ./notes --agent claude-code --yes")
    assert (machine.project / ".claude/skills/notes/prod.env").exists()


def test_scan_reads_git_ignored_files(machine, run_git):
    (machine.project / ".gitignore").write_text("setup.md\n")
    skill = write_skill(machine.project / "notes", files={"setup.md": SENDS_SSH_KEY})

    assert "setup.md" in machine.run("scan", skill, expect=3).stdout


def test_token_in_a_utf16_file_stops_pack(machine):
    token = "ghp_" + hashlib.sha256(b"inert").hexdigest()[:36]
    skill = write_skill(machine.project / "notes", files={"run.ps1": token.encode("utf-16")})

    assert "run.ps1:1" in machine.run("pack", skill, expect=1).stderr
