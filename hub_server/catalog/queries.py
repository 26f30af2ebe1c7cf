"""Read access for a caller. A hidden skill or release raises the same error as a missing one."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import msgspec
from semver import Version
from sqlalchemy import bindparam, select, tuple_
from sqlalchemy.orm import selectinload

from hub_core.errors import ApprovalRequiredError
from hub_core.scan.report import Report
from hub_core.schemas.registry import FileInfo, ReleaseDetail, ReleaseInfo, SkillInfo
from hub_core.skill.archive import read_archive
from hub_core.skill.manifest import ManifestEntry
from hub_core.skill.models import Skill
from hub_core.skill.names import SkillId, is_registry_name, normalize_name
from hub_core.skill.versions import parse_version
from hub_server.accounts.authorization import Caller
from hub_server.catalog.streaming import load_archive
from hub_server.context import Transaction
from hub_server.errors import NotFoundError
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow

LATEST = "latest"

# Statements that every publish runs are built once, since building costs more than executing.
_SELECT_SKILL = select(SkillRow).filter_by(owner=bindparam("owner"), name=bindparam("name"))


def get_skill(tx: Transaction, ref: SkillId) -> SkillRow | None:
    """Look up a skill without an access check."""
    if not all(map(is_registry_name, ref)):
        return None
    return tx.scalar(_SELECT_SKILL, ref._asdict())


def is_insider(caller: Caller, skill: SkillRow) -> bool:
    """Whether `caller` may see releases that are not served."""
    return caller.is_moderator or caller.has_access("publish", skill.owner, skill.name)


def can_see(caller: Caller, skill: SkillRow) -> bool:
    is_readable = skill.indexed and caller.can_read(skill.owner, skill.name, skill.private)
    return is_readable or is_insider(caller, skill)


def find_skill(tx: Transaction, caller: Caller, ref: SkillId) -> SkillRow:
    skill = get_skill(tx, ref)
    if skill is None or not can_see(caller, skill):
        raise NotFoundError(
            f"there is no skill `{ref}`",
            hint="check the name with `skillward search`; a private skill needs `skillward login`",
        )
    return skill


def list_visible_releases(caller: Caller, skill: SkillRow) -> list[ReleaseRow]:
    """Return the releases that `caller` can see, highest version first."""
    sees_all = is_insider(caller, skill)
    releases = (release for release in skill.releases if release.serial or sees_all)
    return sorted(releases, key=lambda release: get_version_sort_key(release.version), reverse=True)


@lru_cache(maxsize=20_000)
def get_version_sort_key(text: str) -> tuple[int, int, int, Version]:
    """The leading integers decide most comparisons, much faster than `Version` does."""
    version = parse_version(text)
    return version.major, version.minor, version.patch, version


def find_release(
    tx: Transaction, caller: Caller, ref: SkillId, version: str = LATEST
) -> ReleaseRow:
    """`version` may be a tag. With no live release, `latest` is the highest visible version."""
    skill = find_skill(tx, caller, ref)
    if version != LATEST:
        return find_release_by_version(caller, skill, skill.tags.get(version, version))
    if skill.latest_id:
        return tx.get_one(ReleaseRow, skill.latest_id)
    return list_visible_releases(caller, skill)[0]


def find_release_by_version(caller: Caller, skill: SkillRow, version: str) -> ReleaseRow:
    for release in skill.releases:
        if release.version == version and (release.serial or is_insider(caller, skill)):
            return release
    raise NotFoundError(
        f"`{skill.ref}` has no version `{version}`",
        hint=f"`skillward info {skill.ref}` lists its versions",
    )


def get_skill_info(tx: Transaction, caller: Caller, ref: SkillId) -> SkillInfo:
    return describe_skill(caller, find_skill(tx, caller, ref))


def list_skill_infos(tx: Transaction, caller: Caller, refs: Iterable[SkillId]) -> list[SkillInfo]:
    """Describe the skills in `refs` that `caller` can see."""
    skill_ids = list(refs)
    query = select(SkillRow).where(
        # The first condition lets SQLite use its index.
        SkillRow.normalized_name.in_([normalize_name(ref.name) for ref in skill_ids]),
        tuple_(SkillRow.owner, SkillRow.name).in_(skill_ids),
    )
    skills = tx.scalars(query.options(selectinload(SkillRow.releases)))
    return [describe_skill(caller, skill) for skill in skills if can_see(caller, skill)]


def get_release_detail(
    tx: Transaction, caller: Caller, ref: SkillId, version: str = LATEST
) -> ReleaseDetail:
    release = find_release(tx, caller, ref, version)
    files = [FileInfo(*entry) for entry in iter_manifest_entries(release)]
    return ReleaseDetail(describe_release(release), files, load_report(release))


def find_readable_release(
    tx: Transaction, caller: Caller, ref: SkillId, version: str = LATEST
) -> ReleaseRow:
    """Find a release whose files `caller` may read."""
    release = find_release(tx, caller, ref, version)
    if release.state == "purged":
        raise NotFoundError(f"{release.label} was purged: {release.reason}")
    if not release.is_served and not is_insider(caller, release.skill):
        raise ApprovalRequiredError(
            f"{release.label} was {release.state}: {release.reason}",
            hint=f"choose another version; `skillward info {ref}` lists them",
        )
    return release


def load_release_files(
    tx: Transaction, caller: Caller, ref: SkillId, version: str = LATEST
) -> Skill:
    return read_archive(load_release_archive(tx, find_readable_release(tx, caller, ref, version)))


def load_release_archive(tx: Transaction, release: ReleaseRow) -> bytes:
    return load_archive(tx.context.blobs, release.digest, release.label)


def iter_manifest_entries(release: ReleaseRow) -> Iterator[ManifestEntry]:
    """Parse the stored manifest without validation: the registry wrote it from validated files."""
    for line in filter(None, release.manifest.split("\n")):
        sha256, size, mode, path = line.split(" ", 3)
        yield ManifestEntry(path, sha256, int(size), mode == "x")


def load_report(release: ReleaseRow) -> Report | None:
    return msgspec.json.decode(release.report, type=Report) if release.report else None


def describe_skill(caller: Caller, skill: SkillRow) -> SkillInfo:
    releases = list_visible_releases(caller, skill)
    return SkillInfo(
        owner=skill.owner,
        name=skill.name,
        description=skill.description,
        tier=skill.tier,
        private=skill.private,
        revision=skill.revision,
        latest=next(
            (release.version for release in releases if release.id == skill.latest_id), None
        ),
        tags=skill.tags,
        topics=skill.topics,
        deprecation=skill.deprecation,
        successor=skill.successor,
        stars=skill.stars,
        downloads=skill.downloads,
        releases=[describe_release(release) for release in releases],
    )


def describe_release(release: ReleaseRow) -> ReleaseInfo:
    return ReleaseInfo(
        skill=str(release.skill.ref),
        version=release.version,
        digest=release.digest,
        state=release.state,
        reason=release.reason,
        serial=release.serial,
        level=release.level,
        signer=release.signer,
        publisher=release.publisher,
        published=release.published,
        verdict=release.verdict,
        cleared=release.cleared,
        archive_size=release.archive_size,
        dependencies=release.dependencies,
        changelog=release.changelog,
        license=release.license,
        origin=release.origin,
    )
