"""Compare each skill's report with the report that code analysis gives without its fast paths.

python -m benchmarks.fast_paths [--step N] DIRECTORY...

The exit status is 1 if a fast path loses a capability or a finding. Nothing in a skill is run.
"""

import argparse
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from hub_core.scan.code import prefilter
from hub_core.scan.code.evaluator import UserFunction
from hub_core.scan.code.frontends.simple_commands import SimpleCommandParser
from hub_core.scan.jobs import ScanJob
from hub_core.skill.discovery import find_skills
from hub_core.skill.scan_input import ScanTarget


@contextmanager
def disable_fast_paths():
    with (
        patch.object(prefilter, "may_have_effects", lambda code, files: True),
        patch.object(UserFunction, "_can_skip", lambda self, values: False),
        patch.object(UserFunction, "_can_reuse_result", lambda self, values: False),
        patch.object(SimpleCommandParser, "consume_commands", lambda self, code, names: code),
    ):
        yield


def collect_results(directory):
    report = ScanJob(ScanTarget(directory.resolve())).run().report
    capabilities = {(item.kind, item.value) for item in report.capabilities}
    return capabilities | {("finding", item.rule) for item in report.findings}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--step", type=int, default=1, help="compare every Nth skill")
    arguments = parser.parse_args()
    skills = sorted(find_skills(arguments.directories))[:: arguments.step]
    loss_count = gain_count = 0
    for directory in skills:
        actual = collect_results(directory)
        with disable_fast_paths():
            expected = collect_results(directory)
        for outcome, items in (("lost", expected - actual), ("gained", actual - expected)):
            for kind, value in sorted(items):
                print(f"{outcome:6} {directory.name} {kind}:{value}", flush=True)
        loss_count += bool(expected - actual)
        gain_count += bool(actual - expected)
    print(f"{len(skills)} skills: {loss_count} lose a result, and {gain_count} gain one")
    sys.exit(bool(loss_count))


if __name__ == "__main__":
    main()
