"""Building an agent's skill index from `audit`'s discovery, with the paths that invalidate it."""

import os
from collections.abc import Iterator
from pathlib import Path

from hub_client.agents.definitions import AGENTS, Agent
from hub_client.agents.directories import find_skill_directories
from hub_client.agents.discovery import SkillDiscovery
from hub_client.agents.json_files import read_json_object
from hub_client.agents.paths import get_agent_home, list_settings_files
from hub_client.agents.plugins import InstalledPlugin, list_installed_plugins
from hub_client.agents.secondary_locations import list_secondary_locations
from hub_client.guard.models import IndexedSkill, SkillIndex
from hub_client.guard.registration.status import get_registration
from hub_client.guard.signatures import compute_file_signature
from hub_client.guard.snapshot import normalize_skill_name
from hub_client.paths import get_data_directory
from hub_client.policy.loader import EXTRA_VARIABLE, get_machine_directory, list_policy_inputs
from hub_client.project.installer_records import read_clawhub_record
from hub_client.project.scope import InstallScope
from hub_client.project.state import get_state_path
from hub_core.errors import SkillwardError
from hub_core.skill.compatibility import parse_leniently
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST

_VARIABLES = (
    *("HOME", "XDG_CONFIG_HOME", "GEMINI_CLI_HOME", "CLAUDE_CODE_PLUGIN_CACHE_DIR", EXTRA_VARIABLE),
    *("OPENCLAW_HOME", "OPENCLAW_PROFILE", "OPENCLAW_CONFIG_PATH", "OPENCLAW_WORKSPACE_DIR"),
)
# In the agent's home, these change when a plugin is installed or updated.
_PLUGIN_RECORDS = ("plugins/installed_plugins.json", "config.json", "npm/projects")
_PLUGIN_PARENTS = ("extensions", "plugins/cache", "plugins/cache/*", "plugins/cache/*/*")
_MAX_FRONTMATTER_BYTES = 64_000


def build_index(agent_name: str, project: Path) -> SkillIndex:
    agent, discovery = AGENTS[agent_name], SkillDiscovery(project)
    roots = [search_path.path for search_path in discovery.get_search_paths(agent)]
    if agent_name == "claude-code":
        roots += [root.with_name("commands") for root in roots]
    # Signatures precede discovery, so that a change during it invalidates the index.
    watched = {path: compute_file_signature(path) for path in _iter_watched(agent, project, roots)}
    own_paths = get_registration(agent_name).paths
    skills = [
        _create_entry(skill.directory.path, [skill.name, skill.document.name])
        for skill in discovery.list_skills(agent)
        if skill.is_loaded or not skill.directory.enclosing_depth
    ]
    locations = [
        location.path
        for location in list_secondary_locations(
            project, search_subdirectories=agent_name == "claude-code"
        )
        if location.agent == agent_name
    ]
    skills += [_create_entry(path, _list_location_names(path, roots)) for path in locations]
    skills += [
        _create_entry(str(plugin.directory), _list_plugin_names(plugin), plugin)
        for plugin in list_installed_plugins(agent_name, project)
        if plugin.is_enabled and plugin.directory not in own_paths
    ]
    variables = [*_VARIABLES, *(name for root in agent.roots for name in root.disabled_by)]
    variables += [agent.home_variable] if agent.home_variable else []
    nested_projects = {
        Path(path.rpartition(f"{os.sep}.claude{os.sep}")[0])
        for path in locations
        if f"{os.sep}.claude{os.sep}" in path and Path(path).is_relative_to(project)
    }
    return {
        "skills": _merge_entries(skills),
        "roots": _add_real_paths(roots),
        "watched": watched,
        "environment": {name: os.environ.get(name) for name in variables},
        "inputs": _list_decision_inputs([None, project, *sorted(nested_projects)]),
        "protected": _add_real_paths([*own_paths, get_data_directory(), get_machine_directory()]),
    }


def _create_entry(
    path: str, names: list[str], plugin: InstalledPlugin | None = None
) -> IndexedSkill:
    label = plugin.id if plugin else os.path.basename(path).removesuffix(".md")
    return {
        "label": label,
        "names": [normalize_skill_name(name) for name in (label, *names) if name],
        "paths": [os.path.realpath(path), path],
        "is_movable": not (plugin and plugin.uninstall_command),
        "has_clawhub_record": read_clawhub_record(Path(path)) is not None,
    }


def _merge_entries(skills: list[IndexedSkill]) -> list[IndexedSkill]:
    merged: dict[str, IndexedSkill] = {}
    for skill in skills:
        entry = merged.setdefault(skill["paths"][0], skill)
        entry["names"] = list(dict.fromkeys(entry["names"] + skill["names"]))
        entry["paths"] = list(dict.fromkeys(entry["paths"] + skill["paths"]))
    return list(merged.values())


def _list_location_names(path: str, roots: list[Path]) -> list[str]:
    """`commands/team/deploy.md` is the command `team:deploy`."""
    if not os.path.isfile(path):
        return [_read_declared_name(Path(path, SKILL_FILE))]
    stem = Path(path).with_suffix("")
    return [":".join(stem.relative_to(root).parts) for root in roots if stem.is_relative_to(root)]


def _list_plugin_names(plugin: InstalledPlugin) -> list[str]:
    """A manifest can declare skills and commands anywhere, so `plugin:*` covers the rest."""
    prefixes = {plugin.name, _read_manifest_name(plugin.directory) or plugin.name}
    names = ["*", *(path.stem for path in plugin.directory.glob("commands/**/*.md"))]
    for directory in find_skill_directories(plugin.directory):
        names += [directory.parts[-1], _read_declared_name(Path(directory.file))]
    return [f"{prefix}:{name}" for prefix in sorted(prefixes) for name in names if name]


def _read_manifest_name(directory: Path) -> str:
    try:
        return str(read_json_object(directory / CLAUDE_MANIFEST).get("name", ""))
    except SkillwardError:
        return ""  # the agent does not load it either


def _read_declared_name(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return parse_leniently(file.read(_MAX_FRONTMATTER_BYTES)).document.name
    except OSError:
        return ""


def _iter_watched(agent: Agent, project: Path, roots: list[Path]) -> Iterator[str]:
    home = get_agent_home(agent)
    yield from map(str, list_settings_files(agent, project))
    yield from (str(home / name) for name in _PLUGIN_RECORDS)
    yield from (str(home / pattern) for pattern in _PLUGIN_PARENTS if "*" not in pattern)
    yield from (str(path) for pattern in _PLUGIN_PARENTS for path in home.glob(pattern))
    visited = set()
    for root in roots:
        yield str(root)
        for parent, directories, files in os.walk(root, followlinks=True):
            # Replacing a skill's directory changes its parent, and renaming it edits SKILL.md.
            is_skill = SKILL_FILE in files and parent != str(root)
            yield os.path.join(parent, SKILL_FILE) if is_skill else parent
            if is_skill or (real_path := os.path.realpath(parent)) in visited:
                directories.clear()
            else:
                visited.add(real_path)


def _list_decision_inputs(projects: list[Path | None]) -> list[str]:
    paths = []
    for project in projects:
        scope = InstallScope(project)
        paths += [scope.lock_path, get_state_path(scope), *list_policy_inputs(project)]
    return list(dict.fromkeys(map(str, paths)))


def _add_real_paths(paths: list[Path]) -> list[str]:
    return list(dict.fromkeys([*map(str, paths), *map(os.path.realpath, paths)]))
