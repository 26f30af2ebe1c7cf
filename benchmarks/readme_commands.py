"""Run the install lines of repositories' READMEs as `skillward add`, and compare the files.

python benchmarks/readme_commands.py --skills SKILLS_EXECUTABLE [--only skills|plugins] DIRECTORY

DIRECTORY has one checkout per repository, named `owner+repo`. Each stands in for its GitHub URL,
so run this without a network. A skill line is compared with the result of `skills add`. That tool
installs no plugin, so a plugin line is compared with the files in the checkout. Findings are
accepted in a scratch project that no agent reads.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

SKILL_LINE = re.compile(r"npx skills add ([^\n`]+)|gh skill install (\S+) ([\w-]+)")
PLUGIN_LINE = re.compile(
    r"(?:plugin (?:install|add)|/add-plugin|extensions install) (?:[\w:./-]+/)?([\w-]+)(?:@(\S+?))?"
    r"(?=[\s`])"
)


def read_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}


def list_commands(checkouts):
    """Return the arguments of the skill lines and of the plugin lines, without duplicates."""
    skill_commands, plugin_commands, marketplaces = [], [], {}
    for repository, checkout in checkouts.items():
        for path in checkout.glob(".claude-plugin/marketplace.json"):
            marketplaces[json.loads(path.read_bytes())["name"]] = repository
    for repository, checkout in checkouts.items():
        skill_commands.append((repository,))
        for readme in sorted(checkout.rglob("README.md")):
            text = readme.read_text()
            for arguments, source, name in SKILL_LINE.findall(text):
                skill_commands.append(tuple(shlex.split(arguments or f"{source} --skill {name}")))
            for name, marketplace in PLUGIN_LINE.findall(text):
                plugin_commands.append(
                    (marketplaces.get(marketplace, repository), "--plugin", name)
                )
    return list(dict.fromkeys(skill_commands)), list(dict.fromkeys(plugin_commands))


class Runner:
    def __init__(self, scratch, checkouts):
        self.scratch = scratch
        self.env = {"PATH": os.environ["PATH"], "HOME": str(scratch), "LANG": "C.UTF-8"}
        self.env["DISABLE_TELEMETRY"] = "1"
        (scratch / ".gitconfig").write_text(
            f'[url "{scratch.as_uri()}/github/"]\ninsteadOf = https://github.com/\n'
            "[user]\nname = Benchmark\nemail = benchmark@git.example\n"
        )
        for repository, checkout in checkouts.items():
            git_directory = scratch / "github" / f"{repository}.git"
            git = ["git", f"--git-dir={git_directory}", f"--work-tree={checkout}"]
            subprocess.run(["git", "init", "-q", "--bare", git_directory], env=self.env, check=True)
            subprocess.run([*git, "add", "--all", "--force"], env=self.env, check=True)
            subprocess.run([*git, "commit", "-qm", "Import"], env=self.env, check=True)

    def create_project(self):
        project = Path(tempfile.mkdtemp(dir=self.scratch))
        (project / ".git").mkdir()
        return project

    def run_add(self, program, project, *arguments):
        command = [*program, "add", *arguments, "--yes", "--agent", "claude-code"]
        options = {"capture_output": True, "text": True, "stdin": subprocess.DEVNULL}
        return subprocess.run(command, cwd=project, env=self.env, **options).stdout

    def install_with_skillward(self, arguments):
        """Return the installed files, the number of accepted findings, and the errors."""
        project, program = self.create_project(), [sys.executable, "-m", "hub_client"]
        result = json.loads(self.run_add(program, project, *arguments, "--json"))
        finding_ids = [
            finding["id"]
            for skill in result.get("skills", [])
            if skill["action"] == "held"
            for finding in skill["scan"]["findings"]
        ]
        if finding_ids:
            accept = ("--accept", ",".join(finding_ids), "--reason", "Benchmark", "--json")
            result = json.loads(self.run_add(program, project, *arguments, *accept))
        return read_files(project / ".claude/skills"), len(finding_ids), result["errors"]

    def install_with_skills(self, executable, arguments):
        project = self.create_project()
        self.run_add([executable], project, *arguments, "--copy")
        return read_files(project / ".claude/skills")


def compare_skill_line(runner, executable, arguments):
    expected = runner.install_with_skills(executable, arguments)
    actual, finding_count, errors = runner.install_with_skillward(arguments)
    counts = [len({path.partition("/")[0] for path in files}) for files in (actual, expected)]
    different = sorted(p for p in actual.keys() & expected.keys() if actual[p] != expected[p])
    print(
        f"add {shlex.join(arguments)}: {counts[0]} skills ({counts[1]} with `skills`), "
        f"{len(actual)} files, {finding_count} findings"
    )
    print_differences(
        different=different,
        extra=sorted(actual.keys() - expected.keys()),
        missing=sorted(expected.keys() - actual.keys()),
        errors=errors,
    )


def compare_plugin_line(runner, upstream_contents, arguments):
    actual, finding_count, errors = runner.install_with_skillward(arguments)
    print(f"add {shlex.join(arguments)}: {len(actual)} files, {finding_count} findings")
    generated = [path for path, content in actual.items() if content not in upstream_contents]
    print_differences(generated=generated, errors=errors)


def print_differences(**groups):
    for label, items in groups.items():
        if items:
            print(f"  {label}: {', '.join(items)}")
    sys.stdout.flush()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--skills", required=True, help="the `skills` executable")
    parser.add_argument("--only", choices=("skills", "plugins"))
    options = parser.parse_args()
    paths = sorted(options.directory.resolve().iterdir())
    checkouts = {path.name.replace("+", "/"): path for path in paths}
    skill_commands, plugin_commands = list_commands(checkouts)
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(Path(scratch), checkouts)
        for arguments in skill_commands if options.only != "plugins" else ():
            compare_skill_line(runner, options.skills, arguments)
        upstream_contents = set(read_files(options.directory).values())
        for arguments in plugin_commands if options.only != "skills" else ():
            compare_plugin_line(runner, upstream_contents, arguments)


if __name__ == "__main__":
    main()
