"""Findings that a user accepted with an earlier release stay accepted."""

import shutil
import zipfile
from pathlib import Path

import pytest

from tests.formats.test_formats import relocate_state

FIXTURES = sorted(Path(__file__).with_name("accepted_findings").glob("*.zip"))
CODE_AND_PROSE_RULES = {"credential-read", "remote-script", "remote-instructions", "override-order"}


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def upgraded_user(request, machine, tmp_path, monkeypatch):
    """A machine with the project and the client state of the release, and no enabled skill."""
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(stored := tmp_path / "stored")
    shutil.copytree(stored / "home", machine.tool_home, dirs_exist_ok=True)
    shutil.copytree(stored / "project", machine.project, dirs_exist_ok=True)
    shutil.rmtree(machine.project / ".agents")
    relocate_state(machine, monkeypatch)
    return machine


def test_restore_needs_no_approval(upgraded_user):
    project = upgraded_user.project
    lock = (project / "skillward.lock").read_bytes()
    (report,) = upgraded_user.json("scan profiles")["skills"]

    upgraded_user.run("install --frozen")

    assert {finding["rule"] for finding in report["findings"]} == CODE_AND_PROSE_RULES
    assert (project / ".agents/skills/profiles/list.py").is_file()
    assert (project / "skillward.lock").read_bytes() == lock


def test_restore_without_the_confirmations_needs_approval(upgraded_user):
    (upgraded_user.tool_home / "confirmed.json").unlink()

    result = upgraded_user.run("install --frozen --yes", expect=3)

    assert "--trust-lock" in result.stderr
    assert not (upgraded_user.project / ".agents/skills/profiles").exists()
    upgraded_user.run("install --frozen --yes --trust-lock")
