"""Time the guard's hooks as an agent runs them, beside their baselines, in one run.

python -m benchmarks.guard CATALOG
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import compute_median, measure_process
from hub_core.scan.engine import scan_paths
from hub_core.skill.names import is_registry_name
from tests.support.guard_hooks import GUARD_ENVIRONMENT, ClaudeHooks
from tests.support.machine import COMMAND, Machine
from tests.support.server import Server

SKILL_COUNT = 200


def install_skills(machine, catalog):
    """Install `SKILL_COUNT` real skills whose scan passes, and return their names."""
    reports = scan_paths(sorted(catalog.iterdir())[: SKILL_COUNT + 60])
    paths = {r.name: r.path for r in reports if r.verdict == "pass" and is_registry_name(r.name)}
    sources = list(paths.values())[:SKILL_COUNT]
    machine.run("install --agent claude-code --yes", *sources)
    names = [skill["name"] for skill in machine.json("list")["skills"]]
    assert len(names) == SKILL_COUNT
    return names


def run_command(machine, command, payload):
    result = subprocess.run(
        command,
        shell=True,
        input=json.dumps(payload and payload | {"cwd": str(machine.project), "session_id": "a"}),
        env=machine.env | GUARD_ENVIRONMENT,
        cwd=machine.project,
        capture_output=True,
        text=True,
        check=True,
    )
    assert not (payload and result.stdout + result.stderr), result


def print_comparison(machine, jobs, run_count):
    """The first job is the baseline. The jobs alternate, so that load affects them equally."""
    samples = {label: [] for label in jobs}
    for _ in range(run_count + 1):
        for label, (command, payload) in jobs.items():
            samples[label].append(measure_process(run_command, machine, command, payload))
    medians = {label: compute_median(timings[1:]) for label, timings in samples.items()}
    baseline_wall, baseline_cpu = next(iter(medians.values()))
    for label, (wall, cpu) in medians.items():
        print(
            f"{label:<44} wall {wall * 1000:7.1f} ms ({wall / baseline_wall:.2f}x)   "
            f"CPU {cpu * 1000:7.1f} ms ({cpu / baseline_cpu:.2f}x)",
            flush=True,
        )


def compare_hooks(hooks, name, server, run_count):
    def create_tool_job(tool, **arguments):
        return hooks.find_command("PreToolUse", tool), {"tool_name": tool, "tool_input": arguments}

    machine, read_command = hooks.machine, f"sed -n '1,200p' .claude/skills/{name}/SKILL.md"
    use_jobs = {
        "python -c pass": (shlex.join([sys.executable, "-c", "pass"]), None),
        "Use of a skill": create_tool_job("Skill", skill=name),
        "Shell command that reads a skill": create_tool_job("Bash", command=read_command),
        "Other shell command": create_tool_job("Bash", command='git commit -m "Fix it"'),
    }
    list_job = {"skillward list": (shlex.join([*COMMAND, "list"]), None)}
    session_job = hooks.find_command("SessionStart", "startup"), {"source": "startup"}
    hooks.start_session()
    print_comparison(machine, use_jobs, run_count)
    print_comparison(machine, list_job | {"Session start, no registry": session_job}, run_count)
    server.connect(machine)
    print_comparison(machine, list_job | {"Session start, one registry": session_job}, run_count)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--runs", type=int, default=9)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "server")) as server:
        hooks = ClaudeHooks(Machine(Path(scratch, "client")))
        name = install_skills(hooks.machine, args.catalog)[SKILL_COUNT // 2]
        hooks.machine.run("guard install --agent claude-code")
        compare_hooks(hooks, name, server, args.runs)


if __name__ == "__main__":
    main()
