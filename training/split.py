"""Partition real skills so that no publisher or near-duplicate spans two partitions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import combinations
from pathlib import Path

PARTITIONS = ("train",) * 12 + ("validation",) * 3 + ("test",) * 5

_AUTHOR = re.compile(r"^\W*author\W+(\w[^\n\"]*)", re.MULTILINE | re.IGNORECASE)
_MIN_LINE_LENGTH = 30
_MAX_SKILLS_PER_LINE = 40  # a line that more skills share is boilerplate
_MIN_SHARED_FRACTION = 0.3


def partition_skills(corpora: Iterable[Path]) -> dict[Path, str]:
    """Map each subdirectory of `corpora` to a name in `PARTITIONS`."""
    skills = [skill for corpus in corpora for skill in sorted(corpus.iterdir())]
    parents = {skill: skill for skill in skills}

    def find_root(skill: Path) -> Path:
        while parents[skill] != skill:
            skill = parents[skill]
        return skill

    for pair in _find_related_pairs(skills):
        first, second = sorted(map(find_root, pair), key=lambda root: root.name)
        parents[second] = first
    return {
        skill: PARTITIONS[sha256(find_root(skill).name.encode()).digest()[1] % len(PARTITIONS)]
        for skill in skills
    }


def _find_related_pairs(skills: list[Path]) -> Iterator[tuple[Path, ...]]:
    first_by_publisher: dict[str, Path] = {}
    skills_by_line = defaultdict(list)
    line_counts = {}
    for skill in skills:
        text = "".join(path.read_text("utf-8", "replace") for path in skill.glob("SKILL.md"))
        # The ClawHub archive names a skill `publisher--name`; others state an author at most.
        publishers = skill.name.split("--")[:-1][:1] + _AUTHOR.findall(text[:2000])[:1]
        for publisher in publishers:
            yield skill, first_by_publisher.setdefault(publisher.strip().lower(), skill)
        lines = {line.strip() for line in text.split("\n") if len(line) >= _MIN_LINE_LENGTH}
        line_counts[skill] = len(lines)
        for line in lines:
            skills_by_line[line].append(skill)
    shared_counts = Counter(
        pair
        for holders in skills_by_line.values()
        if len(holders) <= _MAX_SKILLS_PER_LINE
        for pair in combinations(holders, 2)
    )
    for pair, shared_count in shared_counts.items():
        if shared_count >= max(3, _MIN_SHARED_FRACTION * min(map(line_counts.__getitem__, pair))):
            yield pair
