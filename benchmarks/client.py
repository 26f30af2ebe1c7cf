"""Time the package manager as whole processes, beside its peers, and print the ratios.

python -m benchmarks.client one CATALOG [--clawhub PROGRAM] [--skills PROGRAM]
python -m benchmarks.client many CATALOG [--clawhub PROGRAM] [--skills PROGRAM] [--cisco PROGRAM]
python -m benchmarks.client git CHECKOUT [--skills PROGRAM]

The peers call home, so they run only where loopback is the one network interface:
unshare -n sh -c 'ip link set lo up; python -m benchmarks.client ...'
"""

import argparse
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import compute_median, measure_process
from hub_core.scan.engine import scan_directories
from hub_core.skill.discovery import find_skills
from hub_core.skill.loader import SkillLoader
from hub_core.skill.names import is_registry_name
from tests.support.git_host import GitHost
from tests.support.machine import COMMAND, Machine
from tests.support.proxy import Proxy
from tests.support.server import Server

SKILL_COUNT = 50
CANDIDATE_COUNT = 75  # enough for `SKILL_COUNT` to pass the scan and be served at once
AGENT = ("--agent", "claude-code", "--yes")
NO_TELEMETRY = {"DO_NOT_TRACK": "1", "CLAWHUB_DISABLE_TELEMETRY": "1"}
NO_RATE_LIMIT = {"SKILLWARD_RATE_LIMIT": "0"}  # `skills` drops a skill on a 429


class TimedCommand(NamedTuple):
    """One program doing one piece of work. `prepare` is not timed, and gives where to run."""

    command: list  # starts with None for a peer that was not given
    prepare: Callable[[], Machine]
    expected_skill_count: int  # how many skills the project must then hold


class SampleRegistry:
    """A registry with the skills at `paths`, and machines that have added it."""

    def __init__(self, scratch, server, paths, count):
        self.create_machine = partial(create_machine, scratch)
        self.directory = scratch / "skills"
        author = server.connect_publisher(self.create_machine())
        outcomes = author.json("publish", *paths.values(), expect=None)["skills"]
        published = [result for result in outcomes if result["status"] == "published"]
        for surplus in published[count:]:  # `skills` downloads all that an owner has
            author.run(f"yank {surplus['skill']}@{surplus['version']}")
        self.owner, self.refs = author.owner, [result["skill"] for result in published[:count]]
        assert len(self.refs) == count
        for name in (ref.partition("/")[2] for ref in self.refs):
            shutil.copytree(paths[name], self.directory / name)
        self._added = server.connect(self.create_machine())
        print_size(self.directory)

    def create_cold_machine(self):
        """The registry is added, and nothing has been fetched or scanned."""
        machine = self.create_machine()
        shutil.copytree(self._added.tool_home, machine.tool_home)
        return machine


def create_machine(scratch):
    return Machine(Path(tempfile.mkdtemp(dir=scratch)))


def select_sample(catalog):
    """Return an even spread of the skills that pass the scan, by name."""
    directories = list(find_skills([catalog]))
    spread = directories[:: max(len(directories) // CANDIDATE_COUNT, 1)]
    return {
        report.name: Path(report.path)
        for report in scan_directories(spread)
        if report.verdict == "pass"
        and is_registry_name(report.name)
        and has_valid_frontmatter(report.path)
    }


def has_valid_frontmatter(directory):
    """Whether `skills` can read it, which needs a name and a description in valid YAML."""
    document = SkillLoader.from_path(Path(directory)).pack().skill.document
    stated = (document.frontmatter.get_text(key) for key in ("name", "description"))
    return all(stated) and not document.frontmatter.warnings


def list_file_sizes(directory):
    return [path.stat().st_size for path in directory.rglob("*") if path.is_file()]


def print_size(directory):
    sizes = list_file_sizes(directory)
    print(f"{len(sizes)} files, {sum(sizes) / 1000:,.0f} kB")


def create_job(prepare, expected_skill_count, *arguments):
    return TimedCommand([*COMMAND, *arguments], prepare, expected_skill_count)


def create_skills_job(options, prepare, expected_skill_count, source):
    command = [options.skills, "add", source, "--skill", "*", *AGENT]
    return TimedCommand(command, prepare, expected_skill_count)


def compare_one_skill(scratch, options):
    sample = sorted(select_sample(options.input).items(), key=lambda s: sum(list_file_sizes(s[1])))
    with Server(scratch / "server", env=NO_RATE_LIMIT) as server:
        registry = SampleRegistry(scratch, server, dict([sample[len(sample) // 2]]), 1)
        [ref], prepare = registry.refs, registry.create_machine
        clawhub = [options.clawhub, "--registry", server.url, "install", f"@{ref}"]
        print_comparison(
            "One skill from a registry, cold",
            options.rounds,
            skillward=create_job(registry.create_cold_machine, 1, "install", ref, *AGENT),
            skills=create_skills_job(options, prepare, 1, f"{server.url}/skills/{ref}"),
            clawhub=TimedCommand(clawhub, prepare, 1),
        )


def compare_repository(scratch, options):
    host = GitHost(scratch / "hosted")

    def prepare():
        return host.configure_machine(create_machine(scratch))

    machine = prepare()
    repository = host.create_repository("octo/tools.git")
    shutil.copytree(options.input, repository.directory, symlinks=True, dirs_exist_ok=True)
    repository.commit_all_files()
    repository.run_git("gc", "--quiet")  # a host serves packed objects
    arguments = ["add", "octo/tools", "--skill", "*", *AGENT]
    results = machine.json("", *arguments, expect=None)["skills"]
    # Both programs install every skill, so the findings are accepted. No agent reads the project.
    arguments += [f"--accept={f['id']}" for result in results for f in result["scan"]["findings"]]
    print_comparison(
        f"{len(results)} skills from a git repository, cold",
        options.rounds,
        skillward=create_job(prepare, len(results), *arguments),
        skills=create_skills_job(options, prepare, len(results), "octo/tools"),
    )


def compare_many_skills(scratch, options):
    with Server(scratch / "server", env=NO_RATE_LIMIT) as server:
        registry = SampleRegistry(scratch, server, select_sample(options.input), SKILL_COUNT)
        warm, prepare = registry.create_cold_machine(), registry.create_machine
        install = ("install", *registry.refs, *AGENT)
        warm.run("", *install)

        def remove_installed_copies():
            shutil.rmtree(warm.project / ".claude")
            return warm

        for word in ("--help", "list"):
            ours = create_job(lambda: warm, SKILL_COUNT, word)
            theirs = TimedCommand([options.clawhub, word], prepare, 0)
            print_comparison(word, options.rounds, skillward=ours, clawhub=theirs)
        # `skills` has no cache, so to restore is to fetch again. Cisco's scanner only scans.
        page = f"{server.url}/owners/{registry.owner}"
        skills = create_skills_job(options, prepare, SKILL_COUNT, page)
        restore = create_job(
            remove_installed_copies, SKILL_COUNT, "install", "--frozen", "--offline"
        )
        print_comparison("Restore, offline", options.rounds, skillward=restore, skills=skills)
        print_comparison(
            f"{SKILL_COUNT} skills, cold",
            min(options.rounds, 3),
            skillward=create_job(registry.create_cold_machine, SKILL_COUNT, *install),
            skills=skills,
            cisco=TimedCommand(
                [options.cisco, "scan-all", registry.directory, "--recursive"], prepare, 0
            ),
        )
        print_request_counts(server, registry)


def time_job(job):
    machine = job.prepare()
    options = {"cwd": machine.project, "env": machine.env | NO_TELEMETRY, "capture_output": True}
    timing = measure_process(subprocess.run, job.command, check=True, **options)
    installed = [*machine.project.glob(".claude/skills/*/"), *machine.project.glob("skills/@*/*/")]
    assert len(installed) == job.expected_skill_count, (
        f"{job.command[0]} left {len(installed)} skills"
    )
    return timing


def print_comparison(title, round_count, **jobs):
    """A ratio is Skillward's speed relative to the peer. The jobs alternate, to share the load."""
    jobs = {name: job for name, job in jobs.items() if job.command[0]}
    rounds = [[time_job(job) for job in jobs.values()] for _ in range(round_count)]
    medians = dict(zip(jobs, map(compute_median, zip(*rounds, strict=True)), strict=True))
    our_wall, our_cpu = medians["skillward"]
    print(title)
    for name, (wall, cpu) in medians.items():
        ratios = f"  {wall / our_wall:.2f}x, in CPU {cpu / our_cpu:.2f}x" * (name != "skillward")
        print(f"  {name:10} {wall:6.3f} s, CPU {cpu:6.3f} s{ratios}", flush=True)


def print_request_counts(server, registry):
    with Proxy(server.url) as proxy:
        machine = registry.create_machine()
        machine.run(f"registry add hub {proxy.url} --yes")
        with proxy.count_round_trips():
            machine.run("install", *registry.refs, *AGENT)
        print(f"{SKILL_COUNT} skills, cold: {proxy.round_trips} round trips in sequence")
        for command in ("install", "update"):
            proxy.reset()
            machine.run(command)
            print(f"No change, {command}: {len(proxy.requests)} requests")


WORKLOADS = {"one": compare_one_skill, "many": compare_many_skills, "git": compare_repository}
PEERS = ("clawhub", "skills", "cisco")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("input", type=lambda text: Path(text).resolve())
    parser.add_argument("--rounds", type=int, default=7)
    for peer in PEERS:
        parser.add_argument(f"--{peer}", metavar="PROGRAM")
    options = parser.parse_args()
    has_peers = any(getattr(options, peer) for peer in PEERS)
    if has_peers and [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("run this under `unshare -n` to time the peers")
    with tempfile.TemporaryDirectory() as scratch:
        WORKLOADS[options.workload](Path(scratch).resolve(), options)


if __name__ == "__main__":
    main()
