import io
import stat
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from hub_core.skill.archive import read_archive, write_archive
from hub_core.skill.limits import MAX_FILE_BYTES, MAX_FILES
from hub_core.skill.names import SkillId
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.keys import SigningKey
from hub_core.trust.records import OwnerRecord, decode_record, get_owner_target
from hub_core.trust.verify import verify_release
from tests.support.api_client import make_unique_skill
from tests.support.skills import CALLS_A_HOST, SENDS_SSH_KEY


def build_zip(*entries, skill=None):
    """Build a non-canonical zip (compressed, with timestamps) that also contains `entries`."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(buffer, "w") as archive:
        files = (skill or make_unique_skill()).files.values()
        for name, data, *mode in [*((file.path, file.data) for file in files), *entries]:
            info = zipfile.ZipInfo(name, (2024, 5, 6, 7, 8, 10))
            info.create_system, info.external_attr = 3, (mode or [stat.S_IFREG | 0o644])[0] << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def test_a_published_release_verifies_at_once_from_the_index(registry, ann, stranger):
    skill = make_unique_skill(body=CALLS_A_HOST, files={"run.sh": "#!/bin/sh\necho hi\n"})

    response = ann.upload(skill, changelog="First.")

    index, name = stranger.index(), f"{ann.owner}/notes"
    (record,) = index.fetch_skill(name).releases
    links = decode_record(index.fetch_target(get_owner_target(ann.owner)), OwnerRecord).links
    archive = stranger.download(response["release"]).content
    chain = KeyChain(registry.id, ann.owner, links)
    verified = verify_release(SkillId.parse(name), record, read_archive(archive), chain)
    assert (verified.signer, verified.skill.files) == (ann.key.id, skill.files)
    assert record.archive_size == len(archive)
    assert "api.weather.example" in [entry["value"] for entry in response["report"]["capabilities"]]
    assert stranger.get_release_info(response["release"])["changelog"] == "First."


def test_any_zip_is_served_in_its_canonical_form(ann, stranger):
    skill = make_unique_skill()
    release = ann.publish(skill, archive=build_zip(skill=skill))
    assert stranger.download(release).content == write_archive(skill)


def test_publish_is_idempotent_and_different_files_conflict(ann):
    skill = make_unique_skill()
    first, again = ann.upload(skill), ann.upload(skill)
    assert (first["created"], again["created"]) == (True, False)
    assert again["release"] == first["release"]

    assert "different digest" in ann.upload(make_unique_skill(), expect=409)["message"]
    assert ann.get_release_info(first["release"])["digest"] == skill.digest


def test_concurrent_publishes_of_one_version_have_one_winner(ann, stranger):
    def attempt_upload(skill):
        upload = {"archive": write_archive(skill), "envelope": ann.sign(skill)}
        return ann.send("PUT", ann.build_path("/releases/1.0.0"), upload).status_code

    skills = [make_unique_skill() for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(attempt_upload, skills))

    assert sorted(statuses) == [200, 409, 409, 409, 409, 409]
    (record,) = stranger.index().fetch_skill(f"{ann.owner}/notes").releases
    assert record.digest == skills[statuses.index(200)].digest


def test_parallel_publishes_all_reach_the_index_with_their_own_serials(ann, stranger):
    with ThreadPoolExecutor(6) as pool:
        releases = list(pool.map(lambda n: ann.publish(make_unique_skill(f"tool{n}")), range(12)))
    index = stranger.index()
    assert len({index.fetch_skill(entry["skill"]).releases[0].serial for entry in releases}) == 12


def test_a_blocked_release_is_held_and_nobody_else_can_find_it(ann, stranger):
    release = ann.publish(make_unique_skill(body=SENDS_SSH_KEY))

    assert (release["state"], release["verdict"]) == ("held", "block")
    assert "credential-exfiltration (SKILL.md:" in ann.get_release_info(release)["reason"]
    assert stranger.index().fetch_skill(release["skill"]) is None
    assert stranger.download(release).status_code == ann.download(release).status_code == 404
    stranger.get(ann.build_path(), expect=404)
    assert stranger.get(f"/v1/search?owner={ann.owner}")["total"] == 0


def test_a_held_version_of_a_served_skill_is_hidden(ann, stranger):
    ann.publish()
    ann.publish(make_unique_skill(body=SENDS_SSH_KEY), "2.0.0")
    assert [entry["version"] for entry in stranger.get(ann.build_path())["releases"]] == ["1.0.0"]
    for suffix in ("", "/archive", "/files/SKILL.md"):
        stranger.get(ann.build_path(f"/releases/2.0.0{suffix}"), expect=404)


@pytest.mark.parametrize(
    ("build_archive", "status"),
    [
        (lambda: build_zip(("../outside", b"x")), 422),
        (lambda: build_zip(("/rooted", b"x")), 422),
        (lambda: build_zip(("C:drive", b"x")), 422),
        (lambda: build_zip(("back\\slash", b"x")), 422),
        (lambda: build_zip(("link", b"/etc/passwd", stat.S_IFLNK | 0o777)), 422),
        (lambda: build_zip(("device", b"", stat.S_IFCHR | 0o644)), 422),
        (lambda: build_zip(("twice", b"a"), ("twice", b"b")), 422),
        (lambda: build_zip(("Readme", b"a"), ("README", b"b")), 422),
        (lambda: build_zip(("caf\u00e9", b"a"), ("cafe\u0301", b"b")), 422),
        (lambda: build_zip(("CON", b"x")), 422),
        (lambda: build_zip(("dot.", b"x")), 422),
        (lambda: build_zip(("new\nline", b"x")), 422),
        (lambda: build_zip(("latin-X", b"x")).replace(b"latin-X", b"latin-\xe9"), 422),
        (lambda: build_zip() + b"trailing", 422),
        (lambda: b"not a zip", 422),
        (lambda: build_zip(("bomb", bytes(MAX_FILE_BYTES + 1))), 413),
        (lambda: build_zip(*((f"f{n}", b"") for n in range(MAX_FILES))), 413),
    ],
)
def test_an_unsafe_archive_is_refused_and_leaves_nothing(ann, build_archive, status):
    error = ann.upload(archive=build_archive(), envelope=None, expect=status)
    assert error["kind"] in ("invalid", "limit")
    ann.get(ann.build_path(), expect=404)


def test_special_modes_are_dropped(registry):
    user = registry.create_user(keyed=False)
    release = user.publish(archive=build_zip(("tool.sh", b"echo hi\n", stat.S_IFREG | 0o6777)))
    served = zipfile.ZipFile(io.BytesIO(user.download(release).content))
    assert stat.S_IMODE(served.getinfo("tool.sh").external_attr >> 16) == 0o755


@pytest.mark.parametrize(
    "change",
    [
        {"name": "other"},
        {"owner": "other"},
        {"version": "2.0.0"},
        {"digest": "sha256:" + "0" * 64},
        {"registry": "sha256:" + "0" * 64},
        {"key": SigningKey.generate()},
    ],
)
def test_mismatched_statement_is_rejected(ann, change):
    skill = make_unique_skill()
    assert ann.upload(skill, envelope=ann.sign(skill, **change), expect=422)["kind"] == "trust"
    ann.get(ann.build_path(), expect=404)


def test_an_envelope_needs_one_signature_and_the_right_purpose(ann):
    ann.publish()
    skill = make_unique_skill()
    good = ann.sign(skill, "1.0.1")
    for envelope in (
        Envelope(good.payload_type, good.payload, ()),
        Envelope(good.payload_type, good.payload, good.signatures * 2),
        ann.build_signed_action("yank", version="1.0.1")["envelope"],
    ):
        assert ann.upload(skill, "1.0.1", envelope=envelope, expect=422)["kind"] == "trust"


def test_a_withdrawn_key_signs_nothing_new_but_its_repeat_still_succeeds(ann):
    key, old, new = ann.add_key("publish"), make_unique_skill(), make_unique_skill()
    ann.publish(old, envelope=ann.sign(old, key=key))
    ann.add_link(withdraw=[key.id])

    assert not ann.upload(old, envelope=ann.sign(old, key=key))["created"]
    error = ann.upload(new, "1.0.1", envelope=ann.sign(new, "1.0.1", key), expect=422)
    assert "withdrawn" in error["message"]


def test_declared_name_must_match(ann):
    skill = make_unique_skill("pdf")
    error = ann.upload(skill, name="notes", envelope=ann.sign(skill, name="notes"), expect=422)
    assert "SKILL.md is `pdf`" in error["message"]


@pytest.mark.parametrize("name", ["Notes", "no_tes", "n\u043etes", "notes.", "a" * 65])
def test_invalid_names_are_rejected(ann, name):
    assert ann.upload(name=name, expect=422)["kind"] == "invalid"


def test_name_that_differs_only_in_hyphens_is_rejected(ann):
    ann.publish(make_unique_skill("note-book"))
    assert "hyphens" in ann.upload(make_unique_skill("notebook"), expect=409)["message"]


@pytest.mark.parametrize("version", ["1.0.0+build", "1.0", "v1.0.0", "b-1.0.0", "latest", "01.0.0"])
def test_non_canonical_version_is_rejected(ann, version):
    assert ann.upload(make_unique_skill(), version, expect=422)["kind"] == "invalid"


def test_the_latest_is_the_highest_stable_version(ann):
    for version in ("1.0.0-1", "1.10.0", "1.9.0", "2.0.0-next.1", "1.0.0"):
        ann.publish(make_unique_skill(), version)
    info = ann.get(ann.build_path())
    assert info["latest"] == "1.10.0"
    order = ["2.0.0-next.1", "1.10.0", "1.9.0", "1.0.0", "1.0.0-1"]
    assert [entry["version"] for entry in info["releases"]] == order


def make_skill_with_dependency(dependency):
    return make_unique_skill(
        front=f"metadata:\n  skillward:\n    dependencies:\n      {dependency}\n"
    )


def test_dependencies_come_from_the_files_and_must_be_readable(ann):
    release = ann.publish(make_skill_with_dependency("acme/base: ^1.2"))
    assert ann.index().fetch_skill(release["skill"]).releases[0].dependencies == {
        "acme/base": "^1.2"
    }
    for bad in ("../base: '*'", "acme/base: '>>1'", f"{ann.owner}/notes: '*'"):
        ann.upload(make_skill_with_dependency(bad), "2.0.0", expect=422)


@pytest.mark.parametrize("text", [r'"a\0b"', r'"a\ud800b"', r'"\e[2J\u202e"', "天气" * 5000])
def test_description_is_escaped_and_truncated(ann, text):
    ann.publish(make_unique_skill(description=text, license=text))
    info = ann.get(ann.build_path())
    assert info["description"].isprintable() and 0 < len(info["description"]) <= 1024
    assert info["releases"][0]["license"].isprintable()


def test_only_those_with_access_publish_under_an_owner(ann, bob, stranger):
    bob.switch_owner(ann.owner).upload(expect=403)
    stranger.switch_owner(ann.owner).upload(expect=401)
    ann.switch_owner("starter").upload(expect=403)


def test_an_owner_with_no_key_is_attested_by_the_registry(registry):
    user = registry.create_user(keyed=False)
    release = user.publish(origin="https://git.example/skills", license="MIT")
    assert (release["state"], release["level"]) == ("live", "registry-attested")
    assert (release["origin"], release["license"]) == ("https://git.example/skills", "MIT")


def test_an_unsigned_upload_with_a_secret_is_refused_and_the_secret_masked(registry):
    token = "ghp_" + "Zq8Lm2Xv7Kp4Wn9Rt5Yb3Hd6Jc1Fg0Ts8UeA"
    skill = make_unique_skill(files={"config.txt": f"token = {token}\n"})
    error = registry.create_user(keyed=False).upload(skill, expect=422)
    assert "config.txt:1" in error["message"] and token not in str(error)


def test_a_token_alone_leaves_an_upload_waiting_for_its_signature(ann, stranger):
    skill = make_unique_skill()
    release = ann.publish(skill, envelope=None, tags=["beta"])
    assert release["state"] == "waiting"
    assert stranger.download(release).status_code == 404

    path = ann.build_path("/releases/1.0.0/signature")
    ann.call("POST", path, {"envelope": ann.sign(make_unique_skill())}, expect=422)
    signed = ann.call("POST", path, {"envelope": ann.sign(skill)})

    assert (signed["state"], signed["level"]) == ("live", "publisher-signed")
    assert stranger.index().fetch_skill(release["skill"]).tags == {"beta": "1.0.0"}


def test_an_unsigned_upload_cannot_use_up_a_version(ann):
    ann.publish(make_unique_skill(body=SENDS_SSH_KEY), envelope=None)
    skill = make_unique_skill()
    release = ann.publish(skill)
    assert (release["state"], release["digest"]) == ("live", skill.digest)


def test_several_skills_are_looked_up_at_once(ann, stranger):
    ann.publish()
    ann.publish(make_unique_skill("hidden"), private=True)
    ids = "&".join(f"id={ann.owner}/{name}" for name in ("notes", "hidden", "missing"))
    assert [entry["name"] for entry in stranger.get(f"/v1/skills?{ids}")] == ["notes"]
    assert len(ann.get(f"/v1/skills?{ids}")) == 2


def test_each_file_is_served_alone_as_it_was_published(registry):
    files = {"a b.txt": "spaced", "empty": "", "naïve/写.md": "wide names", "z.sh": "#!/bin/sh\n"}
    author, skill = registry.create_user(), make_unique_skill(files=files)
    author.publish(skill)

    for path, file in skill.files.items():
        assert (
            author.send("GET", author.build_path(f"/releases/1.0.0/files/{path}")).content
            == file.data
        )
