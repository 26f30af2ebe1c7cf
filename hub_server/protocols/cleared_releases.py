"""Cleared releases: the only ones served to clients that neither verify nor scan."""

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from sqlalchemy import Select, select
from sqlalchemy.orm import selectinload

from hub_core.errors import ApprovalRequiredError
from hub_core.formatting import escape_unprintable, truncate_text
from hub_core.skill.manifest import Manifest
from hub_core.skill.names import SkillId
from hub_core.skill.paths import SKILL_FILE
from hub_server.accounts.authorization import Caller
from hub_server.accounts.owners import get_owner
from hub_server.catalog.lifecycle import get_preference_key
from hub_server.catalog.queries import (
    LATEST,
    can_see,
    find_release,
    find_skill,
    iter_manifest_entries,
    load_report,
)
from hub_server.catalog.streaming import DamagedArchiveError, check_known_damage
from hub_server.context import Transaction
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow

T = TypeVar("T")
ReleaseFunction = Callable[[Transaction, "ClearedRelease"], T]

_MAX_CACHED_RELEASES = 20_000
_MAX_SUMMARY_LENGTH = 500  # `skills` drops an entry with over 1,024 UTF-16 units


class ClearedRelease(NamedTuple):
    """Protocol routes access a skill's files and text only through this class."""

    release: ReleaseRow
    skill: SkillRow  # a strong reference, so that the session does not reload the row

    @property
    def ref(self) -> SkillId:
        return self.skill.ref

    @property
    def summary(self) -> str:
        skill = self.skill
        # The skill's own description may come from a later release that is not cleared.
        report = None if self.release.id == skill.latest_id else load_report(self.release)
        text = report.description if report else skill.description
        escaped = escape_unprintable(truncate_text(text, _MAX_SUMMARY_LENGTH))
        return truncate_text(escaped, _MAX_SUMMARY_LENGTH) or skill.name

    @property
    def manifest(self) -> Manifest:
        return Manifest(iter_manifest_entries(self.release))

    @property
    def is_plugin(self) -> bool:
        return all(entry.path != SKILL_FILE for entry in iter_manifest_entries(self.release))


def list_cleared_releases(skill: SkillRow) -> list[ClearedRelease]:
    """Sort by install preference. Yanked releases are included, for exact requests."""
    releases = sorted(skill.releases, key=get_preference_key, reverse=True)
    return [ClearedRelease(release, skill) for release in releases if release.cleared]


def find_latest_cleared(skill: SkillRow) -> ClearedRelease | None:
    live = (cleared for cleared in list_cleared_releases(skill) if cleared.release.state == "live")
    return next(live, None) if skill.latest_id else None


def find_cleared_release(
    tx: Transaction, caller: Caller, ref: SkillId, version: str = LATEST
) -> ClearedRelease:
    """Find a skill's release, for a client that cannot install plugins."""
    cleared = find_cleared_package(tx, caller, ref, version)
    if cleared.is_plugin:
        raise ApprovalRequiredError(
            f"{cleared.release.label} is a plugin, and this client installs only skills",
            hint=f"run `skillward install {ref}`",
        )
    return cleared


def find_cleared_package(
    tx: Transaction, caller: Caller, ref: SkillId, version: str = LATEST
) -> ClearedRelease:
    """Find the release of a skill or a plugin. `version` may be a tag."""
    if version == LATEST and (cleared := find_latest_cleared(find_skill(tx, caller, ref))):
        return cleared
    release = find_release(tx, caller, ref, version)
    if version == LATEST or not release.cleared:
        raise _create_uncleared_error(release)
    return ClearedRelease(release, release.skill)


def select_visible_skills(caller: Caller) -> Select[SkillRow]:
    visible = caller.build_visibility_filter(SkillRow.owner, SkillRow.name, SkillRow.private)
    return select(SkillRow).where(visible).options(selectinload(SkillRow.releases))


def iter_latest_cleared(
    caller: Caller, skills: Iterable[SkillRow], *, include_plugins: bool = False
) -> Iterator[ClearedRelease]:
    for skill in skills:
        cleared = find_latest_cleared(skill) if can_see(caller, skill) else None
        if cleared and (include_plugins or not cleared.is_plugin):
            yield cleared


def list_latest_cleared(
    tx: Transaction,
    caller: Caller,
    owner: str,
    name: str | None = None,
    *,
    include_plugins: bool = False,
) -> list[ClearedRelease]:
    """Return the latest cleared release of skill `name`, or of each skill of `owner`."""
    if name is not None:
        return [find_cleared_release(tx, caller, SkillId(owner, name))]
    get_owner(tx, owner)
    query = select_visible_skills(caller).filter_by(owner=owner).order_by(SkillRow.name)
    query = query.options(selectinload(SkillRow.releases).undefer(ReleaseRow.manifest))
    return list(iter_latest_cleared(caller, tx.scalars(query), include_plugins=include_plugins))


def describe_releases(
    tx: Transaction, releases: Iterable[ClearedRelease], describe: ReleaseFunction[T]
) -> list[T]:
    """Omit releases whose archive is known to be damaged, and serve the rest of the listing."""
    entries = []
    for cleared in releases:
        with suppress(DamagedArchiveError):
            check_known_damage(tx.context.blobs, cleared.release.digest)
            entries.append(describe(tx, cleared))
    return entries


def cache_per_release(function: ReleaseFunction[T]) -> ReleaseFunction[T]:
    """Memoize a function of a release's files, which are immutable."""
    cache: dict[tuple[object, ...], T] = {}

    @functools.wraps(function)
    def get_cached_value(tx: Transaction, cleared: ClearedRelease) -> T:
        key = (cleared.ref, cleared.release.version, cleared.release.digest)
        if (value := cache.get(key)) is None:
            if len(cache) >= _MAX_CACHED_RELEASES:
                cache.clear()
            value = cache[key] = function(tx, cleared)
        return value

    return get_cached_value


def build_page_url(tx: Transaction, ref: SkillId) -> str:
    return f"{tx.context.settings.public_url}/skills/{ref}"


def _create_uncleared_error(release: ReleaseRow) -> ApprovalRequiredError:
    skill, label = release.skill, release.label
    reference = f"{skill.ref}@{release.version}"
    reason = f": {release.reason}" if release.reason else ""
    if release.state == "waiting":
        hint = f"run `skillward sign {reference}` on a machine that holds the key"
        return ApprovalRequiredError(f"{label} waits for a signature{reason}", hint=hint)
    if release.state == "held":
        return ApprovalRequiredError(
            f"{label} is held{reason}", hint="ask a moderator, or publish a fixed version"
        )
    if not release.is_served:
        hint = f"remove any copy that you have; `skillward info {skill.ref}` lists other versions"
        return ApprovalRequiredError(f"{label} was {release.state}{reason}", hint=hint)
    if skill.transferred:
        return ApprovalRequiredError(
            f"`{skill.ref}` was transferred", hint=f"install `{skill.successor}`"
        )
    if release.state == "yanked":
        hint = f"`skillward info {skill.ref}` lists its versions"
        return ApprovalRequiredError(f"{label} was yanked{reason}", hint=hint)
    return ApprovalRequiredError(
        f"{label} has scan findings that a user must review, and no moderator has cleared it",
        hint=f"ask a moderator, or review them yourself with `skillward install {reference}`",
    )
