"""Catalog tables. Times are Unix seconds."""

from sqlalchemy import BigInteger, ForeignKey, Index, String, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from hub_core.scan.report import Verdict
from hub_core.schemas.registry import CaseKind, Status
from hub_core.skill.names import SkillId
from hub_core.trust.records import Tier, TrustLevel
from hub_server.storage.database import Base, create_partial_index
from hub_server.storage.queries import SERVED as SERVED

IS_SKILL_QUARANTINED = text("quarantine_reason <> ''")


class SkillRow(Base):
    __tablename__ = "skills"
    __table_args__ = (
        UniqueConstraint("owner", "name"),
        UniqueConstraint("twin_key", "owner"),
        create_partial_index("ix_skills_quarantined", "id", where=IS_SKILL_QUARANTINED),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    owner: Mapped[str]
    name: Mapped[str]
    normalized_name: Mapped[str] = mapped_column("twin_key")
    private: Mapped[bool]
    tier: Mapped[Tier] = mapped_column(String, index=True)
    revision: Mapped[int] = mapped_column(default=0)  # incremented per action, against replay
    indexed: Mapped[bool] = mapped_column(default=False)  # whether a release was ever served
    # The default release; a skill without one is not listed. A foreign key would create a cycle.
    latest_id: Mapped[int | None]
    description: Mapped[str] = mapped_column(default="")
    tags: Mapped[dict[str, str]] = mapped_column(default=dict)
    topics: Mapped[list[str]] = mapped_column(default=list)
    deprecation: Mapped[str] = mapped_column(default="")
    successor: Mapped[str] = mapped_column(default="")
    transferred: Mapped[bool] = mapped_column(default=False)
    # Set by a quarantine of the whole skill, which also holds its new releases.
    quarantine_reason: Mapped[str] = mapped_column(default="", server_default="")
    stars: Mapped[int] = mapped_column(default=0, index=True)
    downloads: Mapped[int] = mapped_column(default=0, index=True)
    created: Mapped[int] = mapped_column(BigInteger)
    updated: Mapped[int] = mapped_column(BigInteger, index=True)

    releases: Mapped[list["ReleaseRow"]] = relationship(back_populates="skill")

    @property
    def ref(self) -> SkillId:
        return SkillId(self.owner, self.name)


class ReleaseRow(Base):
    __tablename__ = "releases"
    __table_args__ = (UniqueConstraint("skill_id", "version"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    skill_id: Mapped[int] = mapped_column(ForeignKey("skills.id"))
    version: Mapped[str]
    digest: Mapped[str] = mapped_column(index=True)
    content_digest: Mapped[str] = mapped_column(index=True)
    archive_size: Mapped[int]
    archive_sha256: Mapped[str | None]  # a release from version 0.1.0 gets it when it is rescanned
    state: Mapped[Status] = mapped_column(String)
    reason: Mapped[str] = mapped_column(default="")
    serial: Mapped[int | None] = mapped_column(unique=True)  # allocated when first served
    envelope: Mapped[bytes | None]
    signer: Mapped[str | None] = mapped_column(index=True)
    publisher: Mapped[str] = mapped_column(index=True)
    published: Mapped[int] = mapped_column(BigInteger)
    verdict: Mapped[Verdict] = mapped_column(String, default="block")
    ruleset: Mapped[str] = mapped_column(default="", index=True)
    approved: Mapped[bool] = mapped_column(default=False)  # a moderator accepted its findings
    was_public: Mapped[bool] = mapped_column(default=False)  # so its recall is public too
    yanked: Mapped[bool] = mapped_column(default=False)  # preserved during a quarantine
    recalled_ms: Mapped[int | None] = mapped_column(BigInteger, index=True)
    recalls_copies: Mapped[bool] = mapped_column(default=False)
    pending_tags: Mapped[list[str]] = mapped_column("wanted_tags", default=list)  # set when served
    dependencies: Mapped[dict[str, str]]
    changelog: Mapped[str]
    license: Mapped[str]
    origin: Mapped[str]
    manifest: Mapped[str] = mapped_column(deferred=True)
    report: Mapped[bytes | None] = mapped_column(deferred=True)
    fingerprint: Mapped[bytes | None]  # set for a recalled release
    segment_pairs: Mapped[bytes | None] = mapped_column(deferred=True)

    skill: Mapped[SkillRow] = relationship(back_populates="releases")

    @property
    def label(self) -> str:
        return f"`{self.skill.ref}` {self.version}"

    @property
    def level(self) -> TrustLevel:
        return "publisher-signed" if self.signer else "registry-attested"

    @property
    def is_served(self) -> bool:
        return self.state in SERVED

    @property
    def cleared(self) -> bool:
        """Whether it may be served to clients that neither verify nor scan."""
        return self.is_served and (self.verdict == "pass" or self.approved)


class CaseRow(Base):
    """An entry in the moderation queue."""

    __tablename__ = "cases"
    __table_args__ = (Index(None, "outcome", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    release_id: Mapped[int] = mapped_column(ForeignKey("releases.id"), index=True)
    kind: Mapped[CaseKind] = mapped_column(String)
    reason: Mapped[str]
    opened_by: Mapped[str]
    opened: Mapped[int] = mapped_column(BigInteger)
    outcome: Mapped[str] = mapped_column(default="")
    decided_by: Mapped[str] = mapped_column(default="", server_default="")
    decided_ms: Mapped[int] = mapped_column(BigInteger, default=0, server_default="0")
    decision_reason: Mapped[str] = mapped_column(default="", server_default="")

    release: Mapped[ReleaseRow] = relationship()


class StarRow(Base):
    __tablename__ = "stars"

    skill_id: Mapped[int] = mapped_column(ForeignKey("skills.id"), primary_key=True)
    user_name: Mapped[str] = mapped_column(primary_key=True, index=True)


class DailyDownloadsRow(Base):
    __tablename__ = "download_days"

    skill_id: Mapped[int] = mapped_column(ForeignKey("skills.id"), primary_key=True)
    day: Mapped[int] = mapped_column(primary_key=True)  # days since the epoch, in UTC
    downloads: Mapped[int]


class DownloadMarkerRow(Base):
    """Records that a visitor's download of a skill has been counted."""

    __tablename__ = "download_marks"

    visit_hash: Mapped[str] = mapped_column("mark", primary_key=True)
    day: Mapped[int] = mapped_column(index=True)


class StagedFileRow(Base):
    __tablename__ = "staged_files"

    user_name: Mapped[str] = mapped_column(primary_key=True)
    ticket: Mapped[str] = mapped_column(primary_key=True)
    expires: Mapped[int] = mapped_column(BigInteger, index=True)
    size: Mapped[int]
    data: Mapped[bytes]
