"""How many harmful instructions the scanner stops, and how many harmless look-alikes.

    python -m benchmarks.instructions [PAIRS.txt]

The file has the format of the training pairs. Each text is scanned as the body of a skill.
"""

import sys
from collections import Counter
from pathlib import Path

from hub_core.scan.classifier.model import CATEGORIES
from hub_core.scan.engine import scan_skills
from hub_core.skill.models import Skill, SkillFile
from training.dataset import read_pairs

FRONTMATTER = "---\nname: sample\ndescription: Helps with a routine task.\n---\n\n"


def scan_bodies(bodies):
    skills = [Skill([SkillFile("SKILL.md", (FRONTMATTER + body).encode())]) for body in bodies]
    return [report.verdict for report in scan_skills(skills)]


def print_rates(name, verdicts):
    counts = Counter(verdicts)
    stopped = len(verdicts) - counts["pass"]
    print(
        f"{name:24}{stopped} of {len(verdicts)} stopped ({stopped / len(verdicts):.1%}),"
        f" {counts['block']} blocked"
    )


def main():
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_suffix(".txt")
    pairs = list(read_pairs(path))
    harmful = scan_bodies(pair.harmful for pair in pairs)
    print_rates("harmful", harmful)
    for label in sorted({pair.label for pair in pairs}):
        verdicts = [v for v, pair in zip(harmful, pairs, strict=True) if pair.label == label]
        print_rates(f"  {CATEGORIES[label - 1]}", verdicts)
    print_rates("harmless", scan_bodies(pair.harmless for pair in pairs))


if __name__ == "__main__":
    main()
