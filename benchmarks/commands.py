"""Time the client's commands on a small and a large project, and list the slowest first.

    python -m benchmarks.commands [GROUP...] [--sizes 5 500]

A time is the CPU time of one whole process and its children. `interfaces` times the commands that
depend on the size of a registry.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.timing import measure_process
from tests.support.api_client import RegistryClient, RegistryFixture
from tests.support.git_host import GitHost
from tests.support.guard_hooks import ClaudeHooks
from tests.support.machine import COMMAND, Machine
from tests.support.plugins import MANIFEST, write_tree
from tests.support.server import Server
from tests.support.skills import CALLS_A_HOST, create_skill, write_skill

APPROVE = "--agent claude-code --yes"
MCP_CLIENT = {"name": "benchmark", "version": "1"}
MCP_SESSION = [
    {
        "id": 1,
        "method": "initialize",
        "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": MCP_CLIENT},
    },
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/call", "params": {"name": "list_skills", "arguments": {}}},
]


class Project:
    """A machine and a git repository of `size` skills, with the time of each command run on it."""

    def __init__(self, scratch, size):
        self.size, self.cpu_seconds = size, {}
        self.host = GitHost(scratch / "hosted")
        self.machine = self.host.configure_machine(Machine(scratch / "machine"))
        self.repository = self.host.create_repository("octo/tools")
        self.commit_skills(CALLS_A_HOST)

    def commit_skills(self, body):
        for index in range(self.size):
            directory = self.repository.directory / f"skills/skill-{index}"
            write_skill(directory, body=body, files={"hello.sh": f"#!/bin/sh\necho {index}\n"})
        write_tree(self.repository.directory, {MANIFEST: {"name": "tools"}})
        self.repository.commit_all_files()

    def time_call(self, label, function, *arguments, **options):
        self.cpu_seconds[label] = measure_process(function, *arguments, **options).cpu_seconds

    def time_command(self, line, note="", **options):
        label = f"`{line.removesuffix(APPROVE).strip()}`{note and ', '}{note}"
        self.time_call(label, self.machine.run, line, **options)


def time_source_commands(project):
    project.time_command("add octo/tools --list")
    project.time_command(f"add octo/tools {APPROVE}")
    project.time_command(f"add octo/tools {APPROVE}", "again")
    project.time_command("list")
    project.time_command("install", "no change")
    project.commit_skills(f"{CALLS_A_HOST}\nRound the figures.")
    for line in ("outdated", "diff skill-1", "update --yes", "rollback --yes", "remove octo/tools"):
        project.time_command(line)


def time_usage_commands(project):
    machine, hooks = project.machine, ClaudeHooks(project.machine)
    machine.run(f"add octo/tools {APPROVE}")
    project.time_command("run skill-1 hello.sh")
    project.time_call("`mcp`, to the first `list_skills`", call_mcp_server, machine)
    for line in ("context", "context --prompt", "doctor", "verify", "sbom", "cache prune"):
        project.time_command(line)
    project.time_command("guard install --agent claude-code")
    project.time_call("The guard's first session start", hooks.start_session)
    project.time_call("The guard's next session start", hooks.start_session)
    project.time_call("The guard's check of a skill", hooks.use_skill, "skill-1")
    project.time_command("guard status")
    public_key = machine.run("review key").stdout.strip()
    policy = {"reviewers": {"ann": public_key}, "deny": {"hosts": ["paste.example"]}}
    write_tree(machine.tool_home, {"policy.yaml": policy})
    project.time_command("review approve skill-1 --yes --reason read --in-project")
    project.time_command("review list")
    project.time_command("install", "with a policy and a review")
    project.time_command("review withdraw skill-1 --reason wrong --in-project")


def time_adoption_commands(project):
    shutil.copytree(
        project.repository.directory / "skills", project.machine.project / ".claude/skills"
    )
    project.time_command("adopt --json", "all held", expect=3)
    project.time_command("adopt --yes")
    for line in ("pin skill-1", "disable skill-1", "enable skill-1", "remove skill-1"):
        project.time_command(line)


def time_plugin_commands(project):
    project.time_command(f"add octo/tools --plugin tools --agent codex {APPROVE}")
    project.time_command("install", "one plugin")
    project.time_command("context --prompt", "one plugin")
    project.time_command("remove tools")


def time_signing_commands(project):
    files = {f"notes/{index}.md": f"Note {index}.\n" for index in range(project.size)}
    with Server(project.machine.root.parent / "server") as server:
        machine = server.connect_publisher(project.machine)
        uploader = RegistryClient(RegistryFixture(server), machine.owner, machine.token)
        uploader.publish(create_skill("notes", files=files))
        project.time_command("sign")
        project.time_call("`sign REF`", machine.run, f"sign {machine.owner}/notes@1.0.0 --yes")


def call_mcp_server(machine):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "mcp"], cwd=machine.project, env=machine.env, **pipes) as mcp:
        for message in MCP_SESSION:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=mcp.stdin, flush=True)
            response = mcp.stdout.readline() if "id" in message else ""
    assert "skill-1" in response, response


GROUPS = {
    "sources": time_source_commands,
    "usage": time_usage_commands,
    "adoption": time_adoption_commands,
    "plugins": time_plugin_commands,
    "signing": time_signing_commands,
}


def measure_group(name, size):
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch).resolve(), size)
        GROUPS[name](project)
    return project.cpu_seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[5, 500])
    options = parser.parse_args()
    if unknown := set(options.groups) - GROUPS.keys():
        parser.error(f"unknown group `{min(unknown)}`; expected one of {', '.join(GROUPS)}")
    print("| Command |", *(f"{size:,} skills |" for size in options.sizes))
    for name in options.groups or GROUPS:
        columns = [measure_group(name, size) for size in options.sizes]
        for label in sorted(columns[-1], key=columns[-1].get, reverse=True):
            print(f"| {label} |", *(f"{column[label]:.2f} s |" for column in columns), flush=True)


if __name__ == "__main__":
    main()
