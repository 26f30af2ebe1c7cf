"""Timed runs of Skillward and of Cisco's skill-scanner, with a scratch home and no network."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from hub_core.skill.discovery import find_skills

SKILLWARD = str(Path(sys.executable).with_name("skillward"))
AUDIT = [SKILLWARD, "audit", "--offline", "--json"]


class ResourceUsage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # of the largest process

    def __str__(self):
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.megabytes:.0f} MB"


def add_sample_arguments(parser):
    parser.add_argument("directories", nargs="+", type=Path, help="searched for skills")
    parser.add_argument("--sample", type=int, default=200, help="skills to time (default: 200)")
    parser.add_argument("--cisco", help="the skill-scanner program, in its own environment")


def list_skills(directories):
    return sorted(path.resolve() for path in find_skills(directories) if path.is_dir())


def install_sample(skills, sample_size, home):
    """Copy skills, at even steps, to where Claude Code loads them. Map each copy to its source."""
    count, sources = min(sample_size, len(skills)), {}
    for number in range(count):
        source = skills[number * len(skills) // count]
        copy = get_skills_directory(home) / f"{source.name}-{number}"
        sources[shutil.copytree(source, copy, symlinks=True)] = source
    return sources


def get_skills_directory(home):
    return home / ".claude" / "skills"


def measure_command(command, home):
    """Run a command in `home`, with its output in `home/output`."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
    program = os.path.abspath(command[0])
    with open(home / "output", "wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            ["unshare", "--map-root-user", "--net", program, *map(str, command[1:])],
            stdout=output,
            stderr=subprocess.DEVNULL,
            cwd=home,
            env=environment,
        )
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode and not (home / "output").stat().st_size:
        sys.exit(f"`{program} {command[1]}` exited with {process.returncode} and no output")
    return ResourceUsage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure_median(command, home, run_count):
    return statistics.median_low(measure_command(command, home) for _ in range(run_count))


def measure_cold_audit(home):
    shutil.rmtree(home / ".local", ignore_errors=True)
    usage = measure_command(AUDIT, home)
    assert json.loads((home / "output").read_bytes())["complete"]
    return usage


def measure_cisco(program, directory, home):
    """Return the usage, and for each scanned skill's path whether it is rated HIGH or above."""
    report = home / "cisco.json"
    options = ["--lenient", "--format", "json", "--output", report]
    usage = measure_command([program, "scan-all", directory, *options], home)
    return usage, {
        Path(result["skill_path"]): result["max_severity"] in ("HIGH", "CRITICAL")
        for result in json.loads(report.read_bytes())["results"]
    }


def format_speedup(our_usage, cisco_usage):
    return f"{cisco_usage.seconds / our_usage.seconds:.1f}x" if cisco_usage else ""


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(str(cell or '') for cell in row)} |")
