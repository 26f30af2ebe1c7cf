"""Programs are never taken from the working directory."""

import os
import sys

from hub_client.executables import find_executable


def write_program(path):
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/sh\necho > executed\n")
    path.chmod(0o755)


def test_windows_lookup_skips_the_working_directory(tmp_path, monkeypatch):
    write_program(tmp_path / "git.bat")
    write_program(tmp_path / "bin" / "git.exe")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "platform", "win32")

    search_path = os.pathsep.join([".", "", str(tmp_path / "bin")])
    assert find_executable("git", search_path) == str(tmp_path / "bin" / "git.exe")


def test_install_does_not_run_a_checkouts_git(machine):
    write_program(machine.project / "git")
    env = {"PATH": f".{os.pathsep}{machine.env['PATH']}"}

    result = machine.run(f"install {machine.root.as_uri()}/x.git --agent codex", env=env, expect=1)

    assert "git could not fetch" in result.stderr
    assert not (machine.project / "executed").exists()
