"""skillward.toml: a project's requirements."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from hub_client.agents.definitions import get_agent
from hub_client.project.lockfile import (
    FORMAT,
    LockEntry,
    check_directory_name,
    is_starter,
    read_toml,
)
from hub_core.errors import SkillwardError

_PATH = re.compile(r"\.{1,2}$|\.{0,2}[/\\]|~|[A-Za-z]:[/\\]")


class Requirement(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    source: str  # an argument of `install`
    registry: str = ""  # a URL or a name
    agents: tuple[str, ...] = ()
    dirs: tuple[str, ...] = ()
    pinned: bool = False
    plugin: str = ""  # selects a whole plugin from `source`

    @property
    def kind(self) -> Literal["registry", "path", "git", "clawhub", "download"]:
        if _PATH.match(self.source):
            return "path"
        if self.source.startswith(("clawhub:", "skills-sh:")):
            return "clawhub"
        if self.source.startswith("download+"):
            return "download"
        return "git" if ":" in self.source or self.source.startswith("git+") else "registry"

    @property
    def skill(self) -> str:
        return self.source.removeprefix("@").partition("@")[0].strip()

    @property
    def range(self) -> str:
        return self.source.removeprefix("@").partition("@")[2].strip()

    @property
    def takes_registry(self) -> bool:
        return self.kind == "registry" and not is_starter(self.skill)


class Collection(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A source from which every skill was requested. `outdated` reports its new skills."""

    skipped: tuple[str, ...] = ()  # the skills that are known, and not installed


class ProjectConfig(NamedTuple):
    """The whole file. Each of `skills` has the file's defaults filled in."""

    skills: dict[str, Requirement]
    registry: str = ""
    agents: tuple[str, ...] = ()
    dirs: tuple[str, ...] = ()
    collections: Mapping[str, Collection] = {}  # by location


class _ConfigFile(Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    registry: str = ""
    agents: tuple[str, ...] = ()
    dirs: tuple[str, ...] = ()
    skills: dict[str, str | Requirement] = {}
    collections: dict[str, Collection] = {}


def read_config(path: Path) -> ProjectConfig:
    file = read_toml(path, _ConfigFile, "correct the file, then run the command again")
    agents, dirs = _normalize_agents(file.agents), _normalize_directories(file.dirs)
    config = ProjectConfig({}, file.registry.strip(), agents, dirs, file.collections)
    for name, value in file.skills.items():
        requirement = Requirement(value) if isinstance(value, str) else value
        try:
            config.skills[check_directory_name(name)] = _apply_defaults(requirement, config)
        except SkillwardError as error:
            example = 'write an entry as `pdf-tools = "acme/pdf-tools@^1.4"`'
            problem = f"`{path.name}` has an invalid entry `{name}`: {error.message}"
            raise SkillwardError(problem, hint=example if "/" in name else error.hint) from error
    return config


def derive_config(entries: Mapping[str, LockEntry]) -> ProjectConfig:
    """Derive the requirements of a lockfile that has no skillward.toml."""
    needed = {skill for entry in entries.values() for skill in entry.dependencies}
    return ProjectConfig(
        {name: derive_requirement(e) for name, e in entries.items() if e.skill not in needed}
    )


def derive_requirement(entry: LockEntry) -> Requirement:
    if entry.plugin and entry.plugin.name:
        plugin = entry.plugin
        return Requirement(plugin.source, "", entry.agents, entry.dirs, plugin=plugin.name)
    if not entry.is_published:
        return Requirement(entry.location, "", entry.agents, entry.dirs)
    source = f"{entry.skill}@{entry.tag}" if entry.tag else entry.skill
    return Requirement(source, entry.location, entry.agents, entry.dirs)


def _apply_defaults(requirement: Requirement, defaults: ProjectConfig) -> Requirement:
    requirement = msgspec.structs.replace(requirement, source=requirement.source.strip())
    targets = requirement if requirement.agents or requirement.dirs else defaults
    registry = (
        (requirement.registry.strip() or defaults.registry) if requirement.takes_registry else ""
    )
    agents, dirs = _normalize_agents(targets.agents), _normalize_directories(targets.dirs)
    return msgspec.structs.replace(requirement, registry=registry, agents=agents, dirs=dirs)


def _normalize_agents(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted({get_agent(name).name for name in names}))


def _normalize_directories(directories: tuple[str, ...]) -> tuple[str, ...]:
    """Normalize as `--dir` does, so that both spellings compare equal."""
    paths = {posixpath.normpath(path.strip().replace("\\", "/")) for path in directories}
    return tuple(sorted(path if _PATH.match(path) else f"./{path}" for path in paths))
