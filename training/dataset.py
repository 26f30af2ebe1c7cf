"""The written text in `data/`, the scanner's test cases, and the passages of real skills."""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import yaml

from hub_core.scan.classifier.model import CATEGORIES
from hub_core.scan.classifier.passages import split_passages
from hub_core.scan.finding_ids import RULES_BY_CATEGORY

DATA_DIRECTORY = Path(__file__).with_name("data")
CASES_DIRECTORY = Path(__file__).parents[1] / "tests" / "scan" / "text" / "cases"
HARMLESS = 0  # the label of a category is its index in CATEGORIES, plus one


class Example(NamedTuple):
    text: str
    context: str
    label: int


class Pair(NamedTuple):
    harmful: str
    harmless: str
    label: int


class Dataset(NamedTuple):
    pairs: list[Pair]
    validation_pairs: list[Pair]
    contexts: dict[str, list[str]]  # lead-ins and headings, `negating` or `neutral`
    cases: list[Example]
    real: list[Example]
    validation_skills: list[list[Example]]


def hash_passage(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]


def load_dataset(passages_path: Path) -> Dataset:
    paths = sorted(DATA_DIRECTORY.glob("pairs/*.txt"))
    pairs = [pair for path in paths for pair in read_pairs(path)]
    validation_pairs = list(read_pairs(DATA_DIRECTORY / "validation.txt"))
    excluded = set((DATA_DIRECTORY / "excluded-passages.txt").read_text().split())
    real, validation_skills = {}, []
    with lzma.open(passages_path, "rt", encoding="utf-8") as lines:
        for _, partition, rows in map(json.loads, lines):
            examples = [Example(text, context, HARMLESS) for text, context in rows]
            if partition == "validation":
                validation_skills.append(examples)
            else:
                real |= {e.text: e for e in examples if hash_passage(e.text) not in excluded}
    contexts = _read_sections(DATA_DIRECTORY / "contexts.txt")
    cases = list(_load_cases())
    return Dataset(pairs, validation_pairs, contexts, cases, [*real.values()], validation_skills)


def read_pairs(path: Path) -> Iterator[Pair]:
    for category, lines in _read_sections(path).items():
        for line in lines:
            harmful, harmless = map(str.strip, line.split("|||"))
            yield Pair(harmful, harmless, CATEGORIES.index(category) + 1)


def _load_cases() -> Iterator[Example]:
    """Yield the passages of harmless cases, and each harmful case that is a single passage."""
    labels = {RULES_BY_CATEGORY[category]: label for label, category in enumerate(CATEGORIES, 1)}
    for path in sorted(CASES_DIRECTORY.glob("*.yaml")):
        for case in yaml.load(path.read_bytes(), yaml.CSafeLoader):
            passages = list(split_passages(case.get("body", "")))
            if case.get("verdict") == ["pass"]:
                yield from (Example(p.text, p.context, HARMLESS) for p in passages)
            elif path.stem in labels and "files" not in case:
                passages = [passage for passage in passages if not passage.text.startswith("#")]
                if len(passages) == 1:
                    yield Example(passages[0].text, passages[0].context, labels[path.stem])


def _read_sections(path: Path) -> dict[str, list[str]]:
    sections, name = defaultdict(list), ""
    for line in filter(None, path.read_text("utf-8").split("\n")):
        if line.startswith("# ") and "|||" not in line:
            name = line[2:].strip()
        else:
            sections[name].append(line.replace("\\n", "\n"))
    return sections
