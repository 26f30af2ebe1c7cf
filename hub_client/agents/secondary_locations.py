"""What agents load outside their search paths: on demand, for other workspaces, or as commands."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hub_client.agents.definitions import AGENTS
from hub_client.agents.directories import find_skill_directories
from hub_client.agents.paths import get_agent_home, list_openclaw_workspaces, list_search_paths


class SecondaryLocation(NamedTuple):
    agent: str
    path: str  # a skill's directory, or a command's file


def list_secondary_locations(
    project: Path, *, search_subdirectories: bool
) -> list[SecondaryLocation]:
    """`search_subdirectories` walks all of `project`, which is slow in a large one."""
    claude_roots = [
        search_path.path for search_path in list_search_paths(AGENTS["claude-code"], project)
    ]
    nested_roots = list(_find_nested_claude_roots(project)) if search_subdirectories else []
    roots = [
        *(("claude-code", root) for root in nested_roots),
        ("codex", get_agent_home(AGENTS["codex"]) / "skills" / ".system"),
        *(("openclaw", root) for root in _list_openclaw_roots()),
    ]
    return [
        SecondaryLocation(agent, directory.path)
        for agent, root in roots
        for directory in find_skill_directories(root)
        if not directory.enclosing_depth
    ] + [
        SecondaryLocation("claude-code", path)
        for root in dict.fromkeys([*claude_roots, *nested_roots])
        for path in find_command_files(root.with_name("commands"))
    ]


def _find_nested_claude_roots(project: Path) -> Iterator[Path]:
    """Claude Code loads a subdirectory's skills once it accesses a file there."""
    if Path.home().resolve().is_relative_to(project):
        return
    for parent, names, _ in os.walk(project):
        if ".claude" in names and parent != str(project):
            yield Path(parent, ".claude", "skills")
        names[:] = sorted(set(names) - {".git", ".claude", ".venv", "node_modules"})


def _list_openclaw_roots() -> list[Path]:
    home = get_agent_home(AGENTS["openclaw"])
    workspaces = [*list_openclaw_workspaces(), *sorted(home.glob("workspace-*"))]
    return [
        *(path / root for path in workspaces for root in ("skills", ".agents/skills")),
        *sorted(home.glob("agents/*/agent/workshop-skills")),
    ]


def find_command_files(root: Path) -> Iterator[str]:
    visited = set()
    for parent, directories, files in os.walk(root, followlinks=True):
        if (real_path := os.path.realpath(parent)) in visited:
            directories.clear()
            continue
        visited.add(real_path)
        paths = (os.path.join(parent, name) for name in sorted(files))
        yield from (path for path in paths if path.lower().endswith(".md") and os.path.isfile(path))
