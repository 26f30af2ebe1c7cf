"""Choosing one version of each skill: greedily, and with backtracking only for conflicts."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from heapq import heappop, heappush

from hub_client.resolution.provider import (
    Candidate,
    CandidateProvider,
    CandidateSet,
    ResolutionError,
    SkillKey,
    VersionConstraint,
)

_MAX_GREEDY_PASSES = 8


def resolve_versions(
    constraints: Sequence[VersionConstraint],
    find_candidates: Callable[[SkillKey], CandidateSet],
    *,
    preferred: Mapping[SkillKey, Candidate],
    fixed: Mapping[SkillKey, Candidate],
) -> dict[SkillKey, Candidate]:
    """`find_candidates` is called only if no `fixed` or `preferred` candidate matches."""
    provider = CandidateProvider(cache(find_candidates), preferred, fixed)
    selected, conflicting_roots = _select_greedily(provider, constraints, {})
    if not conflicting_roots:
        return selected
    from hub_client.resolution.backtracking import resolve_with_backtracking

    for _ in range(_MAX_GREEDY_PASSES):
        subset = [constraint for constraint in constraints if constraint.key in conflicting_roots]
        try:
            pinned = resolve_with_backtracking(provider, subset)
        except ResolutionError:
            if len(subset) == len(constraints):
                raise
            break  # the error must list every constraint of the conflict
        selected, roots = _select_greedily(provider, constraints, pinned)
        if not roots:
            return selected
        conflicting_roots |= roots
    return resolve_with_backtracking(provider, constraints)


def _select_greedily(
    provider: CandidateProvider,
    constraints: Sequence[VersionConstraint],
    pinned: Mapping[SkillKey, Candidate],
) -> tuple[dict[SkillKey, Candidate], set[SkillKey]]:
    """Select each skill's best match once, in linear time.

    Also return the keys of `constraints` that lead to a conflict, one for each distinct range.
    """
    selected: dict[SkillKey, Candidate] = {}
    roots: dict[SkillKey, dict[VersionConstraint, SkillKey]] = {}
    queue: list[tuple[bool, SkillKey]] = []
    conflicts: set[SkillKey] = set()

    def add_constraint(constraint: VersionConstraint, root: SkillKey) -> None:
        if (key := constraint.key) not in roots:
            heappush(queue, provider.get_priority(key))
        roots.setdefault(key, {}).setdefault(constraint, root)
        if key in selected and not provider.is_satisfied_by(constraint, selected[key]):
            conflicts.add(key)

    for constraint in constraints:
        add_constraint(constraint, constraint.key)
    while queue:
        _, key = heappop(queue)
        match = pinned.get(key) or next(provider.iter_matches(key, [*roots[key]]), None)
        if not (match and all(provider.is_satisfied_by(each, match) for each in roots[key])):
            conflicts.add(key)
            continue
        selected[key] = match
        for constraint in match.constraints:
            add_constraint(constraint, next(iter(roots[key].values())))
    return selected, {root for key in conflicts for root in roots[key].values()}
