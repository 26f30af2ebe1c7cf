"""Authenticated encryption of small values, under a secret that only one browser holds."""

import base64
import hmac
from typing import TypeVar

import msgspec
from cryptography.fernet import Fernet, InvalidToken

T = TypeVar("T")


def encrypt_value(secret: bytes, value: object) -> bytes:
    return _create_cipher(secret).encrypt(msgspec.msgpack.encode(value))


def decrypt_value(secret: bytes, ciphertext: bytes, value_type: type[T]) -> T | None:
    """Return None unless `ciphertext` was encrypted under `secret`."""
    try:
        return msgspec.msgpack.decode(_create_cipher(secret).decrypt(ciphertext), type=value_type)
    except (InvalidToken, msgspec.DecodeError):
        return None


def _create_cipher(secret: bytes) -> Fernet:
    # The database stores the plain SHA-256 of each secret, so the key must differ from it.
    return Fernet(base64.urlsafe_b64encode(hmac.digest(secret, b"encryption", "sha256")))
