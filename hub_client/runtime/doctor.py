"""Diagnosing why an agent does not load a skill, or loads one that cannot work."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hub_client.agents.definitions import Agent
from hub_client.agents.discovery import AgentSkill
from hub_client.agents.listing import DEFAULT_WINDOW, build_prompt_listing
from hub_client.project.installed import InstalledSkill
from hub_client.project.scope import PLUGIN_AGENT, InstallScope
from hub_client.runtime.scopes import ActiveScopes
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST


class Diagnosis(NamedTuple):
    skill: str
    level: Literal["problem", "note"]  # a note describes a probably intentional state
    kind: str
    message: str
    fix: str
    path: str = ""


class AgentDiagnostics(NamedTuple):
    agent: Agent
    directories: list[str]
    visible: list[str]
    diagnoses: list[Diagnosis]


def diagnose_agent(
    scopes: ActiveScopes, agent: Agent, skills: list[AgentSkill], names: Sequence[str]
) -> AgentDiagnostics:
    """If `names` is given, diagnose only those skills, including ones the agent does not find."""
    settings = scopes.discovery.get_settings(agent)
    directories = [
        str(search_path.path) for search_path in scopes.discovery.get_search_paths(agent)
    ]
    listing = build_prompt_listing(
        [s for s in skills if not s.load_problems], settings, DEFAULT_WINDOW
    )
    dropped = {entry.skill.directory.path for entry in listing.entries if not entry.text}
    selected = [s for s in skills if not names or {s.name, s.directory.parts[-1]} & set(names)]
    visible = [s for s in selected if not s.load_problems and s.directory.path not in dropped]
    diagnoses = [
        Diagnosis("", "problem", "settings", f"{path} cannot be read: {cause}", "fix that file")
        for path, cause in settings.unreadable.items()
    ]
    if (
        any(skill.search_path.scope == "project" for skill in visible)
        and not settings.trusts_project()
    ):
        message = f"{agent.title} loads the project's skills only once it trusts this directory"
        diagnoses.append(
            Diagnosis("", "note", "untrusted", message, "accept its trust prompt at startup")
        )
    for skill in selected:
        if agent.name == PLUGIN_AGENT and _is_in_plugin(skill):
            continue
        # A skill's own fixtures and dependencies are not meant to be loaded.
        if names or not skill.directory.enclosing_depth or skill.is_loaded:
            diagnoses += _diagnose_skill(skill, visible, is_dropped=skill.directory.path in dropped)
    discovered_names = {
        name for skill in skills for name in (skill.name, skill.directory.parts[-1])
    }
    for scope, installed in scopes.installed:
        is_expected = installed.name in names if names else agent.name in installed.entry.agents
        # A plugin is not discovered under its own name.
        is_discovered = installed.name in discovered_names or (
            installed.entry.plugin and installed.loaded and agent.name in installed.entry.agents
        )
        if is_expected and not is_discovered:
            diagnoses.append(_diagnose_absent_skill(installed, scope, agent))
            discovered_names.add(installed.name)
        elif is_expected and installed.state == "held" and installed.loaded:
            message = "it is held, but a copy of it is in the agent's directory"
            fix = f"run `skillward enable{scope.global_flag} {installed.name}`, or disable it"
            diagnoses.append(Diagnosis(installed.name, "problem", "held", message, fix))
        if is_discovered:
            discovered_names.add(installed.name)
    message = f"it is not installed, nor in any directory that {agent.title} loads from"
    for name in (name for name in names if name not in discovered_names):
        diagnoses.append(Diagnosis(name, "problem", "absent", message, "check `skillward list`"))
    return AgentDiagnostics(agent, directories, sorted(skill.name for skill in visible), diagnoses)


def _diagnose_skill(
    skill: AgentSkill, visible: list[AgentSkill], *, is_dropped: bool
) -> Iterator[Diagnosis]:
    name, path = skill.name, skill.directory.path
    for kind, message, fix, _ in skill.load_problems:
        is_duplicate = kind == "shadowed" and any(
            _has_same_content(skill, other) for other in visible
        )
        level: Literal["problem", "note"] = (
            "note" if kind == "manual" or is_duplicate else "problem"
        )
        yield Diagnosis(name, level, kind, message, fix, path)
    for prerequisite in skill.missing_prerequisites:
        if not any(
            str(prerequisite) in load_problem.message for load_problem in skill.load_problems
        ):
            message = f"requires {prerequisite}, and is likely to fail without it"
            yield Diagnosis(name, "problem", "requirement", message, prerequisite.fix, path)
    if is_dropped:
        message = "it exceeds the size limit of the agent's listing"
        yield Diagnosis(name, "problem", "budget", message, "see `skillward context`", path)
    if skill.directory.enclosing_depth and skill.is_loaded:
        message = "it is nested in another skill and loaded separately"
        yield Diagnosis(name, "note", "nested", message, "rename its SKILL.md if unwanted", path)


def _is_in_plugin(skill: AgentSkill) -> bool:
    """Claude Code loads such a skill through its plugin, and not by searching."""
    parts = skill.directory.parts
    return len(parts) > 1 and (skill.search_path.path / parts[0] / CLAUDE_MANIFEST).is_file()


def _has_same_content(skill: AgentSkill, other: AgentSkill) -> bool:
    return skill.name == other.name and (
        (skill.document.body, skill.document.frontmatter.text)
        == (other.document.body, other.document.frontmatter.text)
    )


def _diagnose_absent_skill(
    installed: InstalledSkill, scope: InstallScope, agent: Agent
) -> Diagnosis:
    name, flag = installed.name, scope.global_flag
    enable = f"run `skillward enable {name}{flag}`"
    if installed.state in ("disabled", "held"):
        message = "it is disabled" if installed.state == "disabled" else "it is held for approval"
        return Diagnosis(name, "note", installed.state, message, enable)
    if installed.state == "recalled":
        return Diagnosis(name, "problem", "recalled", "it was recalled", "run `skillward audit`")
    if agent.name not in installed.entry.agents:
        fix = f"install it with `--agent {agent.name}`"
        return Diagnosis(name, "problem", "absent", "it is installed for other agents only", fix)
    if scope.get_agent_root(agent.name) is None:
        message = f"{agent.title} loads nothing from this project"
        return Diagnosis(name, "problem", "absent", message, "install it with `-g`")
    fix = f"run `skillward install{flag}`"
    return Diagnosis(
        name, "problem", "missing", "it is in the lockfile, but its directory is missing", fix
    )
