"""Resolving conflicting constraints with resolvelib, which is quadratic in the number of skills."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from resolvelib import AbstractProvider, BaseReporter, ResolutionImpossible, ResolutionTooDeep
from resolvelib.resolvers import Resolution

from hub_client.resolution.provider import (
    Candidate,
    CandidateProvider,
    ResolutionError,
    SkillKey,
    VersionConstraint,
)

_MAX_ROUNDS = 20_000


def resolve_with_backtracking(
    provider: CandidateProvider, constraints: Sequence[VersionConstraint]
) -> dict[SkillKey, Candidate]:
    # Not `Resolver`, whose last step recurses without end on some dependency cycles.
    resolution = Resolution(_ProviderAdapter(provider), BaseReporter())
    try:
        state = resolution.resolve(constraints, max_rounds=_MAX_ROUNDS)
    except ResolutionImpossible as error:
        raise provider.create_error(error.causes) from error
    except ResolutionTooDeep as error:
        raise ResolutionError(
            f"dependency resolution exceeded the limit of {_MAX_ROUNDS:,} rounds",
            hint="specify narrower version ranges in skillward.toml",
        ) from error
    selected: dict[SkillKey, Candidate] = {}
    queue = list(constraints)
    for key, _ in queue:
        if key not in selected:
            selected[key] = state.mapping[key]
            queue += selected[key].constraints
    return selected


class _ProviderAdapter(AbstractProvider[VersionConstraint, Candidate, SkillKey]):
    def __init__(self, provider: CandidateProvider) -> None:
        self._provider = provider

    def identify(self, requirement_or_candidate: VersionConstraint | Candidate) -> SkillKey:
        return requirement_or_candidate.key

    def get_preference(
        self, identifier: SkillKey, *_: Any, **state: Any
    ) -> tuple[bool, bool, SkillKey]:
        conflicts = (cause.requirement.key for cause in state["backtrack_causes"])
        return identifier not in conflicts, *self._provider.get_priority(identifier)

    def find_matches(
        self,
        identifier: SkillKey,
        requirements: Mapping[SkillKey, Iterator[VersionConstraint]],
        incompatibilities: Mapping[SkillKey, Iterator[Candidate]],
    ) -> Callable[[], Iterator[Candidate]]:
        constraints, excluded = list(requirements[identifier]), set(incompatibilities[identifier])
        return lambda: (
            candidate
            for candidate in self._provider.iter_matches(identifier, constraints)
            if candidate not in excluded
        )

    def is_satisfied_by(self, requirement: VersionConstraint, candidate: Candidate) -> bool:
        return self._provider.is_satisfied_by(requirement, candidate)

    def get_dependencies(self, candidate: Candidate) -> tuple[VersionConstraint, ...]:
        return candidate.constraints
