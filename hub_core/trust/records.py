"""The files of a registry's signed index, and where they are served."""

import hashlib
from typing import Literal, TypeVar

from msgspec import Struct, field

from hub_core.errors import SkillwardError
from hub_core.skill.names import SkillId
from hub_core.trust.envelope import Envelope
from hub_core.trust.serialization import (
    INDEX_FORMAT,
    Digest,
    IndexRecord,
    Name,
    Serial,
    decode_json,
)

RECALLS_TARGET = "recalls.json"
# Only a static mirror has these: a marker file and the search listings. Neither is signed.
MIRROR_FILE = "mirror.json"
MIRROR_LISTINGS = "listings.json"
# A field of the top-level targets. All of a registry's indexes share its root and keys, so this
# field prevents one index from being substituted for another.
SCOPE_FIELD = "x-skillward-scope"
PUBLIC_SCOPE = ""  # the others are `owner` and `owner/name`

ReleaseState = Literal["live", "yanked", "quarantined", "revoked", "purged"]
TrustLevel = Literal["publisher-signed", "registry-attested"]
Tier = Literal["official", "team", "personal"]


class ReleaseRecord(Struct, frozen=True, kw_only=True):
    version: str
    digest: Digest
    archive_size: int
    serial: Serial
    published: int  # Unix seconds
    envelope: Envelope | None  # none when only the registry attests it
    dependencies: dict[str, str] = {}
    state: ReleaseState = "live"
    reason: str = ""


class SkillRecord(IndexRecord, frozen=True, kw_only=True):
    """Every release of a skill that was ever served. Held releases are not listed."""

    owner: Name
    name: Name
    tier: Tier
    releases: tuple[ReleaseRecord, ...]
    tags: dict[str, str] = field(default_factory=dict)
    deprecation: str = ""
    successor: str = ""  # `owner/name`, after a deprecation or a transfer

    @property
    def id(self) -> SkillId:
        return SkillId(self.owner, self.name)


class OwnerRecord(IndexRecord, frozen=True, kw_only=True):
    owner: Name
    links: tuple[Envelope, ...]


R = TypeVar("R", bound=IndexRecord)


def decode_record(data: bytes, record_type: type[R]) -> R:
    if (version := decode_json(data, IndexRecord).format) != INDEX_FORMAT:
        raise SkillwardError(
            f"the registry's index has format {version}, expected {INDEX_FORMAT}",
            hint="upgrade skillward",
        )
    return decode_json(data, record_type)


def get_skill_target(skill: SkillId) -> str:
    return _build_target_path("skills", str(skill))


def get_owner_target(owner: str) -> str:
    return _build_target_path("owners", owner)


def get_scope_prefix(scope: str) -> str:
    """Return the path between a registry's URL and its `index/` and `archives/` paths."""
    return f"private/{scope.replace('/', '.')}/" if scope else ""


def get_archive_path(digest: str) -> str:
    return f"archives/{digest.removeprefix('sha256:')}.zip"


def _build_target_path(directory: str, name: str) -> str:
    return f"{directory}/{hashlib.sha256(name.encode()).hexdigest()[:32]}.json"
