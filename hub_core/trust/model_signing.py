"""Verification of OpenSSF Model Signing (OMS) signatures that were made with a certificate.

A signature is a Sigstore bundle: a certificate chain, and a DSSE envelope around an in-toto
statement that lists the digest of each file.
"""

import hashlib
from collections.abc import Sequence
from typing import Annotated, Literal

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from msgspec import Meta, Struct, field

from hub_core.errors import TrustError
from hub_core.skill.ignore import IGNORE_FILES, IgnoreRules
from hub_core.skill.models import Skill
from hub_core.skill.paths import OMS_SIGNATURE_FILE
from hub_core.trust.certificates import verify_certificate_chain
from hub_core.trust.envelope import encode_pae
from hub_core.trust.serialization import decode_json

_MAX_CHAIN_LENGTH = 10
_MAX_LISTED_PATHS = 10
_HASHES_BY_CURVE = {
    "secp256r1": hashes.SHA256(),
    "secp384r1": hashes.SHA384(),
    "secp521r1": hashes.SHA512(),
}
_FILE_HASHES = ("sha256", "blake2b")
# `model_signing` omits these by default. It also omits `.github`, from which agents load content.
_UNSIGNED_GIT_FILES = (".gitattributes", ".gitignore")


class _Certificate(Struct, rename="camel"):
    raw_bytes: bytes


class _CertificateChain(Struct):
    certificates: Annotated[list[_Certificate], Meta(min_length=1, max_length=_MAX_CHAIN_LENGTH)]


class _VerificationMaterial(Struct):
    chain: _CertificateChain | None = field(name="x509CertificateChain", default=None)


class _Signature(Struct):
    sig: bytes


class _Envelope(Struct, rename="camel"):
    payload_type: Literal["application/vnd.in-toto+json"]
    payload: bytes
    signatures: tuple[_Signature]


class SignatureBundle(Struct, rename="camel"):
    media_type: Literal["application/vnd.dev.sigstore.bundle.v0.3+json"]
    verification_material: _VerificationMaterial
    dsse_envelope: _Envelope


class _Serialization(Struct):
    method: str
    hash_type: str
    ignore_paths: list[str] = []


class _Resource(Struct):
    name: str
    digest: str


class _Predicate(Struct):
    serialization: _Serialization
    resources: list[_Resource]


class SignedStatement(Struct, rename="camel"):
    statement_type: Literal["https://in-toto.io/Statement/v1"] = field(name="_type")
    predicate_type: Literal["https://model_signing/signature/v1.0"]
    predicate: _Predicate


def verify_model_signature(skill: Skill, roots: Sequence[x509.Certificate]) -> str:
    """Return the subject of the certificate that signed the files of `skill`."""
    if OMS_SIGNATURE_FILE not in skill.files:
        raise TrustError(f"it has no `{OMS_SIGNATURE_FILE}`")
    bundle = decode_json(skill.files[OMS_SIGNATURE_FILE].data, SignatureBundle)
    if (chain := bundle.verification_material.chain) is None:
        raise TrustError(
            "it was signed with a bare key or with Sigstore, and not a certificate chain"
        )
    signer = verify_certificate_chain([item.raw_bytes for item in chain.certificates], roots)
    _check_envelope(bundle.dsse_envelope, signer)
    _check_files(skill, decode_json(bundle.dsse_envelope.payload, SignedStatement).predicate)
    return signer.subject.rfc4514_string()


def _check_envelope(envelope: _Envelope, signer: x509.Certificate) -> None:
    key = signer.public_key()
    if not isinstance(key, ec.EllipticCurvePublicKey) or key.curve.name not in _HASHES_BY_CURVE:
        raise TrustError("the signer's key is not ECDSA on P-256, P-384 or P-521")
    message = encode_pae(envelope.payload_type, envelope.payload)
    try:
        key.verify(envelope.signatures[0].sig, message, ec.ECDSA(_HASHES_BY_CURVE[key.curve.name]))
    except InvalidSignature as error:
        raise TrustError("the signature does not match its statement and certificate") from error


def _check_files(skill: Skill, predicate: _Predicate) -> None:
    serialization = predicate.serialization
    if serialization.method != "files" or serialization.hash_type not in _FILE_HASHES:
        raise TrustError(
            f"it hashes {serialization.method} with {serialization.hash_type}; "
            f"expected files with {' or '.join(_FILE_HASHES)}"
        )
    signed = {resource.name: resource.digest for resource in predicate.resources}
    exempt = {OMS_SIGNATURE_FILE, *set(_UNSIGNED_GIT_FILES) & set(serialization.ignore_paths)}
    # Packing omits caches, and what a signed ignore file lists. An unsigned one could hide a file.
    name = next((name for name in IGNORE_FILES if name in signed and name in skill.files), "")
    rules = IgnoreRules(name, skill.files[name].data if name else b"")
    differences = {
        "changed": [
            path
            for path, data, _ in skill.files.values()
            if path in signed
            and hashlib.new(serialization.hash_type, data).hexdigest() != signed[path]
        ],
        "not signed": sorted(skill.files.keys() - signed.keys() - exempt),
        "missing": [
            path for path in signed if not (path in skill.files or rules.get_exclusion_reason(path))
        ],
    }
    if details := {label: _format_paths(paths) for label, paths in differences.items() if paths}:
        raise TrustError("its files differ from the signed files", details=details)


def _format_paths(paths: Sequence[str]) -> str:
    return ", ".join(paths[:_MAX_LISTED_PATHS]) + ", ..." * (len(paths) > _MAX_LISTED_PATHS)
