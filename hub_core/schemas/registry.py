"""Bodies of the registry API. None is signed: installs use only the index."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from hub_core.scan.report import Report, Verdict
from hub_core.trust.envelope import Envelope
from hub_core.trust.records import ReleaseState, Tier, TrustLevel
from hub_core.trust.serialization import Name
from hub_core.trust.statements import Action

API_VERSION = 1
MAX_LOOKUPS = 100

# `held` awaits a moderator or a reviewer, and `waiting` its owner's signature. None is served.
Status = ReleaseState | Literal["held", "waiting", "rejected"]
CaseKind = Literal["scan", "look-alike", "review", "quarantine", "clearance", "rescan", "report"]
ModerationAction = Literal[
    "approve",
    "reject",
    "dismiss",
    "quarantine",
    "lift",
    "revoke",
    "purge",
    "certify",
    "uncertify",
    "ban",
    "unban",
]

# PostgreSQL cannot store NUL in text.
Line = Annotated[str, Meta(max_length=1000, pattern=r"^[^\x00]*$")]
Text = Annotated[str, Meta(max_length=20_000, pattern=r"^[^\x00]*$")]
Topics = Annotated[tuple[Name, ...], Meta(max_length=12)]


class Problem(Struct, frozen=True):
    kind: str
    message: str
    hint: str | None = None
    details: dict[str, str] = {}


class ErrorBody(Struct, frozen=True):
    error: Problem


class RegistryInfo(Struct, frozen=True, kw_only=True):
    api: int = API_VERSION
    id: str  # the digest of `index/metadata/1.root.json`
    private: bool


class ReleaseNotes(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    private: bool | None = None  # applies to a new skill; must match an existing one
    changelog: Text = ""
    tags: Topics = ()
    topics: Topics | None = None
    origin: Line = ""  # where an import came from
    license: Line = ""  # when SKILL.md names none


class Upload(ReleaseNotes, frozen=True, kw_only=True):
    archive: bytes
    envelope: Envelope | None = None


class ReleaseInfo(Struct, frozen=True, kw_only=True):
    skill: str
    version: str
    digest: str
    state: Status
    reason: str
    serial: int | None
    level: TrustLevel
    signer: str | None
    publisher: str
    published: int
    verdict: Verdict
    cleared: bool  # whether it is served to clients that do not verify or scan
    archive_size: int
    dependencies: dict[str, str]
    changelog: str
    license: str
    origin: str


class PublishResponse(Struct, frozen=True):
    release: ReleaseInfo
    created: bool  # False if the same release was already published
    report: Report | None


class FileInfo(Struct, frozen=True):
    path: str
    sha256: str
    size: int
    executable: bool


class ReleaseDetail(Struct, frozen=True):
    release: ReleaseInfo
    files: list[FileInfo]
    report: Report | None  # None after a purge


class SkillInfo(Struct, frozen=True, kw_only=True):
    owner: str
    name: str
    description: str
    tier: Tier
    private: bool
    revision: int
    latest: str | None
    tags: dict[str, str]
    topics: list[str]
    deprecation: str
    successor: str
    stars: int
    downloads: int
    releases: list[ReleaseInfo]  # highest version first


class ActionRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """If the owner has a key, `envelope` is an `ActionStatement` with the same fields."""

    action: Action
    version: Line = ""
    argument: Line = ""
    reason: Line = ""
    envelope: Envelope | None = None


class SignatureRequest(Struct, frozen=True, forbid_unknown_fields=True):
    envelope: Envelope


class TopicList(Struct, frozen=True, forbid_unknown_fields=True):
    topics: Topics


class AbuseReportRequest(Struct, frozen=True, forbid_unknown_fields=True):
    reason: Line
    version: Line = ""


class KeyRecall(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Revoke every release that a key signed from the serial `since` on."""

    key: Line
    since: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    reason: Line


class CaseInfo(Struct, frozen=True, kw_only=True):
    id: int
    kind: CaseKind
    skill: str
    version: str
    state: Status
    verdict: Verdict
    reason: str
    opened_by: str
    opened: int
    outcome: str  # empty while it is open
    decided_by: str = ""
    decided: int | None = None
    decision_reason: str = ""


class QuarantinedRelease(Struct, frozen=True, kw_only=True):
    version: str
    reason: str
    imposed_by: str
    imposed: int


class QuarantineInfo(Struct, frozen=True, kw_only=True):
    skill: str
    reason: str  # empty unless the whole skill is quarantined
    imposed_by: str
    releases: list[QuarantinedRelease]


class Decision(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The target is a case, a skill with an optional version, or (for a ban) a user."""

    ruling: ModerationAction
    case: Annotated[int, Meta(ge=0, lt=2**31)] | None = None
    skill: Line = ""
    version: Line = ""
    user: Line = ""
    reason: Line = ""


class EventInfo(Struct, frozen=True, kw_only=True):
    id: int
    at: int
    actor: str
    action: str
    subject: str
    details: dict[str, str]


class DailyDownloads(Struct, frozen=True):
    day: str  # ISO 8601, in UTC
    downloads: int
