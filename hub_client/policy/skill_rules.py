"""Matching skills by name, version and digest."""

from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from hub_client.policy.rules import PolicyRules, SkillSelector
from hub_client.project.lockfile import LockEntry, Release
from hub_core.errors import InvalidSkillError
from hub_core.scan.report import Report
from hub_core.skill.names import slugify
from hub_core.skill.versions import parse_version


def find_denied_skills(
    rules: PolicyRules, report: Report, entry: LockEntry | None, *, is_verified: bool
) -> Iterator[tuple[str, str]]:
    """Yield the rule and the reason. `entry` holds the lockfile's claims about the files."""
    for selector in rules.skills:
        has_name = bool(selector.name) and fnmatchcase(slugify(report.name), selector.name)
        if (
            selector.digest == report.digest
            or (entry and selects_release(selector, entry))
            or (has_name and not selector.owner)
        ):
            yield "deny.skills", f"`{selector.text}` is denied"
        # Otherwise a manual copy would bypass the rule. `owner/*` says nothing about names.
        elif has_name and not is_verified and selector.name.strip("*"):
            yield "deny.skills", f"its origin is unverified, and its name matches `{selector.text}`"
        elif entry and (name := _find_plugin_skill(selector, entry)):
            yield "deny.skills", f"it contains the skill `{name}`, and `{selector.text}` is denied"


def selects_release(selector: SkillSelector, release: Release) -> bool:
    owner, _, name = release.skill.partition("/")
    if not (
        name and fnmatchcase(name, selector.name) and fnmatchcase(owner, selector.owner or "*")
    ):
        return False
    with suppress(InvalidSkillError):  # a lockfile can claim any version
        version = parse_version(release.version)
        # A range covers the pre-releases of its versions, which `allows` alone excludes.
        candidates = (version, version.finalize_version())
        return not selector.versions or any(map(selector.versions.allows, candidates))
    return True


def _find_plugin_skill(selector: SkillSelector, entry: LockEntry) -> str | None:
    if not entry.plugin or selector.owner:
        return None
    manifest = entry.manifest if selector.digest else None
    for name, path in entry.plugin.skills.items():
        if manifest and manifest.extract_directory(f"{path}/").digest == selector.digest:
            return name
        if fnmatchcase(name, selector.name):
            return name
    return None
