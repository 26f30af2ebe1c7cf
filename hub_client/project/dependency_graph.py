"""The dependency graph of locked skills."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from hub_client.project.config import Requirement
from hub_client.project.lockfile import LockEntry, is_starter


class UnmetDependency(NamedTuple):
    name: str
    skill: str
    provider: str | None  # the entry that has the skill, at a version outside the range


class DependencyGraph:
    def __init__(self, entries: Mapping[str, LockEntry]) -> None:
        self.entries = entries
        self._by_skill: dict[str, list[str]] = {}
        for name, entry in entries.items():
            self._by_skill.setdefault(entry.skill, []).append(name)

    def list_names(self, skill: str) -> list[str]:
        """Return the entries of `owner/name`, which several registries can have."""
        return self._by_skill.get(skill, [])

    def find_provider(self, parent: LockEntry, skill: str) -> str | None:
        """A registry's skill takes its dependencies from that registry and no other."""
        names = self.list_names(skill)
        if parent.source == "registry" and not is_starter(skill):
            names = [name for name in names if self.entries[name].root == parent.root]
        return min(names, default=None)

    def list_dependencies(self, name: str) -> list[str]:
        entry = self.entries[name]
        return [p for skill in entry.dependencies if (p := self.find_provider(entry, skill))]

    def list_dependents(self, name: str) -> list[str]:
        return [other for other in self._dependents.get(name, ()) if other != name]

    @cached_property
    def _dependents(self) -> dict[str, list[str]]:
        dependents: dict[str, list[str]] = {}
        for name in self.entries:
            for dependency in self.list_dependencies(name):
                dependents.setdefault(dependency, []).append(name)
        return dependents

    def compute_closure(self, names: Iterable[str]) -> list[str]:
        closure = [name for name in dict.fromkeys(names) if name in self.entries]
        visited = set(closure)
        for name in closure:
            dependencies = self.list_dependencies(name)
            closure += [dependency for dependency in dependencies if dependency not in visited]
            visited.update(dependencies)
        return closure

    def find_unmet_dependencies(self) -> Iterator[UnmetDependency]:
        for name, entry in self.entries.items():
            for skill, version_range in entry.dependencies.items():
                provider = self.find_provider(entry, skill)
                if provider is None or not satisfies_range(
                    version_range, self.entries[provider].version
                ):
                    yield UnmetDependency(name, skill, provider)

    def propagate_targets(self, requirements: Mapping[str, Requirement]) -> dict[str, LockEntry]:
        """Return the reachable entries, each with the install targets of all its dependents."""
        agents: dict[str, set[str]] = {}
        dirs: dict[str, set[str]] = {}
        roots_by_targets: dict[tuple[tuple[str, ...], tuple[str, ...]], list[str]] = {}
        for root in requirements.keys() & self.entries.keys():
            requirement = requirements[root]
            targets = requirement if requirement.agents or requirement.dirs else self.entries[root]
            roots_by_targets.setdefault((targets.agents, targets.dirs), []).append(root)
        for (root_agents, root_dirs), roots in roots_by_targets.items():
            for name in self.compute_closure(roots):
                agents.setdefault(name, set()).update(root_agents)
                dirs.setdefault(name, set()).update(root_dirs)
        return {
            name: replace(entry, agents=tuple(sorted(agents[name])), dirs=tuple(sorted(dirs[name])))
            for name, entry in self.entries.items()
            if name in agents
        }


def satisfies_range(version_range: str, version: str) -> bool:
    """A tag accepts any installed `version`: it is resolved again only by `update`."""
    if version_range in ("", "*"):
        return True
    from hub_core.skill.ranges import parse_range
    from hub_core.skill.versions import parse_version

    parsed_range = parse_range(version_range)
    return (
        bool(parsed_range.tag) or parsed_range.is_any or parsed_range.allows(parse_version(version))
    )
