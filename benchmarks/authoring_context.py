"""Compare the sizes that `context` reports with what real agents put into their prompts.

python -m benchmarks.authoring_context DIRECTORY...

The agents are taken from PATH, and run with a scratch home and no network. Only skills that scan
as `pass` with no `autorun` are used, because an agent runs such code when it starts.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from hub_client.agents.definitions import AGENTS
from hub_core.scan.engine import scan_paths
from hub_core.skill.names import is_registry_name
from tests.support.machine import Machine
from tests.support.real_agents import RealAgent

# Where each agent gets the skills, and one skill's entry in its listing.
LISTINGS = {
    "claude-code": (".claude/skills", r"^- {name}(?::.*(?:\n(?!- [\w:-]+(?::|$)|$).*)*)?\n"),
    "codex": (".agents/skills", r"^- {name}: .*\n"),
    "hermes": (".hermes/skills", r"^  {name}:\n    - {name}.*\n"),
    "copilot": (
        ".copilot/skills",
        r" *<skill>\s*<name>{name}</name>(?s:.*?)</skill>\n|(?<=[:,] ){name}(?:, |$)",
    ),
}


def select_inert_skills(directories, count):
    skills = {}
    for report in scan_paths(directories):
        has_autorun = any(capability.kind == "autorun" for capability in report.capabilities)
        if report.verdict == "pass" and not has_autorun and is_registry_name(report.name):
            skills.setdefault(report.name, Path(report.path))
    names = sorted(skills)
    return {name: skills[name] for name in names[:: max(len(names) // count, 1)][:count]}


def compare_listing_size(name, skills, machine):
    root, entry = LISTINGS[name]
    for skill, directory in skills.items():
        shutil.copytree(directory, machine.home / root / skill)
    ours = machine.json(f"context --agent {name}")["agents"][0]["start"]["characters"]
    listing = RealAgent(name, machine).capture_listing()
    entries = [re.search(entry.replace("{name}", skill), listing, re.MULTILINE) for skill in skills]
    real = sum(len(match[0]) for match in entries if match)
    listed, error = sum(map(bool, entries)), ours / real - 1
    print(f"{name:12} lists {listed}: {real:6,} characters; context {ours:6,} ({error:+.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=50)
    options = parser.parse_args()
    skills = select_inert_skills(options.directories, options.count)
    for name in LISTINGS:
        if shutil.which(AGENTS[name].program):
            with tempfile.TemporaryDirectory() as scratch:
                compare_listing_size(name, skills, Machine(Path(scratch)))


if __name__ == "__main__":
    main()
