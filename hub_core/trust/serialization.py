"""The JSON form of signed statements and index records."""

from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from hub_core.errors import TrustError
from hub_core.skill.manifest import DIGEST_PATTERN
from hub_core.skill.names import MAX_NAME_LENGTH, NAME_PATTERN

INDEX_FORMAT = 1

Name = Annotated[str, Meta(pattern=rf"^{NAME_PATTERN}\Z", max_length=MAX_NAME_LENGTH)]
Digest = Annotated[str, Meta(pattern=DIGEST_PATTERN)]
# A release's sequence number among all that the registry accepted, starting at 1.
Serial = Annotated[int, Meta(ge=0)]

T = TypeVar("T")


class IndexRecord(Struct, frozen=True, kw_only=True):
    """A file of the index."""

    format: int = INDEX_FORMAT


def encode_json(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def decode_json(data: bytes, value_type: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=value_type)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise TrustError(f"malformed {value_type.__name__}: {error}") from error
