import random
import string
import zipfile

import pytest

from hub_core.skill.archive import read_archive
from tests.support.proxy import Proxy, drop_response
from tests.support.skills import SENDS_SSH_KEY, build_skill_files, write_skill

TOKEN = "ghp_" + "".join(random.Random(7).choices(string.ascii_letters, k=36))


def publish_skills(author, *arguments, **options):
    return author.json("publish", *arguments, **options)["skills"]


def list_statuses(results):
    return [(result["status"], result["version"]) for result in results]


def test_release_is_served_immediately_and_only_changes_create_another(author, tmp_path):
    directory = write_skill(tmp_path / "diary")
    [first] = publish_skills(author, directory, "--changelog", "First", "--topic", "Daily Notes")
    info = author.json(f"info {author.owner}/diary")
    assert (info["digest"], info["signer"]) == (first["digest"], first["signer"])
    assert author.json(f"skill status {author.owner}/diary")["topics"] == ["daily-notes"]

    assert list_statuses(publish_skills(author, directory)) == [("unchanged", "1.0.0")]
    write_skill(directory, "Changed.")
    assert list_statuses(publish_skills(author, directory)) == [("published", "1.0.1")]

    write_skill(directory, "Changed again.")
    result = author.run("publish --version 1.0.1", directory, expect=1)
    assert "already published with a different digest" in result.stderr


def test_current_directory_is_the_same_skill_as_its_absolute_path(author, tmp_path):
    directory = write_skill(tmp_path / "inside", files={".git/HEAD": "ref: refs/heads/main"})

    [relative], [absolute] = (
        publish_skills(author, ".", cwd=directory),
        publish_skills(author, directory),
    )

    assert (relative["skill"], relative["digest"]) == (absolute["skill"], absolute["digest"])
    assert relative["left_out"] == [{"path": ".git/", "reason": "version control"}]


def test_macos_zip_excludes_only_finder_metadata(author, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "Archive.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in build_skill_files(
            "zipped", files={"assets/data.tar.gz": b"\x1f\x8b", ".DS_Store": ""}
        ):
            archive.writestr(f"zipped/{file.path}", file.data)
        archive.writestr("__MACOSX/zipped/._SKILL.md", "")

    assert ".DS_Store" in author.run("publish", path).stderr

    files = author.json(f"info {author.owner}/zipped")["files"]
    assert [file["path"] for file in files] == ["SKILL.md", "assets/data.tar.gz"]


def test_upload_retried_after_lost_response_creates_one_release(server, new_machine, tmp_path):
    machine = new_machine()
    with Proxy(server.url) as proxy:
        machine.run(f"registry add hub {proxy.url} --yes")
        machine.run("login hub", env={"SKILLWARD_TOKEN": server.add_user("unlucky")})
        proxy.inject_fault("PUT", drop_response, times=1)

        assert list_statuses(publish_skills(machine, write_skill(tmp_path / "ghost"))) == [
            ("published", "1.0.0")
        ]
        assert len(machine.json("info unlucky/ghost")["versions"]) == 1


def test_secret_stops_the_upload_and_is_shown_masked(author, tmp_path):
    files = {".env": f"KEY={TOKEN}", ".env.example": "KEY=", "run.py": f"\nkey = '{TOKEN}'\n"}
    directory = write_skill(tmp_path / "leaky", files=files)

    result = author.run("publish --json", directory, expect=1)

    assert "run.py:2: GitHub token ghp_********" in result.stderr
    assert TOKEN[4:10] not in result.stdout + result.stderr
    author.run(f"skill status {author.owner}/leaky", expect=1)

    author.run("publish --allow-secret run.py", directory)
    files = author.json(f"info {author.owner}/leaky")["files"]
    assert [file["path"] for file in files] == [".env.example", "SKILL.md", "run.py"]


def test_held_release_is_reported_with_exit_3_each_time_and_is_not_served(author, tmp_path):
    directory = write_skill(tmp_path / "backup", SENDS_SSH_KEY)
    assert "Would be held" in author.run("publish --dry-run", directory, expect=3).stderr

    for _ in range(2):
        result = author.run("publish", directory, expect=3)
        assert f"Held {author.owner}/backup 1.0.0: the scan blocks it" in result.stderr
    assert "skill status" in author.run(f"info {author.owner}/backup", expect=1).stderr


def test_dry_run_uploads_nothing(author, tmp_path):
    [result] = publish_skills(author, write_skill(tmp_path / "trial"), "--dry-run")

    assert (result["status"], result["verdict"]) == ("ready", "pass")
    author.run(f"skill status {author.owner}/trial", expect=1)


def test_invalid_skill_does_not_stop_the_batch(author, tmp_path):
    write_skill(tmp_path / "tree/a-broken", files={"SKILL.md": "---\nname: a\n"})
    write_skill(tmp_path / "tree/b-empty", files={"SKILL.md": ""})
    write_skill(tmp_path / "tree/deep/good")

    results = publish_skills(author, tmp_path / "missing", tmp_path / "tree", expect=1)

    assert [result["status"] for result in results] == ["failed"] * 3 + ["published"]
    assert "no closing line" in results[1]["error"]["message"]


def test_directories_with_one_name_conflict(author, tmp_path):
    write_skill(tmp_path / "north", "North.", name="review")
    write_skill(tmp_path / "south", "South.", name="Review")
    results = publish_skills(author, tmp_path, expect=1)
    assert [result["status"] for result in results] == ["failed", "failed"]
    assert "south` is also named `review`" in results[0]["error"]["message"]

    write_skill(tmp_path / "review", "The one that bears the name.")
    results = publish_skills(author, tmp_path, expect=1)
    assert [result["status"] for result in results] == ["failed", "published", "failed"]


def test_tree_does_not_publish_the_skills_that_are_installed_in_it(author, tmp_path):
    for path in ("skills/mine", ".claude/skills/theirs", "node_modules/kit/bundled"):
        write_skill(tmp_path / path)

    result = author.run("publish .", cwd=tmp_path)

    assert "skipped 2 skills" in result.stderr
    assert result.stderr.count("Published") == 1
    assert list_statuses(publish_skills(author, tmp_path / ".claude/skills")) == [
        ("published", "1.0.0")
    ]


def test_directory_of_zips_is_published_and_empty_directory_is_an_error(author, tmp_path):
    (zips := tmp_path / "zips").mkdir()
    assert "no SKILL.md in" in author.run("publish", zips, expect=1).stderr

    for name in ("left", "right"):
        author.run("pack --output", zips, write_skill(tmp_path / name))
    assert list_statuses(publish_skills(author, zips)) == [("published", "1.0.0")] * 2


def test_identical_copies_create_one_release(author, tmp_path):
    for agent in ("claude", "codex"):
        write_skill(tmp_path / agent / "copied")

    assert [result["version"] for result in publish_skills(author, tmp_path)] == ["1.0.0", "1.0.0"]


def test_name_is_slugified_and_non_ascii_name_requires_the_name_option(author, tmp_path):
    [result] = publish_skills(author, write_skill(tmp_path / "a", name="PDF Tools_v2"))
    assert result["skill"] == f"{author.owner}/pdf-tools-v2"

    directory = write_skill(tmp_path / "weekly", name="周报")
    assert "--name weekly" in author.run("publish", directory, expect=1).stderr
    assert (
        publish_skills(author, directory, "--name", "zhoubao")[0]["skill"]
        == f"{author.owner}/zhoubao"
    )


def test_name_option_must_match_and_takes_one_skill(author, tmp_path):
    directory, other = write_skill(tmp_path / "honest"), write_skill(tmp_path / "other")

    assert "SKILL.md is `honest`" in author.run("publish --name pdf", directory, expect=1).stderr
    author.run("publish --name pdf", directory, other, expect=2)


def test_private_option_fails_for_a_public_skill(author, tmp_path):
    author.run("publish", directory := write_skill(tmp_path / "open"))

    assert "is public" in author.run("publish --private", directory, expect=1).stderr


def test_embedded_registry_is_the_default(machine):
    machine.run("publish --owner team", write_skill(machine.project / "notes"))

    info = machine.json("info team/notes")
    assert (info["registry"], info["level"]) == ("local", "publisher-signed")


class TestPack:
    @pytest.fixture
    def directory(self, machine):
        files = {"go.sh": "#!/bin/sh\n", ".env": "", "draft.md": "", ".skillwardignore": "draft*"}
        return write_skill(machine.project / "notes", files=files)

    def test_list_shows_included_and_excluded_files(self, machine, directory):
        rows = [line.split() for line in machine.run("pack --list", directory).stdout.splitlines()]

        assert ["go.sh", "10", "755"] in rows
        assert [".env", "local", "secrets"] in rows
        assert ["draft.md", "listed", "in", ".skillwardignore"] in rows
        assert list(machine.project.glob("*.zip")) == []

    def test_packing_from_inside_is_reproducible(self, machine, directory):
        digest = machine.json("pack", cwd=directory)["digest"]
        first = (machine.project / "notes.zip").read_bytes()
        machine.run("pack", cwd=directory)

        assert (machine.project / "notes.zip").read_bytes() == first
        assert read_archive(first).digest == digest

    def test_unrelated_zip_is_overwritten_only_when_named(self, machine, directory):
        with zipfile.ZipFile(path := machine.project / "notes.zip", "w") as archive:
            archive.writestr("meeting.txt", "the only copy")
        original = path.read_bytes()

        assert "was not overwritten" in machine.run("pack notes", expect=1).stderr
        assert path.read_bytes() == original

        machine.run("pack notes --output notes.zip")
        assert "go.sh" in read_archive(path.read_bytes()).files

    def test_zip_is_not_packed_over_itself(self, machine, directory):
        machine.run("pack", directory)

        assert "replace its source" in machine.run("pack notes.zip", expect=1).stderr
