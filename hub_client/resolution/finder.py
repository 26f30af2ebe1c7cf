"""Listing the resolver's candidates: from the registries, or offline from the store's receipts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import asdict

from hub_client.project.config import Requirement
from hub_client.project.lockfile import LockEntry, Release, ReleaseCandidate, is_starter
from hub_client.project.store import ArchiveStore
from hub_client.registry.client import Registry
from hub_client.resolution.provider import (
    Candidate,
    CandidateSet,
    ResolutionError,
    SkillKey,
    VersionConstraint,
    find_newest_version,
)
from hub_client.resolution.recall_checker import RecallChecker
from hub_client.resolution.recall_refresh import RecallRefresher
from hub_client.resolution.registries import get_entry_registry, get_requirement_registry
from hub_client.resolution.resolver import resolve_versions
from hub_core.errors import ApprovalRequiredError, SkillwardError, TrustError
from hub_core.skill.names import SkillId
from hub_core.skill.ranges import parse_range
from hub_core.skill.versions import parse_version

if TYPE_CHECKING:
    from hub_client.policy.evaluator import InstallPolicy

ANY = parse_range("*")


class _ReleaseListing(NamedTuple):
    releases: list[ReleaseCandidate]
    tags: dict[str, str]
    withdrawn: dict[str, str]  # the reason for each excluded version


class CandidateFinder:
    def __init__(
        self,
        lock: Mapping[str, LockEntry],
        store: ArchiveStore,
        refresher: RecallRefresher,
        *,
        with_yanked: bool = False,
        policy: "InstallPolicy | None" = None,
    ) -> None:
        self._lock = lock
        self._store = store
        self._refresher = refresher
        self._policy = policy
        self._usable_states = ("live", "yanked") if with_yanked else ("live",)
        self._recalls = RecallChecker(refresher)
        self._registries: dict[str, Registry] = {"": refresher.registries.embedded}
        self._entry_by_root = {entry.registry_key: entry for entry in lock.values()}
        self._locked = {
            get_entry_key("", entry): entry for entry in lock.values() if entry.is_published
        }
        self._locked_key_by_skill = {key.skill: key for key in reversed(self._locked)}
        self._releases: dict[tuple[SkillKey, str], ReleaseCandidate | LockEntry] = {}
        # The reasons for excluding versions, by skill and version.
        self.recalled: dict[SkillKey, dict[str, str]] = {}
        self.too_new: dict[SkillKey, dict[str, str]] = {}
        self.yanked: dict[tuple[SkillKey, str], str] = {}
        self.deprecations: dict[SkillKey, str] = {}
        self.latest: dict[SkillKey, str | None] = {}

    def get_key(self, requirement: Requirement) -> SkillKey:
        if is_starter(requirement.skill):
            return SkillKey("", requirement.skill)
        registry = get_requirement_registry(self._refresher.registries, requirement, self._lock)
        self._registries[registry.root] = registry
        return SkillKey(registry.root, requirement.skill)

    def create_candidate(self, name: str, entry: LockEntry) -> Candidate:
        """If `entry` is locked, the tags in its dependencies are not resolved again."""
        self._entry_by_root.setdefault(entry.registry_key, entry)
        is_locked = self._lock.get(name) == entry
        constraints = tuple(
            VersionConstraint(key, ANY if is_locked and version_range.tag else version_range)
            for key, version_range in self._build_constraints(entry)
        )
        version = entry.version if entry.is_published else ""
        return Candidate(get_entry_key(name, entry), version, constraints)

    def get_entry(self, key: SkillKey, version: str) -> LockEntry:
        """`version` is from `find_candidates`. A locked version keeps its approvals."""
        release, locked = self._releases[key, version], self._locked.get(key)
        if locked and locked.source == "builtin" and locked.digest == release.digest:
            return locked
        return release if isinstance(release, LockEntry) else release.to_lock_entry()

    def prefetch_records(self, keys: Iterable[SkillKey]) -> None:
        """Fetch one whole level of the dependency graph per round trip."""
        seen: set[SkillKey] = set()
        level = set(keys)
        while level and not self._refresher.offline:
            seen |= level
            next_level = set()
            for root in {key.registry for key in level}:
                ids = [SkillId.parse(key.skill) for key in sorted(level) if key.registry == root]
                for record in self._get_registry(root).index.fetch_skills(ids).values():
                    for skill in record.releases[-1].dependencies if record.releases else ():
                        next_level.add(SkillKey("" if is_starter(skill) else root, skill))
            level = next_level - seen - self._locked.keys()

    def find_candidates(self, key: SkillKey) -> CandidateSet:
        registry = self._get_registry(key.registry)
        is_offline = self._refresher.offline and not registry.is_embedded
        listing = (self._list_cached_versions if is_offline else self._list_published_versions)(
            key, registry
        )
        releases: list[ReleaseCandidate | LockEntry] = [*listing.releases]
        # A yanked version that is installed stays a candidate, so that an update never downgrades.
        if (locked := self._locked.get(key)) and locked.source == "registry":
            _check_same_digest(locked, listing.releases)
            releases.append(locked)
        recalled = self.recalled.setdefault(key, {})
        for release in releases:
            if recall := self._recalls.find_recall(release):
                recalled[release.version] = f"{recall.state}: {recall.reason}"
        candidates = {}
        for release in releases:
            if (version := release.version) not in recalled:
                self._releases[key, version] = release
                candidates[version] = Candidate(key, version, self._build_constraints(release))
        result = CandidateSet([*candidates.values()], listing.tags, listing.withdrawn | recalled)
        self.latest[key] = find_newest_version(result)
        return result

    def find_best_entry(self, constraint: VersionConstraint) -> LockEntry:
        """Return the newest version that satisfies `constraint`, ignoring its dependencies."""
        candidates, tags, withdrawn = self.find_candidates(constraint.key)
        leaves = [candidate._replace(constraints=()) for candidate in candidates]
        try:
            selected = resolve_versions(
                [constraint],
                lambda _: CandidateSet(leaves, tags, withdrawn),
                preferred={},
                fixed={},
            )
        except ResolutionError as conflict:
            raise self.explain_conflict(conflict) from conflict
        return self.get_entry(constraint.key, selected[constraint.key].version)

    def explain_conflict(self, conflict: ResolutionError) -> SkillwardError:
        """Return a more specific error if only a recalled or too recent release would match."""
        if len(conflict.constraints) == 1:
            [(key, version_range)] = conflict.constraints
            for version, reason in reversed(self.recalled.get(key, {}).items()):
                if version_range.is_any or version_range.allows(parse_version(version)):
                    hint = f"choose another version; `skillward info {key.skill}` lists them"
                    return TrustError(f"`{key.skill}` {version} was {reason}", hint=hint)
            tag = version_range.tag
            tagged = self.find_candidates(key).tags.get(tag) if key in self.too_new else None
            for version, reason in reversed(self.too_new.get(key, {}).items()):
                if version == tagged if tag else version_range.allows(parse_version(version)):
                    hint = "wait until it is old enough, or ask for an older version"
                    return ApprovalRequiredError(f"`{key.skill}` {version} is {reason}", hint=hint)
        if self._refresher.offline:
            conflict.hint = "only cached releases were considered: run it again without `--offline`"
        return conflict

    def _list_published_versions(self, key: SkillKey, registry: Registry) -> _ReleaseListing:
        record = registry.index.fetch_skill(skill_id := SkillId.parse(key.skill))
        if record.deprecation or record.successor:
            successor = f"use `{record.successor}`" if record.successor else ""
            self.deprecations[key] = "; ".join(filter(None, (record.deprecation, successor)))
        candidates, withdrawn = [], {}
        for release in record.releases:
            version = release.version
            reason = f"{release.state}: {release.reason}" if release.reason else release.state
            candidate = ReleaseCandidate(
                source="registry",
                skill=key.skill,
                version=version,
                location=registry.url,
                root=registry.root,
                digest=release.digest,
                dependencies=release.dependencies,
            )
            if release.state == "yanked":
                withdrawn[version] = self.yanked[key, version] = reason
            elif release.state != "live":
                self.recalled.setdefault(key, {})[version] = reason
            elif self._policy and (
                violation := self._policy.check_minimum_age(candidate, release.published)
            ):
                withdrawn[version] = self.too_new.setdefault(key, {})[version] = violation
                continue
            if release.state in self._usable_states:
                candidates.append(candidate)
        if self.recalled.get(key):
            # Cache the recall now: this command may stop here, and a later one may be offline.
            self._refresher.refresh_registry(registry, [skill_id])
        return _ReleaseListing(candidates, record.tags, withdrawn)

    def _list_cached_versions(self, key: SkillKey, registry: Registry) -> _ReleaseListing:
        candidates = [
            ReleaseCandidate(**asdict(receipt), location=registry.url)
            for receipt in self._store.list_verified_releases(key.registry, key.skill)
            if self._store.get_archive_path(receipt.digest).exists()
        ]
        return _ReleaseListing(candidates, {}, {})

    def _build_constraints(
        self, release: ReleaseCandidate | LockEntry
    ) -> tuple[VersionConstraint, ...]:
        constraints = []
        for skill, version_range in release.dependencies.items():
            if release.registry_key and not is_starter(skill):
                key = SkillKey(release.registry_key, skill)
            else:
                key = self._locked_key_by_skill.get(skill) or self.get_key(Requirement(skill))
            constraints.append(VersionConstraint(key, parse_range(version_range)))
        return tuple(constraints)

    def _get_registry(self, root: str) -> Registry:
        if root not in self._registries:
            entry = self._entry_by_root[root]
            self._registries[root] = get_entry_registry(self._refresher.registries, entry)
        return self._registries[root]


def get_entry_key(name: str, entry: Release) -> SkillKey:
    if entry.is_published:
        return SkillKey(entry.registry_key, entry.skill)
    return SkillKey("unsigned", name)


def _check_same_digest(locked: LockEntry, releases: Sequence[Release]) -> None:
    for release in releases:
        if release.version == locked.version and release.digest != locked.digest:
            raise TrustError(
                f"the registry's digest of {locked.label} does not match the lockfile",
                details={"lockfile": locked.digest, "registry": release.digest},
                hint="check the lockfile's history; if it is unchanged, "
                "notify the registry operator",
            )
