"""The greedy resolver, compared with backtracking on the whole graph."""

import random
from unittest.mock import patch

from hub_client.resolution import backtracking
from hub_client.resolution.provider import (
    Candidate,
    CandidateProvider,
    CandidateSet,
    SkillKey,
    VersionConstraint,
)
from hub_client.resolution.resolver import resolve_versions
from hub_core.skill.ranges import parse_range


def create_constraint(name, version_range="*"):
    return VersionConstraint(SkillKey("hub", f"acme/{name}"), parse_range(version_range))


def create_candidates(name, constraints_by_version):
    key = create_constraint(name).key
    candidates = [Candidate(key, *item) for item in constraints_by_version.items()]
    return {key: CandidateSet(candidates, {}, {})}


def test_only_the_skills_of_a_conflict_are_backtracked():
    # `library` is selected at 2.0.0 before the skills that exclude that version are visited.
    registry = create_candidates("library", {"1.0.0": (), "2.0.0": ()})
    registry |= create_candidates("early", {"1.0.0": (create_constraint("library"),)})
    names = [f"tool-{index}" for index in range(300)]
    for name in names:
        registry |= create_candidates(name, {"1.0.0": (create_constraint("library", "^1"),)})
    constraints = list(map(create_constraint, ["early", *names]))
    resolve = backtracking.resolve_with_backtracking

    with patch.object(backtracking, "resolve_with_backtracking", wraps=resolve) as spy:
        selected = resolve_versions(constraints, registry.get, preferred={}, fixed={})

    assert len(selected) == 302
    assert {candidate.version for candidate in selected.values()} == {"1.0.0"}
    assert [len(call.args[1]) for call in spy.call_args_list] == [2]


def count_avoidable_downgrades(selected, registry):
    """Count the skills whose newest version conflicts with nothing in `selected`."""
    ranges = [constraint for item in selected.values() for constraint in item.constraints]
    limited = {constraint.key for constraint in ranges if not constraint.range.is_any}
    newest = {key for key, item in selected.items() if item.version == "2.0.0"}
    return sum(
        all(c.range.is_any or c.key not in newest for c in registry[key].candidates[-1].constraints)
        for key in selected.keys() - newest - limited
    )


def test_versions_are_as_new_as_those_of_backtracking_alone():
    avoidable_count = reference_count = 0
    for seed in range(200):
        rng, registry, names = random.Random(seed), {}, list("abcdefgh")
        for name in names:
            others = [other for other in names if other != name]
            newest = [create_constraint(n, rng.choice(["*", "^1"])) for n in rng.sample(others, 2)]
            registry |= create_candidates(name, {"1.0.0": (), "2.0.0": tuple(newest)})
        constraints = list(map(create_constraint, rng.sample(names, 4)))
        provider = CandidateProvider(registry.get, {}, {})

        selected = resolve_versions(constraints, registry.get, preferred={}, fixed={})

        reference = backtracking.resolve_with_backtracking(provider, constraints)
        avoidable_count += count_avoidable_downgrades(selected, registry)
        reference_count += count_avoidable_downgrades(reference, registry)
    assert avoidable_count <= reference_count
