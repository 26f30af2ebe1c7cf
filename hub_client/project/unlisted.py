"""Copies that were installed on this machine, and that the project's files no longer list."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from hub_client.executables import find_executable
from hub_client.project.lockfile import LockEntry
from hub_client.project.scope import InstallScope
from hub_client.project.state import InstallState


def find_unlisted_copies(
    scope: InstallScope, state: InstallState, lock: Mapping[str, LockEntry]
) -> dict[Path, str]:
    """The skill name of each installed directory that exists and that `lock` does not list."""
    copies = {}
    for name, record in state.installed.items():
        entry = lock.get(name)
        if entry and (entry.agents, entry.dirs) == (record.entry.agents, record.entry.dirs):
            continue
        listed = scope.list_skill_directories(name, entry) if entry else []
        for path in map(Path, record.directories):
            if (
                path not in listed
                and os.path.lexists(path)
                and path.parent.resolve() == path.parent
            ):
                copies[path] = name
    return copies


def filter_tracked_paths(scope: InstallScope, directories: Collection[Path]) -> list[Path]:
    """The `directories` with a file in git's index, or all of them if git cannot read it."""
    project = scope.project
    if not (project and directories and any(map(_has_git_index, (project, *project.parents)))):
        return []
    import subprocess

    if (git := find_executable("git")) is None:
        return list(directories)
    # A checkout's configuration must not start a program, nor a hook's variables pick the index.
    environment = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_INDEX_FILE")}
    arguments = ["-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "-z", "--"]

    def is_tracked(directory: Path) -> bool:
        command = [git, *arguments, directory.name]
        result = subprocess.run(command, cwd=directory.parent, env=environment, capture_output=True)
        return bool(result.returncode or result.stdout)

    return [directory for directory in directories if is_tracked(directory)]


def _has_git_index(directory: Path) -> bool:
    """In a linked work tree or a submodule, `.git` is a file that names the repository."""
    return (directory / ".git").is_file() or (directory / ".git/index").is_file()
