import base64
import json

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from hub_core.errors import TrustError
from hub_core.skill.loader import SkillLoader
from hub_core.trust.model_signing import verify_model_signature
from tests.support.model_signer import Identity
from tests.support.skills import write_skill

FILES = {"scripts/run.sh": "#!/bin/sh\n", "références/写.md": "Text.", ".gitattributes": "* -text"}


@pytest.fixture
def root(tmp_path):
    return Identity(tmp_path, "Root", is_ca=True)


@pytest.fixture
def signer(root):
    return root.issue_certificate("Intermediate", is_ca=True).issue_certificate("Signer")


@pytest.fixture
def directory(tmp_path):
    return write_skill(tmp_path / "notes", files=FILES)


def verify_directory(directory, root):
    return verify_model_signature(SkillLoader.from_path(directory).pack().skill, [root.certificate])


@pytest.mark.parametrize("curve", [ec.SECP256R1(), ec.SECP384R1(), ec.SECP521R1()])
@pytest.mark.parametrize("algorithm", ["sha256", "blake2"])
def test_each_curve_and_hash_verifies(directory, root, curve, algorithm):
    root.issue_certificate("Signer", curve=curve).sign_directory(directory, algorithm=algorithm)

    assert verify_directory(directory, root) == "CN=Signer"


def test_signature_outlives_its_certificate(directory, root):
    root.issue_certificate("Signer", issued_days_ago=400).sign_directory(directory)

    assert verify_directory(directory, root) == "CN=Signer"


def test_signed_files_that_packing_excludes_are_not_missing(directory, root, signer):
    files = {"__pycache__/a.pyc": "x", ".skillwardignore": "draft.md", "draft.md": "x"}
    signer.sign_directory(write_skill(directory, files=files))

    assert verify_directory(directory, root) == "CN=Signer"


@pytest.mark.parametrize(
    ("files", "expected_details"),
    [
        ({"scripts/run.sh": "#!/bin/sh\ntrue\n"}, {"changed": "scripts/run.sh"}),
        ({"extra.md": "x"}, {"not signed": "extra.md"}),
        ({".github/skills/a/SKILL.md": "x"}, {"not signed": ".github/skills/a/SKILL.md"}),
        ({"evals/case.md": "x"}, {"not signed": "evals/case.md"}),
        ({".gitignore": "scripts"}, {"missing": "scripts/run.sh"}),
    ],
)
def test_each_difference_is_named(directory, root, signer, files, expected_details):
    write_skill(signer.sign_directory(directory, ignored=["evals"]), files=files)

    with pytest.raises(TrustError) as raised:
        verify_directory(directory, root)

    assert raised.value.details == expected_details


@pytest.mark.parametrize(
    ("create_signer", "message"),
    [
        (lambda root: Identity(root.directory, "Root", is_ca=True).issue_certificate("A"), "chain"),
        (lambda root: root.issue_certificate("Not a CA").issue_certificate("A"), "chain"),
        (
            lambda root: root.issue_certificate(
                "CA", is_ca=True, usage="crl_sign"
            ).issue_certificate("A"),
            "chain",
        ),
        (lambda root: root.issue_certificate("Older than root", issued_days_ago=2000), "chain"),
        (lambda root: root.issue_certificate("A", usage="key_agreement"), "allows neither"),
    ],
)
def test_unauthorized_certificate_is_rejected(directory, root, create_signer, message):
    create_signer(root).sign_directory(directory)

    with pytest.raises(TrustError, match=message):
        verify_directory(directory, root)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"use_certificate": False}, "bare key"), ({"algorithm": "blake3"}, "with blake3")],
)
def test_unsupported_method_is_named(directory, root, signer, options, message):
    signer.sign_directory(directory, **options)

    with pytest.raises(TrustError, match=message):
        verify_directory(directory, root)


def edit_statement(bundle):
    statement = json.loads(base64.b64decode(bundle["dsseEnvelope"]["payload"]))
    statement["predicate"]["resources"].pop()
    bundle["dsseEnvelope"]["payload"] = base64.b64encode(json.dumps(statement).encode()).decode()


def get_certificates(bundle):
    return bundle["verificationMaterial"]["x509CertificateChain"]["certificates"]


@pytest.mark.parametrize(
    ("edit_bundle", "message"),
    [
        (edit_statement, "does not match its statement"),
        (lambda bundle: bundle["dsseEnvelope"]["signatures"].clear(), "malformed"),
        (lambda bundle: get_certificates(bundle).clear(), "malformed"),
        (lambda bundle: get_certificates(bundle)[0].update(rawBytes="AAAA"), "malformed"),
        (lambda bundle: get_certificates(bundle).pop(1), "does not chain"),
    ],
)
def test_edited_bundle_is_rejected(directory, root, signer, edit_bundle, message):
    path = signer.sign_directory(directory) / "skill.oms.sig"
    bundle = json.loads(path.read_bytes())
    edit_bundle(bundle)
    path.write_text(json.dumps(bundle))

    with pytest.raises(TrustError, match=message):
        verify_directory(directory, root)
