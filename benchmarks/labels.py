"""Compare the hosts and secret variables that a scan finds with those in labels.yaml.

python -m benchmarks.labels DIRECTORY...

The directories hold the labelled skills. Nothing in them is run.
"""

import argparse
from pathlib import Path

import yaml

from hub_core.scan.engine import scan_directories
from hub_core.scan.report import EVERYTHING, UNKNOWN
from hub_core.skill.discovery import find_skills

KINDS = ("network", "env")


def collect_capabilities(label, report):
    """What was labelled, and what the scan named. `?` and `*` name nothing."""
    expected = {(kind, value) for kind in KINDS for value in label.get(kind, [])}
    uncounted = {UNKNOWN, EVERYTHING, *label.get("either", [])}
    actual = {
        (capability.kind, capability.value)
        for capability in report.capabilities
        if capability.kind in KINDS and capability.value not in uncounted
    }
    return expected, actual


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("directories", nargs="+", type=Path)
    labels = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    skills = [path for path in find_skills(parser.parse_args().directories) if path.name in labels]
    if absent := labels.keys() - {path.name for path in skills}:
        parser.error(
            f"{len(absent)} labelled skills are in none of the directories: {min(absent)}, ..."
        )
    labelled = reported = right = 0
    for path, report in zip(skills, scan_directories(skills), strict=True):
        expected, actual = collect_capabilities(labels[path.name], report)
        for outcome, items in (("missed", expected - actual), ("wrong", actual - expected)):
            for kind, value in sorted(items):
                print(f"{outcome:6} {path.name} {kind}:{value}")
        labelled += len(expected)
        reported += len(actual)
        right += len(expected & actual)
    print(f"found {right} of {labelled} ({right / labelled:.1%})")
    print(f"wrong {reported - right} of {reported} ({1 - right / reported:.1%})")


if __name__ == "__main__":
    main()
