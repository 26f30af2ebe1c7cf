import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from securesystemslib import dsse, signer

import hub_core
from hub_core.errors import SkillwardError, TrustError
from hub_core.skill.manifest import compute_digest
from hub_core.skill.names import SkillId
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import ChainChangedError, KeyChain
from hub_core.trust.keys import SECRET_KEY_PREFIX, SigningKey, check_public_key
from hub_core.trust.recalls import KnownRecalls, Recall, RecallList
from hub_core.trust.records import ReleaseRecord, decode_record
from hub_core.trust.serialization import encode_json
from hub_core.trust.statements import ActionStatement, KeyGrant, ReleaseStatement
from hub_core.trust.verify import verify_release
from tests.support.skills import create_skill

REGISTRY = compute_digest(b"first root")
NOTES = SkillId("acme", "notes")
SKILL = create_skill("notes")
ADMIN_KEY, CI_KEY, UNKNOWN_KEY = (SigningKey.from_secret(SECRET_KEY_PREFIX + n * 64) for n in "123")


def build_grant(key, role="admin"):
    return KeyGrant(key.public_key, role, "label")


def extend_chain(chain, key, *, since=1, **link):
    chain.append(chain.sign_link(key, since=since, **link))
    return chain


@pytest.fixture
def chain():
    first = extend_chain(KeyChain(REGISTRY, "acme"), ADMIN_KEY, since=3, add=build_grant(ADMIN_KEY))
    return extend_chain(first, ADMIN_KEY, add=build_grant(CI_KEY, "publish"))


def build_release(key=ADMIN_KEY, *, serial=5, skill=SKILL, **overrides):
    statement = ReleaseStatement(
        registry=REGISTRY, owner="acme", name="notes", version="1.0.0", digest=skill.digest
    )
    envelope = Envelope.sign(replace(statement, **overrides), key) if key else None
    return ReleaseRecord(
        version="1.0.0",
        digest=skill.digest,
        archive_size=1,
        serial=serial,
        published=0,
        envelope=envelope,
    )


def test_signed_release_verifies(chain):
    verified = verify_release(NOTES, build_release(CI_KEY), SKILL, chain)
    assert (verified.signer, verified.level) == (CI_KEY.id, "publisher-signed")


def test_another_dsse_implementation_accepts_our_envelope():
    envelope = build_release().envelope
    key = signer.SSlibKey(ADMIN_KEY.id, "ed25519", "ed25519", {"public": ADMIN_KEY.public_key})
    reference_envelope = dsse.Envelope.from_dict(json.loads(encode_json(envelope)))
    assert list(reference_envelope.verify([key], threshold=1)) == [ADMIN_KEY.id]


@pytest.mark.parametrize(
    "overrides",
    [
        {"name": "other"},
        {"owner": "other"},
        {"version": "1.0.1"},
        {"registry": compute_digest(b"another root")},
        {"digest": compute_digest(b"other files")},
    ],
)
def test_valid_statement_for_something_else_is_rejected(chain, overrides):
    with pytest.raises(TrustError, match="signed"):
        verify_release(NOTES, build_release(**overrides), SKILL, chain)


def test_statement_of_another_action_is_rejected(chain):
    yank = ActionStatement(registry=REGISTRY, owner="acme", name="notes", action="yank", revision=1)
    record = replace(build_release(), envelope=Envelope.sign(yank, ADMIN_KEY))
    with pytest.raises(TrustError, match="payload type"):
        verify_release(NOTES, record, SKILL, chain)


@pytest.mark.parametrize("signature_count", [0, 2])
def test_envelope_needs_exactly_one_signature(chain, signature_count):
    envelope = build_release().envelope
    envelope = replace(envelope, signatures=envelope.signatures * signature_count)
    with pytest.raises(TrustError, match="expected 1"):
        verify_release(NOTES, replace(build_release(), envelope=envelope), SKILL, chain)


def test_unknown_key_signature_under_the_owners_key_id_is_rejected(chain):
    envelope = build_release(UNKNOWN_KEY).envelope
    forged = replace(envelope, signatures=(replace(envelope.signatures[0], keyid=ADMIN_KEY.id),))
    with pytest.raises(TrustError, match="not valid"):
        verify_release(NOTES, replace(build_release(), envelope=forged), SKILL, chain)


@pytest.mark.parametrize(
    ("record", "skill", "cause"),
    [
        (build_release(UNKNOWN_KEY), SKILL, "not a key of `acme`"),
        (build_release(), create_skill(files={"extra.sh": ""}), "differs from what was published"),
        (build_release(None, serial=3), SKILL, "is unsigned"),
        (build_release(skill=create_skill("other")), create_skill("other"), "SKILL.md is `other`"),
        (replace(build_release(), dependencies={"a/b": "*"}), SKILL, "do not match the index"),
    ],
)
def test_release_is_rejected(chain, record, skill, cause):
    with pytest.raises(TrustError, match=cause):
        verify_release(NOTES, record, skill, chain)


def test_upload_from_before_the_first_key_is_registry_attested(chain):
    assert (
        verify_release(NOTES, build_release(None, serial=2), SKILL, chain).level
        == "registry-attested"
    )


def test_withdrawn_key_is_valid_only_for_earlier_releases(chain):
    extend_chain(chain, ADMIN_KEY, since=6, withdraw=[CI_KEY.id])
    extend_chain(chain, ADMIN_KEY, since=9, withdraw=[CI_KEY.id])
    assert verify_release(NOTES, build_release(CI_KEY, serial=5), SKILL, chain).signer == CI_KEY.id
    with pytest.raises(TrustError, match="withdrawn"):
        verify_release(NOTES, build_release(CI_KEY, serial=6), SKILL, chain)


@pytest.mark.parametrize(
    ("key", "link", "cause"),
    [
        (UNKNOWN_KEY, {"add": build_grant(UNKNOWN_KEY)}, "not a key"),
        (CI_KEY, {"add": build_grant(UNKNOWN_KEY)}, "requires `admin`"),
        (ADMIN_KEY, {"add": build_grant(CI_KEY)}, "already in the chain"),
        (ADMIN_KEY, {"withdraw": [ADMIN_KEY.id]}, "no key with the role `admin`"),
        (ADMIN_KEY, {"add": KeyGrant("01" + "00" * 31, "admin", "")}, "weak key"),
    ],
)
def test_rejected_link_changes_nothing(chain, key, link, cause):
    before = chain.pin, dict(chain.keys)
    with pytest.raises(TrustError, match=cause):
        extend_chain(chain, key, **link)
    assert (chain.pin, chain.keys) == before


def test_link_cannot_be_replayed_or_moved_to_another_owner(chain):
    with pytest.raises(TrustError, match="out of order"):
        chain.append(chain.links[1])
    with pytest.raises(TrustError, match="another registry or owner"):
        KeyChain(REGISTRY, "other", chain.links)


def test_pin_allows_extension_but_not_truncation_or_a_reset(chain):
    pin = chain.pin
    extend_chain(chain, ADMIN_KEY, withdraw=[CI_KEY.id]).check_pin(pin)
    with pytest.raises(ChainChangedError, match="do not match the pinned"):
        KeyChain(REGISTRY, "acme", chain.links[:1]).check_pin(pin)
    extend_chain(chain, UNKNOWN_KEY, since=9, add=build_grant(UNKNOWN_KEY), reset=True).check_pin(
        chain.pin
    )
    with pytest.raises(ChainChangedError, match="were reset"):
        chain.check_pin(pin)


@pytest.mark.parametrize(
    "public_key",
    [
        "00" * 32,
        "01" + "00" * 30 + "80",
        "ec" + "ff" * 30 + "7f",
        "ee" + "ff" * 30 + "7f",
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
        "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03fa",
    ],
)
def test_small_order_keys_are_rejected(public_key):
    with pytest.raises(TrustError, match="weak"):
        check_public_key(public_key)


def test_whitespace_around_a_secret_key_is_ignored():
    assert SigningKey.from_secret(f" {CI_KEY.to_secret()}\r\n").id == CI_KEY.id
    with pytest.raises(SkillwardError, match="64 hex digits"):
        SigningKey.from_secret(CI_KEY.to_secret()[:-1])


@pytest.mark.parametrize(
    ("history", "expected_state"),
    [
        ([("quarantined", 1), ("lifted", 2)], None),
        ([("quarantined", 3), ("lifted", 2)], "quarantined"),
        ([("revoked", 1), ("lifted", 2)], "revoked"),
    ],
)
def test_quarantine_can_be_lifted_and_revocation_cannot(history, expected_state):
    digests = {"digest": SKILL.digest, "content_digest": SKILL.manifest.content_digest}
    known = KnownRecalls(
        Recall(skill="acme/notes", version="1.0.0", state=state, reason="", at=at, **digests)
        for state, at in history
    )
    recall = known.find_by_release("acme/notes", SKILL.digest)
    assert (recall and recall.state) == expected_state
    assert known.find_by_content(SKILL.manifest.content_digest) == recall


def test_newer_index_format_asks_for_an_upgrade():
    with pytest.raises(SkillwardError, match="format 2"):
        decode_record(b'{"format": 2, "recalls": "changed"}', RecallList)


def test_only_the_verifier_builds_a_verified_release():
    sources = Path(hub_core.__file__).parents[1].glob("hub_*/**/*.py")
    builders = [p.name for p in sources if re.search(rb"\bVerifiedRelease\(", p.read_bytes())]
    assert builders == ["verify.py"]
