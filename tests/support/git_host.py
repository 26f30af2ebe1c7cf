"""Local git repositories that stand in for hosted ones, through `url.<base>.insteadOf`."""

import subprocess
from pathlib import Path

from tests.support.skills import write_skill

_HOSTS = ("https://github.com/", "https://git.example/", "git-alias:")


class HostedRepository:
    def __init__(self, directory: Path, env):
        self.directory, self._env = directory, env
        directory.mkdir(parents=True)
        self.run_git("init", "--initial-branch=main")

    def run_git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@git.example"]
        command = ["git", "-C", self.directory, *identity, *arguments]
        result = subprocess.run(command, check=True, capture_output=True, text=True, env=self._env)
        return result.stdout.strip()

    def write_skills(self, *paths):
        for path in paths:
            write_skill(self.directory / path)

    def commit_all_files(self):
        self.run_git("add", "--all", "--force")
        return self.commit_index()

    def commit_index(self):
        self.run_git("commit", "--message=Change")
        return self.run_git("rev-parse", "HEAD")

    def add_submodule(self, path, url, commit):
        self.run_git("config", "--file=.gitmodules", f"submodule.{path}.path", path)
        self.run_git("config", "--file=.gitmodules", f"submodule.{path}.url", url)
        self.run_git("add", ".gitmodules")
        self.run_git("update-index", "--add", "--cacheinfo", f"160000,{commit},{path}")
        self.commit_index()


class GitHost:
    def __init__(self, root: Path):
        self.root, self._env = root, {}

    def configure_machine(self, machine):
        settings = [(f"url.{self.root.as_uri()}/.insteadOf", host) for host in _HOSTS]
        machine.env["GIT_CONFIG_COUNT"] = str(len(settings))
        for index, (key, value) in enumerate(settings):
            machine.env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        (machine.project / ".claude").mkdir(exist_ok=True)
        self._env = machine.env
        return machine

    def create_repository(self, name):
        return HostedRepository(self.root / name, self._env)
