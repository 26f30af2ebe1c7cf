"""Ed25519 keys. A public key is serialized as 64 hex digits."""

import hashlib
import re
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from hub_core.errors import SkillwardError, TrustError

SECRET_KEY_PREFIX = "skillward-key-v1-"

_HEX_KEY = re.compile(r"[0-9a-f]{64}")
_FIELD_PRIME = 2**255 - 19
_ORDER_8_Y = 0x7A03AC9277FDC74EC6CC392CFA53202A0F67100D760B3CBA4FD84D3D706A17C7
# Anyone can sign for the eight points of small order, and `cryptography` accepts them as keys.
_SMALL_ORDER_Y = {0, 1, _FIELD_PRIME - 1, _ORDER_8_Y, _FIELD_PRIME - _ORDER_8_Y}


def compute_key_id(public_key: str) -> str:
    """Return the short fingerprint that users compare and type."""
    return hashlib.sha256(public_key.encode()).hexdigest()[:20]


def check_public_key(public_key: str) -> str:
    if not _HEX_KEY.fullmatch(public_key):
        raise TrustError("a public key is not 64 lowercase hex digits")
    y = int.from_bytes(bytes.fromhex(public_key), "little") % 2**255
    if y >= _FIELD_PRIME or y in _SMALL_ORDER_Y:
        raise TrustError(f"key {compute_key_id(public_key)} is a weak key: anyone can sign for it")
    return public_key


def check_signature(public_key: str, signature: bytes, message: bytes) -> None:
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(check_public_key(public_key)))
    try:
        key.verify(signature, message)
    except InvalidSignature as error:
        key_id = compute_key_id(public_key)
        raise TrustError(f"the signature of key {key_id} is not valid") from error


class SigningKey:
    def __init__(self, private_key: Ed25519PrivateKey) -> None:
        self._private_key = private_key
        self.public_key = private_key.public_key().public_bytes_raw().hex()
        self.id = compute_key_id(self.public_key)

    @classmethod
    def generate(cls) -> Self:
        return cls(Ed25519PrivateKey.generate())

    @classmethod
    def from_secret(cls, secret: str) -> Self:
        prefix, _, seed = secret.strip().rpartition("-")
        if f"{prefix}-" != SECRET_KEY_PREFIX or not _HEX_KEY.fullmatch(seed):
            raise SkillwardError(
                f"the signing key is not `{SECRET_KEY_PREFIX}` followed by 64 hex digits",
                hint="use the whole line that `skillward key create --ci` printed",
            )
        return cls(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(seed)))

    def to_secret(self) -> str:
        return SECRET_KEY_PREFIX + self._private_key.private_bytes_raw().hex()

    def sign(self, message: bytes) -> bytes:
        return self._private_key.sign(message)
