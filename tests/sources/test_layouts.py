"""The layouts of real repositories."""

import hashlib
import json
import os
import shutil

import pytest

from hub_client.project.lockfile import LockEntry, render_lock
from hub_client.sources.download import create_file_entry
from hub_client.sources.tree import SourceTree
from hub_core.errors import LimitExceededError
from hub_core.skill.loader import SkillLoader
from tests.support.skills import take_snapshot, write_skill

needs_symlinks = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")


def list_default_paths(machine, *arguments):
    return [
        row["path"] for row in machine.json("add --list", *arguments)["skills"] if row["default"]
    ]


def read_installed_files(machine, name):
    return take_snapshot(machine.project / ".claude/skills" / name)


def test_default_skills_are_those_in_the_standard_directories(machine, upstream, list_installed):
    expected = ["top", "skills/office/pdf", ".claude/skills/lint", "plugins/web/skills/crawl"]
    upstream.write_skills(*expected, "examples/a/demo")
    upstream.write_skills("node_modules/a/skills/packaged", ".agents/skills/vendored")
    write_skill(upstream.directory / "skills/release", front="metadata:\n  internal: true")
    (upstream.directory / "skills-lock.json").write_text('{"skills": {"vendored": {}}}')
    (upstream.directory / ".claude-plugin").mkdir()
    marketplace = {"plugins": [{"name": "web", "source": "./plugins/web"}]}
    (upstream.directory / ".claude-plugin/marketplace.json").write_text(json.dumps(marketplace))
    upstream.commit_all_files()

    assert list_default_paths(machine, "octo/tools") == expected
    assert list_default_paths(machine, upstream.directory) == expected
    assert len(list_default_paths(machine, "octo/tools", "--full-depth")) == 5
    output = machine.run("add octo/tools --skill '*' release -y").stderr
    assert list_installed() == ["crawl", "lint", "pdf", "release", "top"]
    assert "(outside the standard directories): demo" in output
    assert "(installed there from another source): vendored" in output


def test_a_root_skill_names_the_skills_below_it(machine, upstream, list_installed):
    write_skill(upstream.directory, name="toolkit")
    upstream.write_skills("skills/notes")
    upstream.commit_all_files()

    assert "(inside another skill): notes" in machine.run("add octo/tools -y").stderr
    machine.run("add octo/tools@notes -y")
    machine.run("update")

    assert list_installed() == ["notes", "toolkit"]


def test_one_copy_is_installed_and_differing_copies_are_named(machine, upstream):
    for agent in ("agents", "claude"):
        write_skill(upstream.directory / f".{agent}/skills/notes", f"For {agent}.")
        write_skill(upstream.directory / f".{agent}/skills/tables")
    upstream.commit_all_files()

    output = machine.run("add octo/tools -y -a claude-code").stderr

    assert b"For claude." in read_installed_files(machine, "notes")["SKILL.md"]
    assert "`--skill .agents/skills/notes`" in output
    assert ".agents/skills/tables" not in output


@needs_symlinks
def test_symlinks_inside_the_repository_become_files(machine, upstream, restore_project):
    skill = write_skill(upstream.directory / "skills/notes")
    (shared := upstream.directory / "shared").mkdir()
    (shared / "style.md").write_text("Use ISO dates.")
    (shared / "cycle").symlink_to("../skills")
    (skill / "references").symlink_to("../../shared")
    (skill / "style.md").symlink_to("references/style.md")
    (skill / "broken.md").symlink_to("missing.md")
    upstream.commit_all_files()

    output = machine.run("add octo/tools@notes -y").stderr

    files = read_installed_files(machine, "notes")
    assert sorted(files) == ["SKILL.md", "references/style.md", "style.md"]
    assert files["style.md"] == b"Use ISO dates."
    assert not (machine.project / ".claude/skills/notes/style.md").is_symlink()
    assert "without `broken.md`" in output
    assert "without `references/cycle`" in output
    restore_project()


def test_nested_symlinks_are_limited():
    entries = [create_file_entry("d30/a.md", b"")] + [
        create_file_entry(f"d{depth}/{name}", f"../d{depth + 1}".encode())._replace(kind="link")
        for depth in range(30)
        for name in "ab"
    ]

    with pytest.raises(LimitExceededError):
        SourceTree("tools", [(entry.path, entry) for entry in entries]).list_files("d0")


def test_submodules_on_the_same_host_are_fetched(machine, git_host, upstream, restore_project):
    library = git_host.create_repository("octo/library")
    (library.directory / "style.md").write_text("Use ISO dates.")
    style_commit = library.commit_all_files()
    write_skill(library.directory, name="tables")
    commit = library.commit_all_files()
    upstream.write_skills("skills/notes")
    upstream.commit_all_files()
    upstream.add_submodule("skills/tables", "../library", commit)
    upstream.add_submodule("skills/notes/shared", "https://github.com/octo/library", style_commit)
    upstream.add_submodule("skills/notes/local", library.directory.as_uri(), commit)
    upstream.add_submodule("vendor/theme", "https://github.com/octo/theme", commit)

    output = machine.run("add octo/tools -y").stderr

    assert sorted(read_installed_files(machine, "notes")) == ["SKILL.md", "shared/style.md"]
    assert "SKILL.md" in read_installed_files(machine, "tables")
    assert "`notes` is incomplete without `local`" in output
    assert "`vendor/theme` was not searched" in output
    restore_project()


@pytest.fixture
def lfs_content(upstream):
    """`skills/notes/data.txt` is a pointer to this content, which no LFS store has yet."""
    content = b"Dates of the year.\n"
    oid = hashlib.sha256(content).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(content)}\n"
    write_skill(upstream.directory / "skills/notes", files={"data.txt": pointer})
    upstream.commit_all_files()
    return content


def test_an_unavailable_lfs_file_is_omitted_and_named(machine, lfs_content, restore_project):
    output = machine.run("add octo/tools -y").stderr

    assert "incomplete without `data.txt`" in output
    assert "LFS" in output
    assert list(read_installed_files(machine, "notes")) == ["SKILL.md"]
    restore_project()


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="there is no `git-lfs` on PATH")
def test_an_lfs_file_is_downloaded_and_never_lost(machine, upstream, lfs_content, restore_project):
    oid = hashlib.sha256(lfs_content).hexdigest()
    lfs_object = upstream.directory / f".git/lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}"
    lfs_object.parent.mkdir(parents=True)
    lfs_object.write_bytes(lfs_content)

    machine.run("add -y", upstream.directory.as_uri())
    restore_project()
    lfs_object.unlink()

    assert "would lose `data.txt`" in machine.run("update", expect=1).stderr
    assert read_installed_files(machine, "notes")["data.txt"] == lfs_content


def test_tracked_files_are_installed_except_secrets(machine, upstream, restore_project):
    files = {".gitignore": "dist/\n", "dist/a.js": "", "node_modules/a/index.js": "", ".env": "A=1"}
    write_skill(upstream.directory / "skills/notes", files=files)
    upstream.commit_all_files()

    assert "Excluded from `notes`: .env" in machine.run("add octo/tools -y").stderr

    assert set(read_installed_files(machine, "notes")) == {"SKILL.md", *files} - {".env"}
    machine.run("verify")
    assert "modified" not in machine.run("audit").stdout
    restore_project()


def test_update_follows_a_moved_skill(machine, upstream, restore_project):
    upstream.write_skills("skills/notes", "skills/tables")
    upstream.commit_all_files()
    machine.run("add octo/tools -y")
    shutil.rmtree(upstream.directory / "skills")
    write_skill(upstream.directory / "skills/office/memos", "Use ISO dates.", name="notes")
    upstream.write_skills("skills/office/tables")
    upstream.commit_all_files()

    assert "moved to" in machine.json("outdated")["skills"][0]["notes"][0]
    machine.run("update notes -y")
    machine.run("add octo/tools@tables -y")

    assert b"ISO dates" in read_installed_files(machine, "notes")["SKILL.md"]
    assert machine.json("outdated")["skills"] == []
    restore_project()
    machine.run("rollback notes -y")
    assert b"ISO dates" not in read_installed_files(machine, "notes")["SKILL.md"]


def test_references_outside_the_skill_are_named(machine, upstream):
    body = "Use tools:tables, [charts](../charts/SKILL.md), ../../style.md and ../../src/app.py."
    write_skill(upstream.directory / "skills/notes", body)
    upstream.write_skills("skills/tables", "skills/charts")
    (upstream.directory / "style.md").write_text("Use ISO dates.")
    upstream.commit_all_files()

    output = machine.run("add octo/tools -s notes charts -y").stderr

    assert "skills of its source that are not installed: tables;" in output
    assert "which are not installed: style.md\n" in output


def test_a_lock_that_omits_tracked_files_or_lists_an_lfs_pointer_restores(
    machine, upstream, lfs_content
):
    """Version 0.1.0 locked the files that packing the checkout gives."""
    directory = write_skill(upstream.directory / "skills/notes", files={"node_modules/a.js": ""})
    skill = SkillLoader.from_path(directory).pack().skill
    entry = LockEntry(
        source="git",
        location="https://github.com/octo/tools#skills/notes",
        commit=upstream.commit_all_files(),
        digest=skill.digest,
        files=tuple(skill.manifest.lines),
        agents=("claude-code",),
    )
    (machine.project / "skillward.lock").write_bytes(render_lock({"notes": entry}))

    machine.run("install --frozen")

    assert read_installed_files(machine, "notes") == {p: f.data for p, f in skill.files.items()}


@needs_symlinks
def test_a_local_clones_symlinks_reach_no_ignored_file(machine, upstream):
    (upstream.directory / ".gitignore").write_text("secret.txt\n")
    for directory in (upstream.directory, machine.project):
        skill = write_skill(directory / "skills/notes")
        for name in ("style.md", "secret.txt"):
            (directory / name).write_text(name)
            (skill / name).symlink_to(f"../../{name}")

    assert "is a link" in machine.run("add ./skills/notes -y", expect=1).stderr
    assert "without `secret.txt`" in machine.run("add -y", upstream.directory).stderr
    assert sorted(read_installed_files(machine, "notes")) == ["SKILL.md", "style.md"]
