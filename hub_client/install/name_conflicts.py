"""Detecting skills in different directories that have the same name for an agent."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from hub_client.agents.definitions import AGENTS, Agent
from hub_client.agents.paths import get_effective_name
from hub_client.project.lockfile import LockEntry
from hub_client.project.scope import InstallScope, omit_plugin_agent
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.skill.names import slugify
from hub_core.skill.paths import SKILL_FILE


class NameConflictChecker:
    """Checks the agents' directories as they will be once `entries` replace `adopted`."""

    def __init__(
        self, scope: InstallScope, entries: Mapping[str, LockEntry], adopted: set[Path]
    ) -> None:
        self._scope = scope
        self._plugin_skills = {
            name: entry.plugin.skills for name, entry in entries.items() if entry.plugin
        }
        self._entries = entries = _expand_plugins(entries)
        self._adopted = adopted
        self._by_declared_name: dict[str, list[str]] = {}
        for name, entry in entries.items():
            if entry.enabled:
                self._by_declared_name.setdefault(slugify(entry.name or name), []).append(name)
        self._get_unmanaged = cache(self._read_unmanaged_names)

    def check_name(self, name: str) -> list[str]:
        """Raise on a conflict, or return warnings if the user chose it with `--as`."""
        skills = self._plugin_skills.get(name, [name])
        return [warning for skill in skills for warning in self._check_skill(skill)]

    def _check_skill(self, name: str) -> list[str]:
        entry, warnings = self._entries[name], []
        for agent in (AGENTS[agent_name] for agent_name in entry.agents):
            for other, is_other_aliased in self._find_conflicts(name, agent):
                message = f"`{name}` and {other} are both `{entry.name or name}` to {agent.title}"
                if agent.conflict_policy == "neither":
                    raise SkillwardError(
                        f"{message}, which would then load neither",
                        hint=f"keep only one of them for {agent.title}",
                    )
                if not (_is_aliased(name, entry) or is_other_aliased):
                    hint = "remove one, or keep both by adding `--as NAME`"
                    raise SkillwardError(message, hint=hint)
                effect = "lists both" if agent.conflict_policy == "both" else "loads only one"
                warnings.append(f"{message}, which {effect}")
        return warnings

    def _find_conflicts(self, name: str, agent: Agent) -> Iterator[tuple[str, bool]]:
        """Yield the label of each conflicting skill, and whether it is aliased."""
        root = self._scope.get_agent_root(agent.name)
        if root is None or agent.name_source == "directory":
            return
        declared = self._entries[name].name or name
        effective = get_effective_name(agent, name, declared)
        for other in self._by_declared_name.get(slugify(declared), ()):
            entry = self._entries[other]
            is_same = other != name and get_effective_name(agent, other, entry.name) == effective
            if is_same and root in self._scope.list_roots(entry):
                yield f"`{other}` ({entry.skill or entry.location})", _is_aliased(other, entry)
        for path, content in self._get_unmanaged(root).items():
            can_match = declared.encode() in content or path.name == declared
            if (
                can_match
                and get_effective_name(agent, path.name, _parse_name(content)) == effective
            ):
                yield f"`{self._scope.to_display_path(path)}`", False

    def _read_unmanaged_names(self, root: Path) -> dict[Path, bytes]:
        from hub_core.skill.discovery import find_skills

        managed = {root / name for name in self._entries} | self._adopted
        return {
            path: (path / SKILL_FILE).read_bytes()
            for path in (find_skills([root]) if root.is_dir() else ())
            if path not in managed and (path / SKILL_FILE).is_file()
        }


def is_new_to_agents(entry: LockEntry, old: LockEntry | None) -> bool:
    """Whether an agent is about to load this skill's name for the first time."""
    is_same = old and (old.name, old.agents, old.enabled) == (entry.name, entry.agents, True)
    return entry.enabled and not (is_same and old and old.plugin == entry.plugin)


def _expand_plugins(entries: Mapping[str, LockEntry]) -> dict[str, LockEntry]:
    """Replace each plugin with its skills. Claude Code prefixes their names with the plugin's."""
    skills = {
        skill: replace(omit_plugin_agent(entry), name="", skill="", location=f"plugin {name}")
        for name, entry in entries.items()
        if entry.plugin
        for skill in entry.plugin.skills
    }
    return skills | {name: entry for name, entry in entries.items() if not entry.plugin}


def _is_aliased(name: str, entry: LockEntry) -> bool:
    return name != (entry.skill.partition("/")[2] or slugify(entry.name or name))


def _parse_name(content: bytes) -> str:
    from hub_core.skill.document import parse_document

    try:
        return parse_document(content).name
    except InvalidSkillError:
        return ""
