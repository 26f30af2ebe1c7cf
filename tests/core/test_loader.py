import zipfile

import pytest

from hub_core.errors import InvalidSkillError, LimitExceededError
from hub_core.skill.archive import write_archive
from hub_core.skill.discovery import find_skills
from hub_core.skill.limits import MAX_FILE_BYTES
from hub_core.skill.loader import SkillLoader
from tests.support.skills import create_skill, write_skill


def list_packed_paths(directory):
    return set(SkillLoader.from_path(directory).pack().skill.files) - {"SKILL.md"}


def test_directory_and_its_archive_have_one_digest_with_exact_bytes_and_modes(tmp_path):
    files = {"scripts/go.sh": "#!/bin/sh\r\n", "assets/all.bin": bytes(range(256))}
    directory = write_skill(tmp_path / "notes", files=files | {".git/HEAD": "x", ".env": "A=1"})
    packed = SkillLoader.from_path(directory).pack()
    (tmp_path / "out.zip").write_bytes(write_archive(packed.skill))

    assert packed.skill.files == create_skill(files=files).files
    assert SkillLoader.from_path(tmp_path / "out.zip").pack().skill.digest == packed.skill.digest
    assert SkillLoader.from_path(directory).load_inventory().digest == packed.skill.digest


def test_default_exclusions_are_listed_with_reasons(tmp_path):
    names = [
        ".env",
        ".env.local",
        ".env.example",
        "a/.DS_Store",
        "a/__pycache__/m.pyc",
        ".git/HEAD",
    ]
    directory = write_skill(tmp_path / "notes", files=dict.fromkeys(names, "x"))
    assert list_packed_paths(directory) == {".env.example"}
    assert dict(SkillLoader.from_path(directory).pack().excluded) == {
        ".env": "local secrets",
        ".env.local": "local secrets",
        ".git/": "version control",
        "a/.DS_Store": "OS metadata",
        "a/__pycache__/": "cache",
    }


@pytest.mark.parametrize("name", [".skillwardignore", ".clawhubignore", ".gitignore"])
def test_ignore_file_with_bom_and_crlf_applies(tmp_path, name):
    files = {name: "\ufeffdrafts/\r\n*.log \r\n", "drafts/a": "", "x.log": "", "keep": ""}
    assert list_packed_paths(write_skill(tmp_path / "notes", files=files)) == {name, "keep"}


def test_only_skillwardignore_overrides_a_default_exclusion(tmp_path):
    files = {"node_modules/m/index.js": ""}
    with_skillwardignore = write_skill(
        tmp_path / "a", files=files | {".skillwardignore": "!node_modules/\n"}
    )
    with_gitignore = write_skill(tmp_path / "b", files=files | {".gitignore": "!node_modules/\n"})
    assert "node_modules/m/index.js" in list_packed_paths(with_skillwardignore)
    assert list_packed_paths(with_gitignore) == {".gitignore"}


def test_inventory_includes_ignored_files(tmp_path):
    directory = write_skill(tmp_path / "notes", files={".skillwardignore": "*\n", "run.sh": "x"})
    assert list_packed_paths(directory) == set()
    assert "run.sh" in [
        file.path for file in SkillLoader.from_path(directory).load_inventory().files
    ]


def test_invalid_ignore_file_fails_packing_but_not_the_inventory(tmp_path):
    directory = write_skill(tmp_path / "notes", files={".gitignore": b"\xff\xfex", "run.sh": "x"})
    with pytest.raises(InvalidSkillError, match=r"`\.gitignore` is not valid UTF-8"):
        SkillLoader.from_path(directory).pack()
    assert "run.sh" in [
        file.path for file in SkillLoader.from_path(directory).load_inventory().files
    ]


def test_link_is_never_followed(tmp_path):
    (tmp_path / "secret").write_text("private")
    directory = write_skill(tmp_path / "notes")
    (directory / "link").symlink_to(tmp_path / "secret")
    with pytest.raises(InvalidSkillError, match="`link` is a link"):
        SkillLoader.from_path(directory).pack()
    assert SkillLoader.from_path(directory).load_inventory().unscanned == [
        ("link", "a link is not followed")
    ]


def test_oversized_file_fails_packing_and_is_listed_as_unscanned(tmp_path):
    directory = write_skill(tmp_path / "notes", files={"big": bytes(MAX_FILE_BYTES + 1), "a": ""})
    with pytest.raises(LimitExceededError, match="`big`"):
        SkillLoader.from_path(directory).pack()
    inventory = SkillLoader.from_path(directory).load_inventory()
    assert [file.path for file in inventory.files] == ["SKILL.md", "a"]
    assert [file.path for file in inventory.unscanned] == ["big"]


def test_other_letter_case_of_the_skill_file_is_renamed(tmp_path):
    directory = write_skill(tmp_path / "notes")
    (directory / "SKILL.md").rename(directory / "skill.md")
    packed = SkillLoader.from_path(directory).pack()
    assert (packed.renamed_from, packed.skill.digest) == ("skill.md", create_skill().digest)


def test_finder_zip_has_its_root_directory_stripped(tmp_path):
    with zipfile.ZipFile(tmp_path / "Archive.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.mkdir("notes")
        archive.writestr("notes/SKILL.md", create_skill().files["SKILL.md"].data)
        archive.writestr("notes/.DS_Store", "x")
        archive.writestr("__MACOSX/notes/._SKILL.md", "x")
    packed = SkillLoader.from_path(tmp_path / "Archive.zip").pack()
    assert (packed.directory_name, packed.skill.digest) == ("notes", create_skill().digest)
    assert [reason for _, reason in packed.excluded] == ["OS metadata"] * 2


def test_outermost_skills_are_found_once_through_links_and_loops(tmp_path):
    root = tmp_path / "root"
    write_skill(root / "a", files={"inner/SKILL.md": "x"})
    write_skill(root / ".hidden" / "b")
    (root / "c").symlink_to(write_skill(tmp_path / "elsewhere"))
    (root / "loop").symlink_to(root)
    paths = [path.relative_to(root).as_posix() for path in find_skills([root, root / "a"])]
    assert paths == [".hidden/b", "a", "c"]
