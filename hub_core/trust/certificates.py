"""X.509 certificates of signers outside the registry."""

import base64
from collections.abc import Sequence

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import ExtendedKeyUsageOID
from cryptography.x509.verification import (
    Criticality,
    ExtensionPolicy,
    Policy,
    PolicyBuilder,
    Store,
    VerificationError,
)

from hub_core.errors import TrustError

# cryptography parses some fields on first use, and then raises any of these.
_PARSE_ERRORS = (
    ValueError,
    UnsupportedAlgorithm,
    x509.DuplicateExtension,
    x509.InvalidVersion,
    x509.UnsupportedGeneralNameType,
)


def encode_pem_certificates(pem: bytes) -> tuple[str, ...]:
    """Return each certificate as base64 DER. Raise ValueError if `pem` has none."""
    try:
        certificates = x509.load_pem_x509_certificates(pem)
    except _PARSE_ERRORS as error:
        raise ValueError(error) from error
    encoded = (base64.b64encode(item.public_bytes(Encoding.DER)).decode() for item in certificates)
    return tuple(sorted(set(encoded)))


def decode_certificates(encoded: Sequence[str]) -> list[x509.Certificate]:
    try:
        return [x509.load_der_x509_certificate(base64.b64decode(text)) for text in encoded]
    except _PARSE_ERRORS as error:
        raise TrustError(f"a pinned root is not a certificate: {error}") from error


def describe_certificate(certificate: x509.Certificate) -> str:
    fingerprint = certificate.fingerprint(hashes.SHA256()).hex()[:16]
    return f"{certificate.subject.rfc4514_string()} (sha256:{fingerprint})"


def verify_certificate_chain(
    chain: Sequence[bytes], roots: Sequence[x509.Certificate]
) -> x509.Certificate:
    """Return the first certificate of `chain`, which is DER, if it may sign under `roots`.

    A signature has no trusted timestamp. As in `model_signing`, validity is evaluated at the time
    when the signing certificate was issued, so a signature outlives its certificate.
    """
    try:
        signer, *intermediates = map(x509.load_der_x509_certificate, chain)
        # The default policies are those of TLS, which require a host name.
        issuer_policy = (
            ExtensionPolicy.permit_all()
            .require_present(x509.BasicConstraints, Criticality.AGNOSTIC, None)
            .may_be_present(x509.KeyUsage, Criticality.AGNOSTIC, _check_issuer_usage)
        )
        verifier = (
            PolicyBuilder()
            .store(Store(list(roots)))
            .time(signer.not_valid_before_utc)
            .extension_policies(ca_policy=issuer_policy, ee_policy=ExtensionPolicy.permit_all())
            .build_client_verifier()
        )
        try:
            verifier.verify(signer, intermediates)
        except VerificationError as error:
            raise TrustError(
                "its certificate does not chain to the signer root",
                details={
                    "signer": describe_certificate(signer),
                    "root": "; ".join(map(describe_certificate, roots)),
                    "cause": str(error),
                },
            ) from error
        if not _allows_signing(signer):
            raise TrustError("its certificate allows neither digital signatures nor code signing")
    except _PARSE_ERRORS as error:
        raise TrustError(f"a certificate is malformed: {error}") from error
    return signer


def _check_issuer_usage(_: Policy, _issuer: x509.Certificate, usage: x509.KeyUsage | None) -> None:
    if usage and not usage.key_cert_sign:
        raise ValueError("the issuer's key usage lacks keyCertSign")


def _allows_signing(certificate: x509.Certificate) -> bool:
    return any(
        (isinstance(value, x509.KeyUsage) and value.digital_signature)
        or (isinstance(value, x509.ExtendedKeyUsage) and ExtendedKeyUsageOID.CODE_SIGNING in value)
        for value in (extension.value for extension in certificate.extensions)
    )
