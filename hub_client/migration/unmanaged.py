"""Finding the unmanaged skills in the agents' directories of a scope."""

from pathlib import Path
from typing import NamedTuple

from hub_client.agents.definitions import AGENTS
from hub_client.agents.directories import find_skill_directories
from hub_client.agents.paths import is_present, list_relevant_agents
from hub_client.install.context import InstallContext
from hub_client.project.installer_records import read_clawhub_record
from hub_client.project.scope import InstallScope
from hub_core.skill.names import slugify

_CLAWHUB_ROOT = "./skills"  # where `clawhub` installs, even without OpenClaw


class UnmanagedSkill(NamedTuple):
    name: str  # the slug of its directory name
    directories: tuple[Path, ...] = ()  # every copy and symlink
    agents: tuple[str, ...] = ()
    dirs: tuple[str, ...] = ()


def find_unmanaged_skills(context: InstallContext) -> dict[str, UnmanagedSkill]:
    scope, skills = context.scope, dict[str, UnmanagedSkill]()
    managed = {Path(p) for record in context.state.installed.values() for p in record.directories}
    for name, entry in context.lock.items():
        managed.update(scope.list_skill_directories(name, entry) if entry.enabled else ())
    for root, agents in _group_agents_by_root(scope).items():
        for directory in _list_skills(root):
            # Without a ClawHub record, `./skills` may hold the project's own source directories.
            if directory in managed or not (agents or read_clawhub_record(directory)):
                continue
            name = slugify(directory.name) or directory.name
            _, directories, known_agents, dirs = skills.get(name, UnmanagedSkill(name))
            dirs = dirs if agents else (_CLAWHUB_ROOT,)
            skills[name] = UnmanagedSkill(
                name, (*directories, directory), (*known_agents, *agents), dirs
            )
    return dict(sorted(skills.items()))


def _group_agents_by_root(scope: InstallScope) -> dict[Path, list[str]]:
    """Map each skills directory to its installed agents, or to its first agent if there is none."""
    agents_by_root: dict[Path, list[str]] = {}
    for agent in list_relevant_agents(scope.project):
        if root := scope.get_agent_root(agent.name):
            agents_by_root.setdefault(root, []).append(agent.name)
    for root, names in agents_by_root.items():
        agents_by_root[root] = [n for n in names if is_present(AGENTS[n], scope.project)] or names[
            :1
        ]
    if scope.project and not (scope.project / _CLAWHUB_ROOT).is_symlink():
        agents_by_root.setdefault(scope.get_custom_root(_CLAWHUB_ROOT), [])
    return agents_by_root


def _list_skills(root: Path) -> list[Path]:
    """List top-level skills and `clawhub`'s `@owner/slug`. Deeper ones are an agent's bundles."""
    return [
        Path(directory.path)
        for directory in find_skill_directories(root)
        if len(directory.parts) == (2 if directory.parts[0].startswith("@") else 1)
        and not directory.parts[-1].startswith(".")
        and Path(directory.path).parent.resolve() == Path(directory.path).parent
    ]
