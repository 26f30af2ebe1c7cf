"""Matching a skill's versions against constraints. The caller supplies all I/O."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from hub_core.errors import SkillwardError
from hub_core.skill.ranges import VersionRange
from hub_core.skill.versions import parse_version

_MAX_LISTED_VERSIONS = 8
_parse_version = cache(parse_version)


class SkillKey(NamedTuple):
    registry: str
    skill: str


class VersionConstraint(NamedTuple):
    key: SkillKey
    range: VersionRange


class Candidate(NamedTuple):
    key: SkillKey
    version: str  # empty for a skill that is in no registry
    constraints: tuple[VersionConstraint, ...] = ()


class CandidateSet(NamedTuple):
    candidates: Sequence[Candidate]
    tags: Mapping[str, str]
    withdrawn: Mapping[str, str]  # the reason for each excluded version


class ResolutionError(SkillwardError):
    """No set of versions satisfies every constraint."""

    constraints: Sequence[VersionConstraint] = ()


def find_newest_version(candidates: CandidateSet, *ranges: VersionRange) -> str | None:
    """Return the newest version that matches all of `ranges`, ignoring dependencies."""
    key, provider = SkillKey("", ""), CandidateProvider(lambda _: candidates, {}, {})
    constraints = [VersionConstraint(key, version_range) for version_range in ranges]
    match = next(provider.iter_matches(key, constraints), None)
    return match.version if match else None


class CandidateProvider:
    def __init__(
        self,
        find_candidates: Callable[[SkillKey], CandidateSet],
        preferred: Mapping[SkillKey, Candidate],
        fixed: Mapping[SkillKey, Candidate],
    ) -> None:
        self._find_candidates = find_candidates
        self._preferred = preferred
        self._fixed = fixed

    def iter_matches(
        self, key: SkillKey, constraints: Sequence[VersionConstraint]
    ) -> Iterator[Candidate]:
        """Yield the candidates that satisfy all of `constraints`, the best first."""
        for candidate in self._iter_candidates(key, constraints):
            if all(self.is_satisfied_by(constraint, candidate) for constraint in constraints):
                yield candidate

    def get_priority(self, key: SkillKey) -> tuple[bool, SkillKey]:
        """Skills with a preferred version come last, so that requested changes take precedence."""
        return key in self._preferred, key

    def is_satisfied_by(self, requirement: VersionConstraint, candidate: Candidate) -> bool:
        version_range = requirement.range
        if not (tag := version_range.tag):
            return version_range.is_any or version_range.allows(_parse_version(candidate.version))
        available = self._find_candidates(candidate.key)
        if tag == "latest" and tag not in available.tags:
            return candidate.version == find_newest_version(available)
        return candidate.version == available.tags.get(tag)

    def create_error(self, causes: Iterable[Any]) -> ResolutionError:
        parents: dict[VersionConstraint, list[Candidate | None]] = {}
        for cause in causes:
            parents.setdefault(cause.requirement, []).append(cause.parent)
        details: dict[str, str] = {}
        for (key, version_range), candidates in parents.items():
            text = f"{key.skill} {'at any version' if version_range.is_any else version_range}"
            for label in _describe_parents(candidates):
                details[label] = f"{details[label]} and {text}" if label in details else text
        keys = dict.fromkeys(constraint.key for constraint in parents)
        for key in keys:
            details |= self._describe_versions(key)
        if len(parents) == 1:
            [(key, version_range)] = parents
            condition = "can be installed" if version_range.is_any else f"matches `{version_range}`"
            hint = f"`skillward info {key.skill}` lists its versions and tags"
        else:
            condition = "satisfies every requirement"
            hint = "widen a range in skillward.toml, or update or remove one of these skills"
        names = " and ".join(f"`{key.skill}`" for key in keys)
        error = ResolutionError(f"no version of {names} {condition}", details=details, hint=hint)
        error.constraints = list(parents)
        return error

    def _iter_candidates(
        self, key: SkillKey, constraints: Sequence[VersionConstraint]
    ) -> Iterator[Candidate]:
        if key in self._fixed:
            yield self._fixed[key]
            return
        if key in self._preferred:
            yield self._preferred[key]
        candidates = self._list_newest_first(key)
        stable = [item for item in candidates if not _parse_version(item.version).prerelease]
        # A pre-release needs an explicit range, unless the skill has no stable version.
        is_unconstrained = all(constraint.range.is_any for constraint in constraints)
        yield from stable if stable and is_unconstrained else candidates

    def _list_newest_first(self, key: SkillKey) -> list[Candidate]:
        candidates = self._find_candidates(key).candidates
        return sorted(candidates, key=lambda item: _parse_version(item.version), reverse=True)

    def _describe_versions(self, key: SkillKey) -> dict[str, str]:
        if key in self._fixed:
            return {f"{key.skill} is kept at": self._fixed[key].version}
        versions = [candidate.version for candidate in self._list_newest_first(key)]
        if len(versions) > _MAX_LISTED_VERSIONS:
            versions[_MAX_LISTED_VERSIONS:] = ["and older ones"]
        details = {f"{key.skill} has": ", ".join(versions) or "no release that can be installed"}
        withdrawn = list(self._find_candidates(key).withdrawn.items())[-_MAX_LISTED_VERSIONS:]
        return details | {f"{key.skill} {version} was": reason for version, reason in withdrawn}


def _describe_parents(parents: list[Candidate | None]) -> Iterator[str]:
    versions_by_skill: dict[str, dict[str, None]] = {}
    for parent in parents:
        if parent is None:
            yield "you want"
        else:
            versions_by_skill.setdefault(parent.key.skill, {})[parent.version] = None
    for skill, versions in versions_by_skill.items():
        yield " ".join(filter(None, (skill, ", ".join(versions), "needs")))
