"""Measure the CPU time of the `admin` commands, on copies of a small registry and a large one.

    python -m benchmarks.server_admin SMALL_REGISTRY LARGE_REGISTRY

Both are SQLite directories that `server_registries` made.
"""

import argparse
import resource
import shutil
import tempfile
from pathlib import Path

from benchmarks.server_probes import print_heading, print_row
from tests.support.machine import Machine

# In order, since each leaves what the next needs. No server runs, so the webhook is never called.
COMMANDS = [
    "add-user carol",
    "users",
    "set-role carol moderator",
    "reset-user carol",
    "delete-user carol --yes",
    "sign-up open",
    "access-policy",
    "webhook add https://hooks.example/skillward",
    "webhook list",
    "check --quick",
    "check",
    "remove-orphans",
    "export mirror",
    "backup backup",
    "rebuild-index",
    "renew-root",
    "rotate-keys",
    "recover backup",
    "restore backup",
    "move --to-store store",
    "take-root-offline root.key",
]


def get_child_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_commands(registry):
    with tempfile.TemporaryDirectory(dir=registry.parent) as scratch:
        machine = Machine(Path(scratch).resolve())
        machine.env["SKILLWARD_DATA"] = str(shutil.copytree(registry, machine.root / "data"))
        for line in COMMANDS:
            start = get_child_cpu_seconds()
            machine.run(f"admin {line}")
            yield get_child_cpu_seconds() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registries", type=Path, nargs=2)
    registries = parser.parse_args().registries
    print_heading("Command", *(f"{int(data.name):,} skills" for data in registries), "Ratio")
    for line, small, large in zip(COMMANDS, *map(measure_commands, registries), strict=True):
        print_row(f"`admin {line}`", f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}")


if __name__ == "__main__":
    main()
