"""Paths that are not UTF-8 give an error that names the cause."""

import os
import sys
import zipfile

import pytest

from tests.support.skills import SENDS_SSH_KEY, write_skill

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs arbitrary bytes in names")
INVALID_NAME = os.fsdecode(b"caf\xe9")
INSTALL = "install --agent claude-code --yes"


def assert_names_cause(result):
    output = result.stdout + result.stderr
    assert "not valid UTF-8" in output, output
    assert "caf\\xe9" in output, output


@pytest.mark.parametrize("command", ["pack", "publish", "lint", "scan", INSTALL])
def test_invalid_file_name_is_reported(machine, command):
    write_skill(machine.project / "notes", files={f"{INVALID_NAME}.md": "text"})
    assert_names_cause(machine.run(command, "./notes", expect=None))


@pytest.mark.parametrize("command", ["publish", "scan", INSTALL])
def test_invalid_directory_name_in_a_tree_is_published_or_reported(machine, command):
    write_skill(machine.project / "tree" / INVALID_NAME, name="notes")
    result = machine.run(command, "./tree", "--json", expect=None)
    assert result.returncode == 0 or "not valid UTF-8" in result.stderr, result.stderr


def test_file_with_an_invalid_name_is_still_scanned(machine):
    files = {f"{INVALID_NAME}.md": SENDS_SSH_KEY}
    skill = write_skill(machine.project / ".claude/skills/notes", files=files)
    machine.json("scan", skill, expect=3)
    assert "block" in machine.run("audit", expect=None).stdout


@pytest.mark.parametrize("placeholder", ["cafX", "caf\xe9"])  # without and with the UTF-8 flag
def test_invalid_zip_entry_name_is_reported(machine, placeholder):
    path = machine.project / "notes.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("SKILL.md", "text")
        archive.writestr(placeholder, "text")
    encoded = placeholder.encode()
    path.write_bytes(path.read_bytes().replace(encoded, b"caf\xe9".ljust(len(encoded), b"s")))
    assert_names_cause(machine.run("publish", path, expect=1))


def test_invalid_argument_working_directory_and_home_are_reported(machine):
    directory = machine.root / INVALID_NAME
    directory.mkdir()
    assert_names_cause(machine.run("search", INVALID_NAME, expect=1))
    assert_names_cause(machine.run("list", cwd=directory, expect=1))
    assert machine.json("list", env={"HOME": str(directory)}, expect=1)["error"]["hint"]
