"""Seeded random cases, each checked against an independent computation."""

import itertools
import random

import pytest
from msgspec.structs import replace

from hub_client.project.config import ProjectConfig, Requirement, read_config
from hub_client.project.config_writer import render_config
from hub_client.project.lockfile import LockEntry, read_lock, render_lock
from hub_client.resolution.provider import (
    Candidate,
    CandidateSet,
    ResolutionError,
    SkillKey,
    VersionConstraint,
)
from hub_client.resolution.resolver import resolve_versions
from hub_core.errors import SkillwardError
from hub_core.skill.ranges import parse_range
from hub_core.skill.versions import parse_version
from tests.support.skills import create_skill

VERSIONS = ["1.0.0", "1.1.0", "2.0.0", "2.1.0"]
RANGES = ["*", "^1", "^2", "~1.0", ">=1.1,<2.1", "2.1.0"]
SPECIAL_STRINGS = ['"', "'''", "\\", "\n", "\x00", "\x7f", "周", "🙂", " ", "#", "[", "a", "\u202e"]


def generate_registry(rng):
    keys = [SkillKey("hub", f"acme/{name}") for name in "abcd"]

    def needs(others):
        chosen = rng.sample(others, rng.randint(0, 2))
        return tuple(VersionConstraint(key, parse_range(rng.choice(RANGES))) for key in chosen)

    choices = {
        key: [
            Candidate(key, version, needs([other for other in keys if other != key]))
            for version in rng.sample(VERSIONS, rng.randint(1, 3))
        ]
        for key in keys
    }
    return choices, needs(keys) or (VersionConstraint(keys[0], parse_range("*")),)


def is_satisfied(constraints, chosen):
    pending, seen = list(constraints), set()
    for need in pending:
        choice = chosen.get(need.key)
        if not choice or not need.range.allows(parse_version(choice.version)):
            return False
        if need.key not in seen:
            seen.add(need.key)
            pending += choice.constraints
    return True


def test_resolver_finds_a_solution_exactly_when_there_is_one():
    solved = 0
    for seed in range(600):
        choices, constraints = generate_registry(random.Random(seed))
        combinations = (
            dict(zip(choices, c, strict=True)) for c in itertools.product(*choices.values())
        )
        candidate_sets = {key: CandidateSet(value, {}, {}) for key, value in choices.items()}
        possible = any(is_satisfied(constraints, combination) for combination in combinations)
        try:
            solution = resolve_versions(constraints, candidate_sets.get, preferred={}, fixed={})
        except ResolutionError as conflict:
            assert not possible and conflict.details, seed
            continue
        solved += 1
        assert is_satisfied(constraints, solution), seed
        # Locked versions are kept, and no registry is queried.
        again = resolve_versions(
            constraints, lambda key: pytest.fail(f"queried {key}"), preferred=solution, fixed={}
        )
        assert again.items() <= solution.items() and is_satisfied(constraints, again), seed
    assert 100 < solved < 500


def generate_special_text(rng):
    return "".join(rng.choices(SPECIAL_STRINGS, k=rng.randint(1, 6)))


def generate_lock(rng):
    entries = {}
    for name in rng.sample(["a", "b-c", "周报", "x1", "format", "skills"], rng.randint(0, 4)):
        skill = create_skill("notes", str(rng.random()), files={"it's a #file.md": "text"})
        entries[name] = LockEntry(
            source="path",
            location=f"./{generate_special_text(rng)}",
            version=generate_special_text(rng),
            digest=skill.digest,
            files=tuple(skill.manifest.lines),
            agents=tuple(rng.sample(["codex", "hermes"], rng.randint(0, 2))),
            enabled=rng.random() < 0.5,
            capabilities={"network": (generate_special_text(rng),)},
            accepted={generate_special_text(rng): generate_special_text(rng)},
        )
    return entries


def test_lockfile_round_trips_in_any_order(tmp_path):
    for seed in range(200):
        entries = generate_lock(random.Random(seed))
        (path := tmp_path / "skillward.lock").write_bytes(render_lock(entries))

        assert read_lock(path) == entries, seed
        assert render_lock(dict(reversed(entries.items()))) == path.read_bytes(), seed


def test_changing_one_skill_touches_only_its_own_lines():
    for seed in range(100):
        entries = generate_lock(random.Random(seed))
        for name, entry in entries.items():
            before = render_lock(entries).split(b"\n")
            after = render_lock(entries | {name: replace(entry, version="9")}).split(b"\n")
            assert sum(a != b for a, b in zip(before, after, strict=True)) == 1, seed


def test_damaged_lockfile_gives_a_clear_error_or_safe_entries(tmp_path):
    path, refused = tmp_path / "skillward.lock", 0
    for seed in range(600):
        rng = random.Random(seed)
        data = bytearray(render_lock(generate_lock(rng)))
        at = rng.randrange(len(data))
        data[at : at + rng.randint(0, 3)] = rng.choice([b"", b"../", b"\xff", b"\n", b"0", b'"'])
        path.write_bytes(data)
        try:
            for name, entry in read_lock(path).items():
                assert "/" not in name and entry.manifest.digest == entry.digest
        except SkillwardError:
            refused += 1
    assert refused > 200


def test_config_round_trips_after_any_series_of_changes(tmp_path):
    for seed in range(40):
        rng, path, old = random.Random(seed), tmp_path / f"{seed}.toml", ProjectConfig({})
        for _ in range(6):
            agents = tuple(sorted(rng.sample(["codex", "cursor", "gemini"], rng.randint(1, 2))))
            name = rng.choice(["a", "b", "周报"])
            want = Requirement(
                f"acme/x@{rng.choice(RANGES)}", "hub", agents, pinned=rng.random() < 0.3
            )
            skills = {n: w for n, w in (old.skills | {name: want}).items() if rng.random() < 0.9}
            new = ProjectConfig(skills, "hub", old.agents or agents)
            path.write_bytes(render_config(path, old, new))
            old = read_config(path)
            assert old == new, seed
