"""Finding the skills, plugins and commands that agents load, or under given directories."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from hub_client.agents.definitions import Agent
from hub_client.agents.directories import find_skill_directories
from hub_client.agents.discovery import AgentSkill, SkillDiscovery
from hub_client.agents.paths import list_relevant_agents
from hub_client.agents.plugins import InstalledPlugin, list_installed_plugins
from hub_client.agents.secondary_locations import list_secondary_locations
from hub_client.audit.models import UnitKind
from hub_client.audit.scan_targets import ScanTargetFinder, merge_declarations
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.paths import get_data_directory
from hub_client.project.scope import LOCK_FILE
from hub_core.errors import SkillwardError
from hub_core.skill.document import SkillDocument
from hub_core.skill.scan_input import ScanTarget, is_command_file

T = TypeVar("T")

# In a plugin's source directory, these hold its developers' skills and its dependencies.
_PROJECT_DIRECTORIES = frozenset({".git", ".claude", ".agents", "node_modules"})


class DiscoveredDirectory(Struct):
    """One directory or command file, with all the symlinks and agents that lead to it."""

    directory: Path  # the real path
    paths: list[str] = []  # only the last component can be a symlink, so each path can be moved
    agents: list[str] = []
    shadowed: dict[str, str] = {}  # by message: the real path of the skill with the same name
    project: Path | None = None  # None for the user scope
    document: SkillDocument | None = None
    declarations: dict[str, object] | None = None  # set for a plugin
    installations: list[InstalledPlugin] = []
    plugin: "DiscoveredDirectory | None" = None  # the plugin that provides this skill

    @property
    def kind(self) -> UnitKind:
        if self.declarations is not None:
            return "plugin"
        return "command" if is_command_file(Path(self.paths[0])) else "skill"

    @property
    def target(self) -> ScanTarget:
        if self.kind == "command":
            return ScanTarget(Path(self.paths[0]))  # only the link is known to end in `.md`
        name = self.installations[0].name if self.installations else ""
        return ScanTarget(self.directory, self.declarations, name)


class DirectoryDiscovery:
    def __init__(self, *, search_subdirectories: bool) -> None:
        self.by_directory: dict[str, DiscoveredDirectory] = {}
        self.skipped = SkippedChecks()
        self._by_path: dict[str, DiscoveredDirectory] = {}
        self._search_subdirectories = search_subdirectories

    def add_loaded_skills(self, project: Path, roots: Sequence[Path] = ()) -> None:
        """Add what agents load in `project` and for the user, if it is under one of `roots`."""

        def is_selected(path: str) -> bool:
            return not roots or is_under(path, roots) or is_under(os.path.realpath(path), roots)

        discovery = SkillDiscovery(project)
        for agent in list_relevant_agents(project):
            for skill in discovery.list_skills(agent):
                if skill.is_loaded and is_selected(skill.directory.path):
                    self._add_agent_skill(agent, skill, project)
            with self.skipped.capture_errors(f"the plugins of {agent.title} were not listed"):
                for plugin in list_installed_plugins(agent.name, project):
                    if is_selected(str(plugin.directory)):
                        self._add_installed_plugin(plugin, project)
        for agent_name, path in list_secondary_locations(
            project, search_subdirectories=self._search_subdirectories
        ):
            if is_selected(path):
                discovered = self.add(path)
                if not discovered.agents and not Path.home().resolve().is_relative_to(project):
                    discovered.project = _select_project(Path(path).parent, project)
                extend_unique(discovered.agents, [agent_name])

    def add_under(self, directories: Sequence[Path], project: Path) -> None:
        """Add every skill, loaded or not. `project`'s policy applies to those in no project."""
        if missing := [directory for directory in directories if not directory.is_dir()]:
            raise SkillwardError(f"`{missing[0]}` is not a directory", hint="check the path")
        directories = [directory.resolve() for directory in directories]
        targets = ScanTargetFinder().find_targets(directories)
        # Exclude backups and quarantined skills, which were removed deliberately.
        data_directories = [get_data_directory().resolve()]
        if not any(is_under(str(directory), data_directories) for directory in directories):
            targets = [item for item in targets if not is_under(str(item.path), data_directories)]
        targets += [
            ScanTarget(Path(nested.path))
            for target in targets
            for nested in find_skill_directories(target.path)
        ]
        project_by_parent = {
            parent: find_project(parent) for parent in {target.path.parent for target in targets}
        }
        for project_root in sorted({project, *filter(None, project_by_parent.values())}):
            self.add_loaded_skills(project_root, directories)
        for target in targets:
            discovered = self.add(str(target.path))
            if not discovered.agents:
                discovered.project = project_by_parent[target.path.parent] or project
            self._mark_plugin(discovered, target)

    def add_with_project(self, path: str, default_project: Path) -> None:
        is_known = os.path.realpath(path) in self.by_directory
        discovered = self.add(path)
        if not is_known:
            discovered.project = find_project(Path(path).parent) or default_project
            self._mark_plugin(discovered, ScanTargetFinder().create_target(Path(path)))

    def retain_paths(self, paths: Iterable[str]) -> None:
        """Discard every directory that is neither at one of `paths` nor encloses one."""
        selected = [self.add(path) for path in paths]
        selected += [discovered.plugin for discovered in selected if discovered.plugin]
        leaves = [discovered.directory for discovered in selected]
        retained = {str(path) for leaf in leaves for path in (leaf, *leaf.parents)}
        self.by_directory = {
            key: self.by_directory[key] for key in retained & self.by_directory.keys()
        }

    def add(self, path: str) -> DiscoveredDirectory:
        if path not in self._by_path:
            movable = get_movable_path(path)
            real = os.path.realpath(movable) if os.path.islink(movable) else movable
            self._by_path[path] = self.by_directory.setdefault(
                real, DiscoveredDirectory(Path(real))
            )
            extend_unique(self._by_path[path].paths, [movable])
        return self._by_path[path]

    def _add_agent_skill(self, agent: Agent, skill: AgentSkill, project: Path) -> None:
        discovered = self.add(skill.directory.path)
        discovered.document = skill.document
        if skill.search_path.scope == "project":
            discovered.project = _select_project(skill.search_path.path, project)
        for problem in skill.load_problems:
            if problem.kind == "shadowed":
                # An agent that loads neither skill does so even if they are identical.
                is_ambiguous = agent.conflict_policy == "neither"
                path = "" if is_ambiguous else os.path.realpath(problem.conflicting_path)
                discovered.shadowed[problem.message] = path
        extend_unique(discovered.agents, [agent.name])

    def _add_installed_plugin(self, plugin: InstalledPlugin, project: Path) -> None:
        discovered = self.add(str(plugin.directory))
        if plugin.is_project_scoped:
            discovered.project = find_project(plugin.directory.parent) or project
        extend_unique(discovered.installations, [plugin])
        agents = [plugin.agent] if plugin.is_enabled else []
        extend_unique(discovered.agents, agents)
        target = ScanTarget(plugin.directory, plugin.declarations)
        for skill in self._mark_plugin(discovered, target):
            extend_unique(skill.agents, agents)

    def _mark_plugin(
        self, discovered: DiscoveredDirectory, target: ScanTarget
    ) -> list[DiscoveredDirectory]:
        """If `target` is a plugin, add and return its skills."""
        if target.declarations is None:
            return []
        discovered.declarations = merge_declarations(
            [discovered.declarations or {}, target.declarations]
        )
        skills = [
            self.add(found.path)
            for found in find_skill_directories(discovered.directory)
            if not found.enclosing_depth and _PROJECT_DIRECTORIES.isdisjoint(found.parts)
        ]
        for skill in skills:
            if skill.declarations is None and (skill.plugin or not skill.agents):
                # The innermost plugin provides the skill.
                candidates = filter(None, (skill.plugin, discovered))
                skill.plugin = max(candidates, key=lambda plugin: len(plugin.directory.parts))
                skill.project = skill.plugin.project
        return [skill for skill in skills if skill.plugin is discovered]


def get_movable_path(path: str) -> str:
    """Resolve every symlink except one in the last component."""
    parent, name = os.path.split(path)
    return os.path.join(os.path.realpath(parent), name)


def is_under(path: str, directories: Iterable[Path]) -> bool:
    return any(
        os.path.join(path, "").startswith(os.path.join(directory, "")) for directory in directories
    )


def find_project(directory: Path) -> Path | None:
    """Return the nearest ancestor that has a lockfile or an agent's skills directory."""
    home = Path.home().resolve()
    for ancestor in (directory, *directory.parents):
        if ancestor == home:
            break
        if os.path.exists(ancestor / LOCK_FILE):
            return ancestor
        if (
            ancestor.name == "skills"
            and ancestor.parent.name.startswith(".")
            and ancestor.parents[1] != home
        ):
            return ancestor.parents[1]
    return None


def extend_unique(values: list[T], additions: Iterable[T]) -> None:
    for value in additions:
        if value not in values:
            values.append(value)


def _select_project(root: Path, project: Path) -> Path | None:
    """A root in `project`, or above it in the same repository, can have a lockfile of its own."""
    owner = find_project(root)
    if root.is_relative_to(project):
        is_nested = owner and owner.is_relative_to(project) and os.path.exists(owner / LOCK_FILE)
        return owner if is_nested else project
    return owner if owner and project.is_relative_to(owner) else None
