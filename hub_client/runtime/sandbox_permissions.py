"""Deriving sandbox permissions from a skill's approved capabilities."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hub_client.agents.definitions import AGENTS
from hub_client.agents.paths import (
    get_agent_home,
    list_relevant_agents,
    list_search_paths,
    list_settings_files,
)
from hub_client.paths import get_data_directory
from hub_client.project.scope import CONFIG_FILE, LOCK_FILE
from hub_client.runtime.sandbox import SandboxPermissions
from hub_core.errors import SkillwardError
from hub_core.scan.report import EVERYTHING
from hub_core.skill.ignore import get_default_exclusion_reason

# A write to these could execute code outside the sandbox later, or approve more capabilities.
_PROTECTED_NAMES = (
    *(CONFIG_FILE, LOCK_FILE, ".git", ".husky", ".vscode", ".envrc", ".venv"),
    *(".mcp.json", "AGENTS.md", "CLAUDE.md", "GEMINI.md"),
)


def derive_permissions(
    capabilities: Mapping[str, Sequence[str]], directory: Path, extra_variables: Sequence[str]
) -> SandboxPermissions:
    directory, data_directory = directory.resolve(), get_data_directory().resolve()
    _check_working_directory(directory, data_directory)
    allowed = {*capabilities.get("env", ()), *extra_variables}
    variables = {
        name: value
        for name, value in os.environ.items()
        if (name in allowed or EVERYTHING in allowed) and not name.startswith("SKILLWARD_")
    }
    declared = [Path(os.path.expanduser(path)) for path in capabilities.get("file", ())]
    files = [
        path for path in declared if path.is_absolute() and _can_be_granted(path, data_directory)
    ]
    secrets = list(_find_env_files(directory))
    return SandboxPermissions(
        directory,
        variables,
        programs=capabilities.get("exec", ()),
        files=files,
        protected=_filter_inside(directory, _list_protected_paths(directory)),
        hidden=_filter_inside(
            directory, [data_directory, *(path for path in secrets if path not in files)]
        ),
    )


def _find_env_files(directory: Path) -> Iterator[Path]:
    """Search recursively, because each package of a repository can have its own."""
    for parent, subdirectories, names in os.walk(directory):
        subdirectories[:] = set(subdirectories) - {".git", ".venv", "node_modules"}
        for name in names:
            is_env_file = name.endswith(".env") or (
                name.startswith(".env") and get_default_exclusion_reason([name])
            )
            if is_env_file and (path := Path(parent, name)).is_file():
                yield path


def _check_working_directory(directory: Path, data_directory: Path) -> None:
    home = Path.home().resolve()
    agent_homes = [get_agent_home(agent).resolve() for agent in AGENTS.values()]
    has_settings = directory in agent_homes or (
        directory.parent == home and directory.name.startswith(".")
    )
    if home.is_relative_to(directory) or directory.is_relative_to(data_directory) or has_settings:
        raise SkillwardError(
            f"cannot mount working directory `{directory}`: it contains keys or settings",
            hint="run the command from a project's directory",
        )


def _can_be_granted(path: Path, data_directory: Path) -> bool:
    """No approval grants the entire home directory, /proc, /dev or Skillward's signing keys."""
    resolved = Path(os.path.realpath(path))
    is_too_broad = any(
        protected.is_relative_to(resolved) for protected in (Path.home().resolve(), data_directory)
    )
    is_forbidden = any(
        resolved.is_relative_to(protected) for protected in (data_directory, "/proc", "/dev")
    )
    return os.path.exists(resolved) and not is_too_broad and not is_forbidden


def _list_protected_paths(directory: Path) -> list[Path]:
    paths = [directory / name for name in _PROTECTED_NAMES]
    for agent in list_relevant_agents(directory):
        loaded = [search_path.path for search_path in list_search_paths(agent, directory)]
        for path in (*loaded, *list_settings_files(agent, directory)):
            # Protect the top-level directory, because the parent of a mount point can be renamed.
            if directory in path.parents:
                paths.append(directory / path.relative_to(directory).parts[0])
            elif directory.is_relative_to(path):
                paths.append(directory)
    return paths


def _filter_inside(directory: Path, paths: list[Path]) -> list[Path]:
    """Compare real paths: mounting a symlink would expose a target outside `directory`."""
    resolved = dict.fromkeys(Path(os.path.realpath(path)) for path in paths)
    return [path for path in resolved if path.is_relative_to(directory) and path.exists()]
