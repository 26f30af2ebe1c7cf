import io
import json
import shutil
import tarfile
from urllib.parse import unquote

import pytest

from hub_client.sources.download import DownloadSource, unpack_download
from hub_core.errors import SkillwardError
from hub_core.skill.manifest import compute_digest
from tests.support.proxy import Proxy, StubResponse
from tests.support.skills import write_skill


@pytest.fixture
def site_root(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def site_url(site_root, git_host):
    def serve_file(request):
        path = site_root / unquote(request.path.partition("?")[0]).lstrip("/")
        return StubResponse(body=path.read_bytes()) if path.is_file() else StubResponse(404)

    with Proxy() as site:
        site.add_rule("GET", serve_file)
        yield site.url


@pytest.mark.parametrize(("archive_format", "suffix"), [("zip", "zip"), ("gztar", "tar.gz")])
def test_an_archive_is_installed_locked_and_updated(
    machine, site_root, site_url, tmp_path, new_machine, restore_project, archive_format, suffix
):
    def publish_archive(version):
        for name in ("notes", "tables"):
            write_skill(tmp_path / f"tools-{version}/skills" / name, f"Version {version}.")
        shutil.make_archive(site_root / "tools", archive_format, tmp_path, f"tools-{version}")

    publish_archive(1)
    machine.run("install --skill notes --yes", f"{site_url}/tools.{suffix}?token=hunter2")
    restore_project()
    publish_archive(2)
    (teammate := new_machine()).clone_project(machine)

    assert "hunter2" not in (machine.project / "skillward.lock").read_text()
    teammate.run("install --yes", expect=4)
    machine.run("update --yes")
    assert "Version 2." in (machine.project / ".claude/skills/notes/SKILL.md").read_text()


def test_a_well_known_index_is_read_in_both_versions(
    machine, site_root, site_url, list_installed, restore_project
):
    directory = site_root / "docs/.well-known/skills"
    write_skill(directory / "notes", files={"references/a b.md": "Use ISO dates."})
    tables = (write_skill(directory / "tables") / "SKILL.md").read_bytes()
    skills = [
        {"name": "notes", "files": ["SKILL.md", "references/a b.md"]},
        {"name": "tables", "url": "tables/SKILL.md", "digest": compute_digest(tables)},
        {"name": "swapped", "url": "tables/SKILL.md", "digest": compute_digest(b"")},
    ]
    (directory / "index.json").write_text(json.dumps({"skills": skills}))

    machine.run("add -y", f"{site_url}/docs", expect=4)

    assert list_installed() == ["notes", "tables"]
    restore_project()
    machine.run("remove", f"{site_url}/docs")
    assert list_installed() == []


def test_a_single_skill_file_is_installed(machine, site_root, site_url, list_installed):
    write_skill(site_root / "notes", "Read [this](forms.md), then run `scripts/sort.py`.")
    (site_root / "page.zip").write_text("<html>Sign in</html>")

    output = machine.run("add -y", f"{site_url}/notes/SKILL.md").stderr

    assert "without `forms.md`" in output
    assert "without `scripts/sort.py`" in output
    assert list_installed() == ["notes"]
    assert "is not a SKILL.md" in machine.run("add", f"{site_url}/page.zip", expect=1).stderr


def test_plain_http_is_rejected():
    with pytest.raises(SkillwardError, match="plain HTTP"):
        DownloadSource("http://files.example/a.zip").validate()


@pytest.mark.parametrize("path", ["../SKILL.md", "/SKILL.md", "a/../../SKILL.md"])
def test_a_tar_path_cannot_leave_the_archive(path):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(tarfile.TarInfo(path))

    with pytest.raises(SkillwardError, match="invalid or duplicate path"):
        unpack_download("tools", buffer.getvalue())
