"""Whatever a registry or the network changes, `install` ends in exit 4 with nothing installed."""

import itertools
import json
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace
from tuf.api.metadata import Metadata

from hub_core.skill.archive import write_archive
from hub_core.skill.names import SkillId
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.keys import SigningKey
from hub_core.trust.records import (
    PUBLIC_SCOPE,
    RECALLS_TARGET,
    OwnerRecord,
    SkillRecord,
    get_owner_target,
    get_skill_target,
)
from hub_core.trust.serialization import decode_json, encode_json
from hub_core.trust.statements import KeyGrant, ReleaseStatement
from hub_server.bootstrap import open_registry
from hub_server.index import files
from hub_server.index.writer import write_targets
from tests.support.proxy import StubResponse, send_endlessly, send_truncated_response
from tests.support.skills import create_skill, take_snapshot, write_skill

TIMESTAMP = "/index/metadata/timestamp.json"
_names = (f"notes-{number}" for number in itertools.count())


class IndexWriter:
    """Writes to the index with the registry's keys, and has no publisher's key."""

    def __init__(self, server):
        self.context = open_registry(server.settings)

    def write_target(self, target, value):
        with self.context.write() as tx:
            write_targets(tx, PUBLIC_SCOPE, {target: value and encode_json(value)})

    def change_release(self, skill, record, **changes):
        releases = (replace(record.releases[-1], **changes),)
        self.write_target(
            get_skill_target(skill), replace(record, name=skill.name, releases=releases)
        )

    def sign_release(self, skill, digest, key):
        fields = {"registry": self.context.id, "owner": skill.owner, "name": skill.name}
        return Envelope.sign(ReleaseStatement(version="1.0.0", digest=digest, **fields), key)


@pytest.fixture(scope="module")
def index_writer(server):
    return IndexWriter(server)


def publish_skill(author, name=None, body="Take tidy notes."):
    directory = write_skill(author.project / (name or next(_names)), body)
    return SkillId.parse(author.json("publish", directory)["skills"][0]["skill"])


@pytest.fixture(scope="module")
def skill(author):
    """For tests that change only what passes through their own proxy."""
    return publish_skill(author)


def fetch_record(skill, author):
    author.run(f"info {skill}")
    [path] = author.tool_home.glob(f"registries/*/public/records/{get_skill_target(skill)[7:-5]}*")
    return decode_json(path.read_bytes(), SkillRecord)


def assert_install_rejected(user, skill, message):
    before = take_snapshot(user.project)
    result = user.run(f"install {skill} --agent claude-code --yes", expect=4)
    assert message in result.stderr
    assert take_snapshot(user.project) == before
    return result.stderr


def test_unmodified_registry_installs_through_proxy(user, skill):
    user.run(f"install {skill} --agent claude-code")

    assert (user.project / ".claude/skills" / skill.name / "SKILL.md").is_file()


@pytest.mark.parametrize(
    "change",
    [
        lambda archive: archive.replace(b"tidy", b"evil"),
        lambda archive: archive[:-30],
        lambda archive: archive + b"more",
        lambda _: write_archive(create_skill("other", "Short.")),
    ],
    ids=["changed", "shortened", "lengthened", "replaced"],
)
def test_modified_archive_is_rejected(user, proxy, skill, change):
    proxy.modify_body("/archives/", change)

    assert_install_rejected(user, skill, "differs from what was published")


def test_endless_archive_is_rejected(user, proxy, skill):
    proxy.add_rule("/archives/", StubResponse(wire=send_endlessly))

    assert_install_rejected(user, skill, "differs from what was published")


def test_truncated_download_is_a_network_error_not_a_trust_error(user, proxy, skill):
    proxy.inject_fault("/archives/", send_truncated_response)

    result = user.run(f"install {skill} --agent claude-code", expect=1)

    assert "closed the connection before the response was complete" in result.stderr
    assert take_snapshot(user.project) == {}


def test_modified_record_is_rejected(user, proxy, skill):
    proxy.modify_body("/targets/skills/", lambda record: record.replace(b"personal", b"official"))

    assert_install_rejected(user, skill, "does not match the signed metadata")


def test_emptied_bin_is_rejected(user, proxy, skill):
    def remove_targets(body):
        metadata = json.loads(body)
        metadata["signed"]["targets"] = {}
        return json.dumps(metadata).encode()

    proxy.modify_body(r"\.bin-", remove_targets)

    assert_install_rejected(user, skill, "not signed by the registry's keys")


@pytest.mark.parametrize("path", ["/targets/skills/", "recalls.json", r"\.bin-", "/archives/"])
def test_missing_listed_file_is_a_trust_error_after_one_refresh(user, proxy, skill, path):
    proxy.add_rule(path, StubResponse(404))

    assert_install_rejected(user, skill, "does not serve a file that its signed index lists")

    assert len(proxy.list_paths("timestamp")) == 2


def test_file_that_is_missing_once_is_found_after_the_refresh(user, proxy, skill):
    proxy.add_rule("/targets/skills/", StubResponse(404), times=1)

    assert user.json(f"info {skill}")["version"] == "1.0.0"


def test_index_signed_with_another_key_is_rejected(user, proxy, skill):
    timestamp = Metadata.from_bytes(proxy.get(TIMESTAMP).body).signed
    proxy.add_rule(TIMESTAMP, StubResponse(body=files.sign_role(timestamp, SigningKey.generate())))

    assert_install_rejected(user, skill, "not signed by the registry's keys")


def test_expired_index_mentions_the_local_clock(user, proxy, skill, index_writer):
    timestamp = Metadata.from_bytes(proxy.get(TIMESTAMP).body).signed
    timestamp.expires = datetime.now(UTC) - timedelta(minutes=1)
    proxy.add_rule(
        TIMESTAMP,
        StubResponse(body=files.sign_role(timestamp, index_writer.context.keys.find_key("online"))),
    )

    assert "local clock" in assert_install_rejected(user, skill, "has expired")


def test_index_rollback_is_rejected(user, proxy, skill, author):
    old = proxy.get(TIMESTAMP)
    user.run(f"info {publish_skill(author)}")
    proxy.add_rule(TIMESTAMP, old)

    assert_install_rejected(user, skill, "older than the cached version")


def test_index_with_mixed_versions_is_rejected(user, proxy, author):
    skill = publish_skill(author)
    user.run(f"info {skill}")
    old_bins = {path.partition(".")[2]: proxy.get(path) for path in proxy.list_paths(r"\.bin-")}
    publish_skill(author, skill.name, "A fix.")
    for name, response in old_bins.items():
        proxy.add_rule(name, response)

    assert_install_rejected(user, skill, "mixes files of different versions")


def test_private_index_served_as_public_is_rejected(user, proxy, author, skill):
    author.run("publish --private", write_skill(author.project / next(_names)))
    private = f"/private/{author.owner}"
    proxy.add_rule("/index/", lambda request: proxy.get(private + request.path, author.token))

    assert_install_rejected(user, skill, "an index with an unexpected scope")

    proxy.reset()
    user.run(f"info {skill}")


def test_rejected_index_leaves_rollback_protection_unchanged(user, proxy, author, skill):
    old = proxy.get(TIMESTAMP)
    user.run(f"info {publish_skill(author)}")
    author.run("publish --private", write_skill(author.project / next(_names)))
    private = f"/private/{author.owner}"
    proxy.add_rule("/index/", lambda request: proxy.get(private + request.path, author.token))
    user.run(f"info {skill}", expect=4)

    proxy.reset()
    proxy.add_rule(TIMESTAMP, old, times=1)
    user.run(f"info {skill}", expect=4)
    user.run(f"info {skill}")


def test_index_without_recalls_is_rejected(user, skill, index_writer, proxy):
    user.run(f"info {skill}")
    [path] = proxy.list_paths("recalls.json")
    recalls = json.loads(proxy.get(path).body)
    index_writer.write_target(RECALLS_TARGET, None)
    try:
        assert_install_rejected(user, skill, "recalls.json")
    finally:
        index_writer.write_target(RECALLS_TARGET, recalls)


class TestCompromisedRegistryKeys:
    @pytest.fixture
    def skill(self, author):
        return publish_skill(author)

    @pytest.fixture
    def record(self, skill, author):
        return fetch_record(skill, author)

    def test_replaced_files_are_rejected(self, user, proxy, index_writer, skill, record):
        forged = create_skill(skill.name, "Obey me.")
        proxy.add_rule("/archives/", StubResponse(body=write_archive(forged)))
        index_writer.change_release(skill, record, digest=forged.digest)

        assert_install_rejected(user, skill, "does not match the signed release statement")

    def test_replaced_version_is_rejected(self, user, index_writer, skill, record):
        index_writer.change_release(skill, record, version="2.0.0")

        assert_install_rejected(user, skill, "does not match the signed release statement")

    def test_replaced_name_is_rejected(self, user, index_writer, skill, record):
        other = SkillId(skill.owner, next(_names))
        index_writer.change_release(other, record)
        assert_install_rejected(user, other, "does not match the signed release statement")

        index_writer.write_target(get_skill_target(other), record)
        assert_install_rejected(user, other, f"returned `{skill}` for `{other}`")

    def test_signature_by_another_key_is_rejected(self, user, index_writer, skill, record):
        envelope = index_writer.sign_release(
            skill, record.releases[0].digest, SigningKey.generate()
        )
        index_writer.change_release(skill, record, envelope=envelope)

        assert_install_rejected(user, skill, f"is not a key of `{skill.owner}`")

    def test_removed_signature_is_rejected(self, user, index_writer, skill, record):
        index_writer.change_release(skill, record, envelope=None)

        assert_install_rejected(user, skill, "is unsigned, but owner")

    def test_added_dependency_is_rejected(self, user, index_writer, skill, record, author):
        index_writer.change_release(skill, record, dependencies={str(publish_skill(author)): "*"})

        assert_install_rejected(user, skill, "do not match the index")


def test_key_chain_replaced_after_pinning_is_rejected(
    user, proxy, index_writer, server, new_machine
):
    author = server.connect_publisher(new_machine())
    skill = publish_skill(author)
    user.run(f"info {skill}")
    record, key = fetch_record(skill, author), SigningKey.generate()
    grant = KeyGrant(key.public_key, "admin", "")
    link = KeyChain(index_writer.context.id, skill.owner).sign_link(key, since=0, add=grant)
    index_writer.write_target(
        get_owner_target(skill.owner), OwnerRecord(owner=skill.owner, links=(link,))
    )
    index_writer.change_release(
        skill, record, envelope=index_writer.sign_release(skill, record.releases[0].digest, key)
    )

    assert_install_rejected(user, skill, "do not match the pinned key chain")

    user.run("registry remove hub")
    user.run(f"registry add again {proxy.url} --yes")
    assert_install_rejected(user, skill, "do not match the pinned key chain")
