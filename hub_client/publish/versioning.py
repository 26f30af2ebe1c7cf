"""Choosing a release's version, given the published versions."""

from collections.abc import Sequence
from typing import NamedTuple

from semver import Version

from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.schemas.registry import ReleaseInfo
from hub_core.skill.models import Skill
from hub_core.skill.versions import FIRST_VERSION, parse_version


class VersionSelection(NamedTuple):
    version: str
    existing: ReleaseInfo | None = None  # the release that already has these files
    note: str = ""


def choose_version(
    skill: Skill, requested: Version | None, releases: Sequence[ReleaseInfo]
) -> VersionSelection:
    """Use `requested`, else the frontmatter's version, else 1.0.0 or the next patch."""
    published = {parse_version(release.version): release for release in releases}
    declared, note = (
        (requested, "") if requested else _parse_declared_version(skill.document.version)
    )
    if declared in published and (release := published[declared]).digest == skill.digest:
        return VersionSelection(release.version, release)
    if not requested and (latest := _find_latest_with_digest(skill.digest, published)):
        return VersionSelection(latest.version, latest)
    if declared in published:
        remedy = "pass a new `--version`" if requested else f"raise `version` in {skill.main_file}"
        raise SkillwardError(
            f"`{releases[0].skill}` {declared} is already published with a different digest",
            hint=f"releases are immutable: {remedy}, such as {_compute_next_patch(published)}",
        )
    return VersionSelection(str(declared or _compute_next_patch(published)), note=note)


def choose_imported_version(
    skill: Skill, origin_version: str, releases: Sequence[ReleaseInfo]
) -> VersionSelection:
    """The origin may change files without a new version, so fall back to the next patch."""
    published = {parse_version(release.version): release for release in releases}
    if latest := _find_latest_with_digest(skill.digest, published):
        return VersionSelection(latest.version, latest)
    declared, note = _parse_declared_version(origin_version or skill.document.version)
    if declared and published and declared <= _get_highest_version(published):
        declared, note = None, f"its own version, {declared}, is not above those already imported"
    return VersionSelection(str(declared or _compute_next_patch(published)), note=note)


def _parse_declared_version(text: str) -> tuple[Version | None, str]:
    try:
        return (parse_version(text) if text else None), ""
    except InvalidSkillError:
        return None, f"`version: {text}` is not SemVer, so it was not used"


def _find_latest_with_digest(
    digest: str, published: dict[Version, ReleaseInfo]
) -> ReleaseInfo | None:
    """Older releases are ignored, because reverting to their files is a new release."""
    latest_releases = (
        (published[_get_highest_version(published)], published[max(published)]) if published else ()
    )
    return next((release for release in latest_releases if release.digest == digest), None)


def _get_highest_version(published: dict[Version, ReleaseInfo]) -> Version:
    return max(published, key=lambda version: (not version.prerelease, version))


def _compute_next_patch(published: dict[Version, ReleaseInfo]) -> Version:
    return _get_highest_version(published).next_version("patch") if published else FIRST_VERSION
