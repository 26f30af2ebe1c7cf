import io
import stat
import struct
import warnings
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub_core.errors import InvalidSkillError, LimitExceededError
from hub_core.skill.archive import read_archive, write_archive
from hub_core.skill.limits import MAX_FILE_BYTES, MAX_FILES
from hub_core.skill.manifest import Manifest
from hub_core.skill.models import Skill, SkillFile
from tests.support.skills import build_skill_files, create_skill

SEEDED = settings(derandomize=True, deadline=None, database=None)


def build_zip(*entries, method=zipfile.ZIP_DEFLATED):
    """Build a zip of a SKILL.md and `(name, data)` or `(name, data, mode)` entries."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(buffer, "w") as archive:
        for name, data, *mode in [("SKILL.md", b"# Notes\n"), *entries]:
            info = zipfile.ZipInfo()
            info.filename, info.create_system = name, 3
            info.external_attr = (mode[0] if mode else stat.S_IFREG | 0o644) << 16
            archive.writestr(info, data, method)
    return buffer.getvalue()


def test_manifest_has_the_documented_form():
    skill = Skill([SkillFile("bin/go", b"", True), SkillFile("SKILL.md", b"abc")])
    assert skill.manifest.lines == [
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad 3 - SKILL.md",
        "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 0 x bin/go",
    ]
    assert skill.digest == "sha256:dd3dd8b218bbf75099379c2529897323e044e0b97dba8c09b46fda8be2f41341"


def test_content_digest_ignores_modes_and_other_installers_files():
    original = create_skill(files={"go.sh": "#!/bin/sh\n"})
    copied = [file._replace(executable=False) for file in original.files.values()]
    reinstalled = Skill(
        [*copied, SkillFile(".clawhub/origin.json", b"{}"), SkillFile("_meta.json", b"")]
    )
    assert reinstalled.digest != original.digest
    assert reinstalled.manifest.content_digest == original.manifest.content_digest
    assert create_skill().manifest.content_digest != original.manifest.content_digest


def test_stored_manifest_cannot_name_a_path_outside():
    with pytest.raises(InvalidSkillError, match="leads outside"):
        Manifest.parse([f"{'0' * 64} 1 - ../../.bashrc"])


@SEEDED
@given(
    st.dictionaries(
        st.from_regex(r"(d[a-cé周]/){0,2}f[a-c é周]{0,4}\.x", fullmatch=True),
        st.tuples(st.binary(), st.booleans()),
    )
)
def test_archive_round_trips_and_does_not_depend_on_order(contents):
    files = [*build_skill_files(), *(SkillFile(path, *rest) for path, rest in contents.items())]
    archive = write_archive(Skill(files))
    assert read_archive(archive).files == {file.path: file for file in files}
    assert write_archive(Skill(reversed(files))) == archive


@SEEDED
@given(st.data())
def test_corrupt_archive_is_rejected_or_has_the_same_content(data):
    archive = bytearray(build_zip(("a.txt", b"hello " * 20)))
    for _ in range(data.draw(st.integers(1, 3))):
        archive[data.draw(st.integers(0, len(archive) - 1))] = data.draw(st.integers(0, 255))
    try:
        skill = read_archive(bytes(archive))
    except InvalidSkillError:
        return
    assert [file.data for file in skill.files.values()] == [b"# Notes\n", b"hello " * 20]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../up", "leads outside"),
        ("a/../../up", "leads outside"),
        ("/etc/x", "leads outside"),
        ("C:/x", "contains the character"),
        ("a\\b", "contains the character"),
        ("a\nb", "contains the character"),
        ("a\0b", "contains the character"),
        ("gpj.\u202eexe", "contains the character"),
        ("CON", "device"),
        ("docs/nul.txt", "device"),
        ("name.", "ends in a dot"),
        ("a//b", "empty"),
        ("skill.md", "same file"),
        ("SKILL.md/x", "same file"),
        (".GIT/config", "inside `.git`"),
        ("a/" * 300 + "b", "longer than"),
    ],
)
def test_unsafe_path_is_rejected(path, cause):
    with pytest.raises(InvalidSkillError, match=cause):
        read_archive(build_zip((path, b"x")))


@pytest.mark.parametrize("pair", [("caf\xe9", "cafe\u0301"), ("Docs/a", "docs/b"), ("a", "a")])
def test_names_that_would_collide_are_rejected(pair):
    with pytest.raises(InvalidSkillError, match=r"same file|twice"):
        read_archive(build_zip(*((name, b"x") for name in pair)))


@pytest.mark.parametrize("kind", [stat.S_IFLNK, stat.S_IFCHR, stat.S_IFIFO])
def test_only_regular_files_are_accepted(kind):
    with pytest.raises(InvalidSkillError, match="only regular files"):
        read_archive(build_zip(("x", b"/etc/passwd", kind | 0o777)))


def test_mode_is_reduced_to_the_executable_bit():
    skill = read_archive(build_zip(("x", b"", stat.S_IFREG | 0o6777)))
    repacked = zipfile.ZipFile(io.BytesIO(write_archive(skill)))
    assert repacked.getinfo("x").external_attr >> 16 == stat.S_IFREG | 0o755


def test_zip_bomb_is_rejected_by_its_declared_size():
    with pytest.raises(LimitExceededError, match=r"`big` is over the limit of 10 MiB"):
        read_archive(build_zip(("big", bytes(MAX_FILE_BYTES + 1))))


def test_zip_bomb_with_a_false_size_is_rejected():
    size = 1_234_567
    archive = build_zip(("big", bytes(size))).replace(struct.pack("<I", size), struct.pack("<I", 9))
    with pytest.raises(InvalidSkillError, match="declared size"):
        read_archive(archive)


@pytest.mark.parametrize("count", [MAX_FILES, 5 * MAX_FILES])
def test_too_many_files_are_rejected(count):
    with pytest.raises(LimitExceededError, match="5,000 files"):
        read_archive(build_zip(*((f"f{n}", b"") for n in range(count)), method=zipfile.ZIP_STORED))


@pytest.mark.parametrize(
    ("corrupt", "cause"),
    [
        (lambda archive: archive + b"more", "after its end"),
        (lambda archive: b"#!/bin/sh\n" + archive, "before its first file"),
        (lambda archive: archive + archive, "before its first file"),
        (lambda archive: archive.replace(b"a.txt", b"b.txt", 1), "headers of `a.txt` disagree"),
        (lambda archive: archive[:-30], "truncated"),
        (lambda archive: b"", "not a zip"),
    ],
)
def test_ambiguous_archive_is_rejected(corrupt, cause):
    with pytest.raises(InvalidSkillError, match=cause):
        read_archive(corrupt(build_zip(("a.txt", b"x"))))


def test_streamed_zip_with_sizes_after_the_data_is_read():
    class UnseekableStream(io.BytesIO):
        def seek(self, *_):
            raise OSError

    with zipfile.ZipFile(pipe := UnseekableStream(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("SKILL.md", "# Notes\n")
    assert read_archive(pipe.getvalue()).files["SKILL.md"].data == b"# Notes\n"
