"""The fields of ClawHub's responses that the client reads."""

from typing import Annotated

from msgspec import Meta, Struct


class _Schema(Struct, rename="camel"):
    pass


class InstallReference(_Schema):
    reference: str = ""


class SkillSummary(_Schema):
    """A search result or a catalog item."""

    slug: str | None = None
    # For `source="skills-sh"`, a GitHub account that is unrelated to any ClawHub publisher.
    owner_handle: str | None = None
    source: str = "clawhub"
    install: InstallReference | None = None
    version: str | None = None
    summary: str | None = None


class SearchResults(_Schema):
    results: list[SkillSummary]


class CatalogPage(_Schema):
    items: list[SkillSummary]
    next_cursor: str | None = None


class SecurityStatus(_Schema):
    status: str | None = None


class SkillVersion(_Schema):
    version: str
    license: str | None = None
    stated_license: str | None = None  # sent only by a Skillward server
    security: SecurityStatus | None = None


class SkillVersionResponse(_Schema):
    version: SkillVersion


class ModerationFlags(_Schema):
    is_suspicious: bool = False
    is_malware_blocked: bool = False
    verdict: str | None = None


class SkillOwner(_Schema):
    handle: str | None = None


class SkillMetadata(_Schema):
    slug: str = ""
    tags: dict[str, str] = {}


class SkillResponse(_Schema):
    skill: SkillMetadata | None = None
    latest_version: SkillVersion | None = None
    owner: SkillOwner | None = None
    moderation: ModerationFlags | None = None


class GitHubLocation(_Schema):
    repo: Annotated[str, Meta(pattern=r"^[\w.-]+/[\w.-]+\Z")]
    path: str
    commit: Annotated[str, Meta(pattern=r"^[0-9a-f]{40}\Z")]


class InstallResolution(_Schema):
    github: GitHubLocation | None = None


class SecurityVerdict(_Schema):
    reasons: list[str]
    security: SecurityStatus | None = None


class SecurityVerdicts(_Schema):
    items: list[SecurityVerdict]  # in request order


class ErrorResponse(_Schema):
    message: str = ""
    reason: str = ""
    matches: list[SkillSummary] = []  # for an ambiguous slug
