"""The agents and installed skills to which a command applies."""

from collections.abc import Sequence
from functools import cached_property

from hub_client.agents.definitions import AGENTS, PROFILED_AGENTS, Agent
from hub_client.agents.discovery import AgentSkill, SkillDiscovery
from hub_client.agents.paths import is_present
from hub_client.paths import get_data_directory
from hub_client.project.installed import (
    InstalledSkill,
    create_not_installed_error,
    list_installed_skills,
)
from hub_client.project.scope import InstallScope, find_scope


class ActiveScopes:
    """The project scope and the user scope, combined as an agent sees them."""

    def __init__(self, user_scope: bool) -> None:
        scope = find_scope(user_scope)
        self.scopes = [scope, InstallScope(None)] if scope.project else [scope]
        self.discovery = SkillDiscovery(scope.project or get_data_directory())

    @cached_property
    def installed(self) -> list[tuple[InstallScope, InstalledSkill]]:
        return [(scope, skill) for scope in self.scopes for skill in list_installed_skills(scope)]

    def find_skill(self, name: str) -> tuple[InstallScope, InstalledSkill]:
        """Look up by directory name or `owner/name`, preferring enabled, then project skills."""
        matches = [(scope, s) for scope, s in self.installed if name in (s.name, s.entry.skill)]
        if not matches:
            raise create_not_installed_error(
                self.scopes[0], name, {s.name: s.entry for _, s in self.installed}
            )
        return min(matches, key=lambda pair: not pair[1].loaded)

    def discover_by_agent(self, names: Sequence[str]) -> dict[Agent, list[AgentSkill]]:
        """Use the agents in `names`, or else those that are present or are install targets."""
        agents = [AGENTS[name] for name in names]
        if not agents:
            target_names = {name for _, skill in self.installed for name in skill.entry.agents}
            project = self.scopes[0].project
            agents = [
                a for a in AGENTS.values() if a.name in target_names or is_present(a, project)
            ]
        skills_by_agent = {
            agent: self.discovery.list_skills(agent) for agent in agents or PROFILED_AGENTS
        }
        return (
            skills_by_agent
            if agents
            else {agent: skills for agent, skills in skills_by_agent.items() if skills}
        )
