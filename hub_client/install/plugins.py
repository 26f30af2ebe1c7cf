"""The parts of an install that are particular to plugins, which have several directories."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from hub_client.project.lockfile import LockEntry, check_directory_name
from hub_client.project.scope import PLUGIN_AGENT, InstallScope, omit_plugin_agent
from hub_core.errors import SkillwardError
from hub_core.skill.models import Skill
from hub_core.skill.names import slugify


def map_skill_directories(
    entry_name: str, entry: LockEntry, package: Skill
) -> dict[str, str] | None:
    """Return each skill's path in a plugin, by the name of its directory in an agent."""
    if package.plugin is None:
        # A plugin with a top-level SKILL.md is one skill, which every agent gets whole.
        return {entry_name: ""} if entry.plugin else None
    directories: dict[str, str] = {}
    for skill in package.plugin.skills:
        name = slugify(skill.name)
        if name in directories:
            raise SkillwardError(
                f"the plugin's skills `{directories[name]}` and `{skill.path}` have the same name",
                hint="ask its author to rename one",
            )
        directories[check_directory_name(name or skill.name)] = skill.path
    return directories


class DirectoryConflictChecker:
    """A plugin's skill can need the same directory as another entry of `lock`."""

    def __init__(
        self, scope: InstallScope, lock: Mapping[str, LockEntry], old_lock: Mapping[str, LockEntry]
    ) -> None:
        self._scope = scope
        self._lock = lock
        self._old_lock = old_lock
        self._has_plugins = any(entry.plugin for entry in lock.values())

    def check_entry(self, name: str) -> None:
        """Raise unless `name` is the only user of its directories, or was their only user."""
        if not self._has_plugins:
            return
        for directory in self._scope.list_skill_directories(name, self._lock[name]):
            others = [*self._users[directory], *self._old_users.get(directory, ())]
            other = next((user for user in others if user != name), None)
            if other and self._old_users.get(directory) != [name]:
                raise SkillwardError(
                    f"`{name}` and `{other}` both need `{self._scope.to_display_path(directory)}`",
                    hint=f"keep one: `skillward remove{self._scope.global_flag} {other}`; "
                    f"or install a plugin only for `--agent {PLUGIN_AGENT}`",
                )

    @cached_property
    def _users(self) -> dict[Path, list[str]]:
        return self._index_directories(self._lock)

    @cached_property
    def _old_users(self) -> dict[Path, list[str]]:
        return self._index_directories(self._old_lock)

    def _index_directories(self, lock: Mapping[str, LockEntry]) -> dict[Path, list[str]]:
        users: dict[Path, list[str]] = {}
        for name, entry in lock.items():
            for directory in self._scope.list_skill_directories(name, entry):
                users.setdefault(directory, []).append(name)
        return users


def list_plugin_warnings(
    scope: InstallScope, name: str, entry: LockEntry, package: Skill
) -> Iterator[str]:
    """Say which components each target does not get."""
    from hub_core.skill.plugin import summarize_components

    plugin = package.read_plugin()
    components = plugin.components if plugin else []
    if plugin and plugin.metadata.dependencies and scope.get_plugin_directory(name, entry):
        names = ", ".join(plugin.metadata.dependency_names)
        yield f"`{name}` depends on other plugins, which are installed separately: {names}"
    if targets := ", ".join((*omit_plugin_agent(entry).agents, *entry.dirs)):
        if omitted := [component for component in components if component.kind != "skill"]:
            yield f"left out of `{name}` for {targets}: {summarize_components(omitted)}"
        for prefix in package.skill_prefixes:
            files = package.extract_skill(prefix).files.values()
            if any(b"PLUGIN_ROOT}" in file.data for file in files):
                yield (
                    f"skill `{Path(prefix).name}` uses the directory of plugin `{name}`, "
                    f"which is not installed for {targets}"
                )
    omitted = [component for component in components if component.is_portable_only]
    if omitted and scope.get_plugin_directory(name, entry):
        yield f"left out of `{name}` for {PLUGIN_AGENT}: {summarize_components(omitted)}"
