"""Time `context` and an `install` with no change against `list`, in large projects.

    python -m benchmarks.large_project CATALOG REGISTRY

REGISTRY is a directory that `server_registries` made.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.timing import compute_median, measure_process
from hub_core.skill.discovery import find_skills
from tests.support.machine import COMMAND, Machine
from tests.support.skills import write_skill

LOCKED_COUNT = 500
SIMILAR_COUNTS = (500, 2000)
ROUND_COUNT = 3


def print_context_growth(scratch):
    baseline = None
    for count in SIMILAR_COUNTS:
        machine = Machine(scratch / f"similar-{count}")
        for index in range(count):
            description = f"Review pull requests for bugs, style and security in project {index}."
            write_skill(machine.project / f".claude/skills/review-{index}", description=description)
        usages = [measure_context_usage(machine) for _ in range(ROUND_COUNT)]
        cpu_seconds = min(usage.ru_utime + usage.ru_stime for usage in usages)
        baseline = baseline or cpu_seconds
        print(
            f"context, {count:,} similar skills: CPU {cpu_seconds:.2f} s, "
            f"{usages[0].ru_maxrss / 1024:.0f} MB; {count / SIMILAR_COUNTS[0]:.0f}x the skills "
            f"take {cpu_seconds / baseline:.2f}x the time",
            flush=True,
        )


def measure_context_usage(machine):
    """`wait4` gives the peak memory of this one process."""
    options = {"cwd": machine.project, "env": machine.env, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, "context"], stdout=subprocess.PIPE, **options) as process:
        assert b"Descriptions that overlap" in process.stdout.read()
        return os.wait4(process.pid, 0)[2]


def install_sample(machine, sources):
    """Install the first `LOCKED_COUNT` of `sources` that the gate passes."""
    installed = set()
    while (missing_count := LOCKED_COUNT - len(installed)) > 0:
        assert sources, f"only {len(installed)} skills are installable"
        batch, sources = sources[:missing_count], sources[missing_count:]
        report = machine.json("install --agent claude-code --yes", *batch, expect=None)
        installed |= {skill["name"] for skill in report["skills"] if skill["action"] == "installed"}


def print_restore_ratio(machine, label, sources):
    install_sample(machine, sources)
    rounds = [
        [measure_process(machine.run, line) for line in ("list", "install")]
        for _ in range(ROUND_COUNT)
    ]
    listing, restore = map(compute_median, zip(*rounds, strict=True))
    print(
        f"install, {LOCKED_COUNT} skills from {label}, no change: {restore.wall_seconds:.2f} s, "
        f"{restore.wall_seconds / listing.wall_seconds:.2f}x list; "
        f"CPU {restore.cpu_seconds:.2f} s, {restore.cpu_seconds / listing.cpu_seconds:.2f}x list"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=lambda text: Path(text).resolve())
    parser.add_argument("registry", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory).resolve()
        print_context_growth(scratch)
        # A child's peak memory includes its parent's, so the server is imported only now.
        from benchmarks.server_probes import sample_skills
        from benchmarks.server_registries import start_registry

        directories = list(find_skills([options.catalog]))
        print_restore_ratio(Machine(scratch / "paths"), "directories", directories)
        with start_registry(options.registry) as server:
            names = [sample.ref for sample in sample_skills(server, 2 * LOCKED_COUNT)]
            print_restore_ratio(server.connect(Machine(scratch / "signed")), "a registry", names)


if __name__ == "__main__":
    main()
