"""Data stored in each released format still opens."""

import hashlib
import json
import sqlite3
import tomllib
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from hub_client.project.scope import InstallScope
from tests.support.server import Server, list_installed_skills
from tests.support.skills import take_snapshot, write_skill

FIXTURES = sorted(Path(__file__).parent.glob("*.zip"))
SKILLS = ["base", "diary", "own", "weather"]


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def fixture_directory(request, tmp_path):
    zipfile.ZipFile(request.param).extractall(tmp_path / "stored")
    return tmp_path / "stored"


def copy_fixture_part(fixture_directory, part, target, server):
    """Copy `part` to `target`, replacing the registry's recorded port with the current one."""
    old_address = f"127.0.0.1:{(fixture_directory / 'port').read_text()}".encode()
    for name, data in take_snapshot(fixture_directory / part).items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(data.replace(old_address, f"127.0.0.1:{server.port}".encode()))
        (target / name).chmod(0o600)


def relocate_state(user, monkeypatch):
    """Rename the files keyed by the registry's URL or the project's path, which have changed."""
    monkeypatch.setenv("SKILLWARD_HOME", str(user.tool_home))
    for file in list(user.tool_home.glob("secrets/*")):
        name = json.loads(file.read_bytes())["name"]
        file.rename(file.with_stem(hashlib.sha256(name.encode()).hexdigest()[:32]))
    (state_file,) = user.tool_home.glob("scopes/*/memory.json")
    state_file.write_text(
        state_file.read_text().replace("{project}", user.project.resolve().as_posix())
    )
    state_file.parent.rename(InstallScope(user.project.resolve()).state_directory)


def test_released_registry_home_and_project_still_work(
    fixture_directory, tmp_path, new_machine, monkeypatch
):
    server, user = Server(tmp_path / "server", backend="sqlite"), new_machine()
    (fixture_directory / "data").rename(server.data)
    copy_fixture_part(fixture_directory, "home", user.tool_home, server)
    copy_fixture_part(fixture_directory, "project", user.project, server)
    relocate_state(user, monkeypatch)
    lock = (user.project / "skillward.lock").read_bytes()

    user.run("install --offline --frozen --yes")
    with server:
        user.run("verify")
        assert user.json("info ann/diary")["private"]
        assert user.json("search forecast --owner ann")["results"][0]["name"] == "weather"
        assert "mistaken" in user.run("info ann/retired@1.0.0", expect=4).stderr
        user.run("publish", write_skill(user.root / "base", "Keep them in better order."))
        assert (user.project / "skillward.lock").read_bytes() == lock
        user.run("update base --yes")
        assert json.loads(server.run_admin("check --json").stdout)["faults"] == []

    assert list_installed_skills(user) == SKILLS
    assert "better order" in next(user.project.glob(".*/skills/base/SKILL.md")).read_text()


def test_a_backup_restores_and_a_lockfile_installs_from_it(
    fixture_directory, tmp_path, machine, backend
):
    server = Server(tmp_path / "server", backend=backend)
    server.run_admin("restore", fixture_directory / "data")
    server.run_admin("confirm-restore")
    copy_fixture_part(fixture_directory, "project", machine.project, server)
    expected = take_snapshot(machine.project)
    (machine.project / ".agents").rename(tmp_path / "not committed")

    with server:
        server.connect(machine, server.run_admin("reset-user ann").stdout.strip())
        machine.run("install --frozen --yes")

    assert take_snapshot(machine.project) == expected


def test_every_stored_file_has_a_format_version(fixture_directory):
    unversioned = [
        name
        for name, data in take_snapshot(fixture_directory).items()
        if not is_versioned(name, data)
    ]
    with closing(sqlite3.connect(fixture_directory / "data" / "registry.db")) as database:
        assert database.execute("SELECT version_num FROM alembic_version").fetchone()

    assert sorted(unversioned) == ["data/keys/registry.id", "data/registry.db", "port"]


def is_versioned(name, data):
    is_content = name.endswith((".zip", "SKILL.md")) or "/cache/" in name
    if is_content or not data:  # a skill's own files, caches and lock files
        return True
    if name.startswith("home/store/verified/"):  # `store/format.json` versions them
        return True
    if name.endswith(".json"):
        document = json.loads(data)
        return "format" in document or "spec_version" in document.get("signed", ())
    if name.endswith((".toml", ".lock")):
        return "format" in tomllib.loads(data.decode())
    return data.startswith((b"skillward-key-v1-", b"skillward-token-v1-"))
