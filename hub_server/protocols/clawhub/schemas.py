"""ClawHub response bodies. Its client fails on an unknown value for a known key."""

from hub_core.errors import ApprovalRequiredError
from hub_core.formatting import escape_unprintable
from hub_server.protocols.cleared_releases import ClearedRelease, list_cleared_releases
from hub_server.protocols.responses import Json, format_error
from hub_server.storage.tables.catalog import SkillRow

CLEAN = {"status": "clean", "passed": True, "hasWarnings": False}


def describe_skill(skill: SkillRow, latest: ClearedRelease | None) -> Json:
    cleared_versions = {cleared.release.version for cleared in list_cleared_releases(skill)}
    tags = {tag: version for tag, version in skill.tags.items() if version in cleared_versions}
    return {
        "slug": skill.name,
        "displayName": skill.name,
        "ownerHandle": skill.owner,
        "summary": latest and latest.summary,
        "topics": skill.topics,
        "tags": tags | ({"latest": latest.release.version} if latest else {}),
        "stats": {
            "stars": skill.stars,
            "downloads": skill.downloads,
            "versions": len(cleared_versions),
        },
        "createdAt": skill.created * 1000,
        "updatedAt": skill.updated * 1000,
    }


def describe_list_item(cleared: ClearedRelease) -> Json:
    skill = cleared.release.skill
    return describe_skill(skill, cleared) | {
        "source": "clawhub",  # OpenClaw drops anything else
        "publisher": {
            "handle": skill.owner,
            "displayName": skill.owner,
            "image": None,
            "kind": "org" if skill.tier == "team" else "user",
            "official": skill.tier == "official",
        },
        "version": cleared.release.version,
        "latestVersion": describe_version(cleared),
    }


def describe_version(cleared: ClearedRelease) -> Json:
    release = cleared.release
    return {
        "version": release.version,
        "createdAt": release.published * 1000,
        "changelog": "\n".join(map(escape_unprintable, release.changelog.splitlines())),
        "statedLicense": release.license,  # `license` accepts only ClawHub's own license
        "security": CLEAN | {"hasWarnings": release.verdict != "pass"},
    }


def describe_moderation(error: ApprovalRequiredError) -> Json:
    # If either flag is set, the client prints a generic message instead of the reason.
    flags = {"isSuspicious": False, "isMalwareBlocked": False, "verdict": "suspicious"}
    # The client truncates `summary`, but prints `legacyReason` in full.
    return flags | {"legacyReason": format_error(error), "reasonCodes": [], "evidence": []}
