"""Discovering the skills in an agent's search paths, and why the agent skips some."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from hub_client.agents.definitions import Agent, SearchRoot
from hub_client.agents.directories import SkillDirectory, find_skill_directories
from hub_client.agents.paths import SearchPath, get_effective_name, list_search_paths, load_settings
from hub_client.agents.prerequisites import (
    Prerequisite,
    find_missing_prerequisites,
    get_openclaw_settings_key,
)
from hub_client.agents.settings import AgentSettings
from hub_core.skill.compatibility import LenientParseResult, parse_leniently
from hub_core.skill.document import SkillDocument
from hub_core.skill.limits import MAX_FILE_BYTES

_HERMES_SUPPORT_DIRECTORIES = ("references", "templates", "assets", "scripts")
_SUPPORTS_MANUAL_ONLY = ("claude-code", "openclaw", "copilot", "cursor")


class LoadProblem(NamedTuple):
    """A reason why a skill is not listed in the model's prompt."""

    kind: Literal["layout", "form", "shadowed", "off", "requirement", "manual"]
    message: str
    fix: str
    conflicting_path: str = ""  # for the kind `shadowed`


class AgentSkill(NamedTuple):
    name: str  # the name that this agent uses
    directory: SkillDirectory
    search_path: SearchPath
    document: SkillDocument
    load_problems: list[LoadProblem]
    missing_prerequisites: list[Prerequisite]

    @property
    def is_loaded(self) -> bool:
        """Whether the agent recognizes the skill. It may still be disabled, hidden or shadowed."""
        return not any(problem.kind in ("layout", "form") for problem in self.load_problems)


class SkillDiscovery:
    """Caches directory listings and parsed files, because agents share search paths."""

    def __init__(self, project: Path) -> None:
        self.project = project
        self._roots: dict[Path, list[SkillDirectory]] = {}
        self._files: dict[str, _SkillFile] = {}
        self._settings: dict[str, AgentSettings] = {}

    def get_settings(self, agent: Agent) -> AgentSettings:
        if agent.name not in self._settings:
            self._settings[agent.name] = load_settings(agent, self.project)
        return self._settings[agent.name]

    def get_search_paths(self, agent: Agent) -> list[SearchPath]:
        search_paths = {
            search_path.path: search_path for search_path in list_search_paths(agent, self.project)
        }
        for path in self.get_settings(agent).get_extra_directories():
            search_paths.setdefault(
                path,
                SearchPath(path, "user", SearchRoot("", dot_directories=agent.name == "hermes")),
            )
        # Deduplicate by real path: `.claude/skills` is often a symlink to another root.
        distinct: dict[str, SearchPath] = {}
        for path, search_path in search_paths.items():
            distinct.setdefault(os.path.realpath(path), search_path)
        return list(distinct.values())

    def list_skills(self, agent: Agent) -> list[AgentSkill]:
        skills = []
        for search_path in self.get_search_paths(agent):
            if search_path.path not in self._roots:
                self._roots[search_path.path] = find_skill_directories(search_path.path)
            skills += [
                self._inspect_skill(agent, search_path, directory)
                for directory in self._roots[search_path.path]
            ]
        _mark_name_conflicts(agent, [skill for skill in skills if skill.is_loaded])
        return skills

    def _inspect_skill(
        self, agent: Agent, search_path: SearchPath, directory: SkillDirectory
    ) -> AgentSkill:
        if directory.path not in self._files:
            self._files[directory.path] = _SkillFile(directory)
        file, settings = self._files[directory.path], self.get_settings(agent)
        document, issues = file.parsed
        frontmatter = document.frontmatter
        name = get_effective_name(agent, directory.parts[-1], frontmatter.get_text("name"))
        missing = find_missing_prerequisites(frontmatter, agent.name)
        problems = [
            *_find_depth_problems(agent, search_path, directory),
            *_find_link_problems(agent, search_path, file, settings),
            *(
                LoadProblem("form", issue.message, issue.fix)
                for issue in issues
                if agent.name in issue.refused_by
            ),
            *(
                LoadProblem("requirement", f"requires {prerequisite}", prerequisite.fix)
                for prerequisite in missing
                if prerequisite.enforced_by == agent.name
            ),
        ]
        if setting := settings.find_disabling_setting(
            name, get_openclaw_settings_key(frontmatter, name), directory.file
        ):
            message = f"`{setting}` in {agent.title}'s settings disables it"
            problems.append(LoadProblem("off", message, "change that setting"))
        if setting := _find_manual_only_setting(agent, name, file, settings):
            message = f"`{setting}` hides it from the model; only the user can invoke it"
            problems.append(LoadProblem("manual", message, "remove that setting to list it"))
        return AgentSkill(name, directory, search_path, document, problems, missing)


class _SkillFile:
    def __init__(self, directory: SkillDirectory) -> None:
        self.directory = directory
        self.path = directory.file
        self.is_link = os.path.islink(self.path)
        self.error = self.link_count = None
        data = b""
        try:
            with open(self.path, "rb") as file:
                status = os.fstat(file.fileno())
                self.link_count = status.st_nlink
                data = file.read(min(status.st_size, MAX_FILE_BYTES))
        except OSError as error:
            self.error = error.strerror
        self.parsed: LenientParseResult = parse_leniently(data, directory.file_name)

    @cached_property
    def is_manual_in_codex(self) -> bool:
        try:
            with open(os.path.join(self.directory.path, "agents", "openai.yaml"), "rb") as file:
                config = parse_leniently(b"---\n%b\n---" % file.read(64_000)).document.frontmatter
        except OSError:
            return False
        return config.get_text("policy", "allow_implicit_invocation") == "false"


def _find_depth_problems(
    agent: Agent, search_path: SearchPath, directory: SkillDirectory
) -> Iterator[LoadProblem]:
    parts = directory.parts
    skipped = [
        part
        for part in parts
        if part in agent.excluded_names
        or (part.startswith(".") and not search_path.root.dot_directories)
    ]
    if (
        agent.name == "hermes"
        and directory.enclosing_depth
        and parts[directory.enclosing_depth] in _HERMES_SUPPORT_DIRECTORIES
    ):
        skipped.append(parts[directory.enclosing_depth])
    if skipped:
        problem = f"does not search `{skipped[0]}`"
    elif directory.enclosing_depth and not agent.nested:
        problem = "does not load a skill inside another skill"
    elif len(parts) > agent.depth:
        problem = f"searches to depth {agent.depth}, but the skill is at depth {len(parts)}"
    else:
        return
    yield LoadProblem(
        "layout", f"{agent.title} {problem}", f"move it directly into `{search_path.path}`"
    )


def _find_link_problems(
    agent: Agent, search_path: SearchPath, file: _SkillFile, settings: AgentSettings
) -> Iterator[LoadProblem]:
    fix = "replace the link with a copy"
    if file.error:
        yield LoadProblem(
            "layout", f"SKILL.md cannot be read: {file.error}", "check its permissions"
        )
    if file.is_link and not agent.follows_file_link:
        yield LoadProblem("layout", "SKILL.md is a symbolic link", fix)
    if agent.name != "openclaw":
        return
    if (file.link_count or 1) > 1:
        yield LoadProblem("layout", "SKILL.md is a hard link", fix)
    if file.directory.links and not search_path.root.template.startswith(("{home}", "{user}")):
        allowed = [
            search_path.path,
            *settings.get_directories("skills", "load", "allowSymlinkTargets"),
        ]
        target = Path(file.directory.path).resolve()
        if not any(target.is_relative_to(path.resolve()) for path in allowed):
            yield LoadProblem(
                "layout", f"its directory is a symlink to a path outside `{search_path.path}`", fix
            )


def _find_manual_only_setting(
    agent: Agent, name: str, file: _SkillFile, settings: AgentSettings
) -> str | None:
    key = "disable-model-invocation"
    if agent.name in _SUPPORTS_MANUAL_ONLY:
        if file.parsed.document.frontmatter.get_text(key).lower() == "true":
            return key
        if settings.get("skillOverrides", name) == "user-invocable-only":
            return f"skillOverrides.{name}"
    elif agent.name == "codex" and file.is_manual_in_codex:
        return "policy.allow_implicit_invocation"
    return None


def _mark_name_conflicts(agent: Agent, loaded: list[AgentSkill]) -> None:
    if agent.conflict_policy == "both":
        return
    by_name: dict[str, list[AgentSkill]] = {}
    for skill in loaded:
        by_name.setdefault(skill.name, []).append(skill)
    for first, *others in by_name.values():
        conflicts = [(other, first) for other in others]
        outcome = "wins"
        if others and agent.conflict_policy == "neither":
            conflicts.append((first, others[0]))
            outcome = f"makes it ambiguous, so {agent.title} loads neither"
        for shadowed, conflicting in conflicts:
            problem = f"`{conflicting.directory.path}` has the same name, and {outcome}"
            shadowed.load_problems.append(
                LoadProblem(
                    "shadowed", problem, "remove or rename one of them", conflicting.directory.path
                )
            )
