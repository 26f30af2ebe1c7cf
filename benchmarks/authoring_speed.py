"""Time `context` and `lint` against `list` and `scan`, as whole processes in one run.

python -m benchmarks.authoring_speed CATALOG
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from hub_core.scan.engine import scan_paths
from hub_core.skill.names import is_registry_name
from hub_core.starter import list_starter_directories
from tests.support.machine import Machine


def install_skills(machine, catalog, count):
    passing = {
        report.name: report.path
        for report in scan_paths([catalog])
        if report.verdict == "pass" and is_registry_name(report.name)
    }
    paths = list(passing.values())
    machine.run("install --agent claude-code --yes", *paths[:: len(paths) // count][:count])


def compare_commands(machine, commands, rounds):
    """The first command is the baseline. Rounds interleave, so that load falls on all alike."""
    times = {label: [] for label in commands}
    for _ in range(rounds):
        for label, (arguments, is_cold) in commands.items():
            if is_cold:
                shutil.rmtree(machine.tool_home / "cache" / "scans", ignore_errors=True)
            started = time.perf_counter()
            result = machine.run("", *arguments, expect=None)
            times[label].append(time.perf_counter() - started)
            assert result.stdout or "Linted" in result.stderr, result.stderr
    medians = {label: statistics.median(samples) for label, samples in times.items()}
    for label, seconds in medians.items():
        print(f"{label:36} {seconds:7.3f} s {seconds / next(iter(medians.values())):6.2f}x")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=lambda text: Path(text).resolve())
    parser.add_argument("--skills", type=int, default=200)
    options = parser.parse_args()
    catalog, one = options.catalog, list_starter_directories()["stock-price"]
    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(Path(scratch))
        listing = {f"list, {options.skills} skills": (["list"], False)}
        context = {
            "context": (["context"], False),
            "context --for": (["context", "--for", "search the web for news"], False),
            "context --prompt": (["context", "--prompt"], False),
        }
        lint = {
            "lint one skill, changed": (["lint", one], True),
            "lint one skill, again": (["lint", one], False),
        }
        compare_commands(
            machine, {"list, nothing installed": (["list", "--json"], False)} | lint, rounds=9
        )
        install_skills(machine, catalog, options.skills)
        compare_commands(machine, listing | context, rounds=9)
        compare_commands(machine, listing | lint, rounds=9)
        cold = {f"{verb} the catalog": ([verb, catalog], True) for verb in ("scan", "lint")}
        compare_commands(machine, cold, rounds=3)
        machine.run("scan", catalog, expect=None)  # lint's round emptied its cache
        warm = {f"{label} again": (arguments, False) for label, (arguments, _) in cold.items()}
        compare_commands(machine, warm, rounds=3)


if __name__ == "__main__":
    main()
