"""Signed statements. Each kind has its own payload type, so none can be replayed as another.

`registry` is the digest of the registry's first root, which is independent of its URL.
"""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from hub_core.trust.serialization import Digest, Name, Serial

# In ascending order: `publish` signs releases, `maintain` also acts on them, `admin` also on keys.
KeyRole = Literal["publish", "maintain", "admin"]
Action = Literal["yank", "unyank", "revoke", "purge", "tag", "deprecate", "transfer", "visibility"]


class Payload(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    PAYLOAD_TYPE: ClassVar[str]


class Statement(Payload, frozen=True, kw_only=True):
    registry: Digest
    owner: Name


class ReleaseStatement(Statement, frozen=True, kw_only=True):
    PAYLOAD_TYPE = "application/vnd.skillward.release.v1+json"

    name: Name
    version: str
    digest: Digest


class ActionStatement(Statement, frozen=True, kw_only=True):
    """A change to a published skill. `revision` is the skill's current one, to prevent replay."""

    PAYLOAD_TYPE = "application/vnd.skillward.action.v1+json"

    name: Name
    action: Action
    revision: int
    version: str = ""
    argument: str = ""  # the tag, the successor, the new owner, or `public` or `private`
    reason: str = ""


class KeyGrant(Struct, frozen=True, forbid_unknown_fields=True):
    public_key: str
    role: KeyRole
    label: Annotated[str, Meta(max_length=200)]


class KeyStatement(Statement, frozen=True, kw_only=True):
    """One link of an owner's key chain. A rotation both adds and withdraws.

    `since` is the serial from which the link applies: withdrawn keys are valid only for earlier
    releases. It is the registry's next serial, or an earlier one after a theft.
    """

    PAYLOAD_TYPE = "application/vnd.skillward.key.v1+json"

    previous: Digest | None  # of the previous link
    since: Serial
    add: KeyGrant | None = None
    withdraw: tuple[str, ...] = ()  # key ids
    reset: bool = False  # withdraws every key; an administrator allows it after a loss
