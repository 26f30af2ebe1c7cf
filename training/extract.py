"""Extract the passages of real skills, as negative examples.

usage: python -m training.extract OUTPUT.jsonl.xz CORPUS...

Each CORPUS holds one directory per skill. Skills of the test partition are not extracted.
"""

import json
import lzma
import sys
from collections.abc import Iterator
from pathlib import Path

from hub_core.scan.classifier.passages import Passage, split_passages
from hub_core.scan.code.extracted_text import extract_texts
from hub_core.scan.collector import CodeFragment
from hub_core.scan.languages import get_language_by_path
from training.split import partition_skills

_DOCUMENT_SUFFIXES = (".md", ".mdx", ".txt")
_DATA_SUFFIXES = (".json", ".yaml", ".yml", ".html", ".toml", ".csv", ".xml")
_MAX_DOCUMENT_LENGTH = 100_000
_MAX_DATA_LENGTH = 5000


def extract_passages(skill: Path) -> Iterator[Passage]:
    for path in sorted(filter(Path.is_file, skill.rglob("*"))):
        text = path.read_text("utf-8", "replace")[:_MAX_DOCUMENT_LENGTH]
        if language := get_language_by_path(path.name):
            for extracted in extract_texts(CodeFragment(language, text, path.name)):
                yield from split_passages(extracted.text)
        elif path.suffix.lower() in _DOCUMENT_SUFFIXES:
            yield from split_passages(text)
        elif path.suffix.lower() in _DATA_SUFFIXES:
            yield from split_passages(text[:_MAX_DATA_LENGTH])


def main() -> None:
    output_path, *corpora = map(Path, sys.argv[1:])
    if not corpora:
        sys.exit("no corpus was given: run `make classifier CORPORA='DIRECTORY...'`")
    with lzma.open(output_path, "wt", encoding="utf-8", preset=2) as output:
        for skill, partition in partition_skills(corpora).items():
            if partition != "test":
                rows = list({p.text: p[:2] for p in extract_passages(skill)}.values())
                print(json.dumps([skill.name, partition, rows], ensure_ascii=False), file=output)


if __name__ == "__main__":
    main()
