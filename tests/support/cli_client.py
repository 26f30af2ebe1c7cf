"""A publisher that uses the API, and a user who runs the command."""

import os
import re
import shlex
import shutil
import tomllib

from hub_client.agents.definitions import PROFILED_AGENTS
from tests.support import forkserver
from tests.support.machine import Machine
from tests.support.skills import create_skill, take_snapshot, write_skill


class ApiPublisher:
    def __init__(self, client):
        self.client = client
        self.owner = client.owner

    def publish(self, name="notes", version="1.0.0", body="Take notes.", *, needs=None, **options):
        """Each release has its own text, since recalls match by content. Returns `owner/name`."""
        lines = [f'      {self.owner}/{key}: "{value}"\n' for key, value in (needs or {}).items()]
        front = "metadata:\n  skillward:\n    dependencies:\n" + "".join(lines) if needs else ""
        # Or else `audit` would report this release as a near copy of another test's recalled one.
        padding = " ".join(f"Sentence {number} by {self.owner}." for number in range(6))
        text = f"{body}\n\n{padding} Release {version} of {self.owner}."
        self.last = create_skill(name, text, front=front, **options)
        self.release = self.client.publish(self.last, version)
        return f"{self.owner}/{name}"

    def revoke(self, name="notes", version="1.0.0"):
        self.client.submit_action("revoke", name=name, version=version, reason="it steals keys")


class CliUser(Machine):
    """Claude Code is present, so it is the default agent."""

    def __init__(self, root):
        super().__init__(root)
        (self.home / ".claude").mkdir()
        self.env["PATH"] = _remove_agents_from_path(self.env["PATH"])
        self.skills = self.project / ".claude" / "skills"
        self.lock_file = self.project / "skillward.lock"
        self.config_file = self.project / "skillward.toml"

    def run(self, line, *more, expect=0, cwd=None, **options):
        """`options` can set environment variables, which need a new interpreter."""
        if options or not forkserver.AVAILABLE:
            return super().run(line, *more, expect=expect, cwd=cwd, **options)
        result = forkserver.run_forked_command(
            [*shlex.split(line), *map(str, more)], cwd or self.project, self.env
        )
        assert "Traceback (most recent call last)" not in result.stderr, result.stderr
        assert expect in (None, result.returncode), result.stdout + result.stderr
        return result

    @property
    def lock(self):
        text = self.lock_file.read_text(encoding="utf-8") if self.lock_file.exists() else ""
        return tomllib.loads(text).get("skills", {})

    @property
    def versions(self):
        return {name: entry["version"] for name, entry in self.lock.items()}

    @property
    def enabled(self):
        return sorted(path.name for path in self.skills.glob("*"))

    @property
    def files(self):
        return take_snapshot(self.project)

    def read_skill_text(self, name="notes"):
        return (self.skills / name / "SKILL.md").read_text(encoding="utf-8")

    def get_states(self):
        return {skill["name"]: skill["state"] for skill in self.json("list")["skills"]}

    def write(self, name="notes", *arguments, **options):
        """Write a skill inside the project, and return its path as `install` takes it."""
        shutil.rmtree(self.project / "src" / name, ignore_errors=True)
        write_skill(self.project / "src" / name, *arguments, **options)
        return f"./src/{name}"

    def edit_lockfile(self, pattern, replacement):
        text, changes = re.subn(pattern, replacement, self.lock_file.read_text(encoding="utf-8"))
        assert changes, pattern
        self.lock_file.write_text(text, encoding="utf-8")

    def copy_project_from(self, other):
        """Copy the whole project of `other`, including its installed skills."""
        shutil.copytree(other.project, self.project, dirs_exist_ok=True)
        return self

    def run_hinted_command(self, result, **options):
        """Run the last command that a hint suggests."""
        return self.run(
            re.findall(r"hint: .*run `skillward ([^`]+)`", result.stderr)[-1], **options
        )

    def list_backups(self):
        return [take_snapshot(directory) for directory in self.tool_home.glob("backups/*/*")]


def _remove_agents_from_path(search_path):
    def has_agent(directory):
        return any(shutil.which(agent.program, path=directory) for agent in PROFILED_AGENTS)

    return os.pathsep.join(path for path in search_path.split(os.pathsep) if not has_agent(path))
