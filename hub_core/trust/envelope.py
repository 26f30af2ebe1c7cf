"""DSSE envelopes, each with exactly one signature."""

from collections.abc import Mapping
from typing import Self, TypeVar

from msgspec import Struct

from hub_core.errors import TrustError
from hub_core.trust.keys import SigningKey, check_signature
from hub_core.trust.serialization import decode_json, encode_json
from hub_core.trust.statements import Payload

S = TypeVar("S", bound=Payload)


class Signature(Struct, frozen=True):
    keyid: str
    sig: bytes


class Envelope(Struct, frozen=True, rename="camel"):
    payload_type: str
    payload: bytes
    signatures: tuple[Signature, ...]

    @classmethod
    def sign(cls, statement: Payload, key: SigningKey) -> Self:
        payload = encode_json(statement)
        signature = key.sign(encode_pae(statement.PAYLOAD_TYPE, payload))
        return cls(statement.PAYLOAD_TYPE, payload, (Signature(key.id, signature),))

    @property
    def signer_id(self) -> str:
        """The claimed key id, which `verify_statement` verifies."""
        if len(self.signatures) != 1:
            raise TrustError(f"a statement has {len(self.signatures)} signatures, expected 1")
        return self.signatures[0].keyid

    def decode_unverified_statement(self, statement_type: type[S]) -> S:
        if self.payload_type != statement_type.PAYLOAD_TYPE:
            raise TrustError(
                f"the payload type of the statement is not `{statement_type.PAYLOAD_TYPE}`",
                details={"signed": self.payload_type, "expected": statement_type.PAYLOAD_TYPE},
            )
        return decode_json(self.payload, statement_type)

    def verify_statement(self, statement_type: type[S], public_keys: Mapping[str, str]) -> S:
        """Return the statement if one of `public_keys`, which are keyed by id, signed it."""
        if self.signer_id not in public_keys:
            raise TrustError(f"key {self.signer_id} is not an authorized signing key of the owner")
        message = encode_pae(self.payload_type, self.payload)
        check_signature(public_keys[self.signer_id], self.signatures[0].sig, message)
        return self.decode_unverified_statement(statement_type)


def encode_pae(payload_type: str, payload: bytes) -> bytes:
    """DSSE's pre-authentication encoding."""
    encoded_type = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(encoded_type), encoded_type, len(payload), payload)
