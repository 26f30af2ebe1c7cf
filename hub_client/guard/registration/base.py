"""The interface of an agent's registration, and the command that its hooks run."""

import sys
from abc import ABC, abstractmethod
from pathlib import Path

from hub_client.agents.definitions import AGENTS
from hub_client.agents.paths import get_agent_home, load_settings
from hub_client.agents.settings import AgentSettings
from hub_client.paths import get_data_directory

HOOK_SCRIPT = Path(__file__).parents[1] / "skillward_guard.py"


class Registration(ABC):
    def __init__(self, name: str) -> None:
        self.agent = AGENTS[name]
        self.home = get_agent_home(self.agent)

    @property
    @abstractmethod
    def paths(self) -> list[Path]:
        """The files and directories that `install` writes."""

    @abstractmethod
    def install(self) -> None: ...

    @abstractmethod
    def uninstall(self) -> None: ...

    @abstractmethod
    def is_installed(self) -> bool: ...

    @abstractmethod
    def is_current(self) -> bool:
        """Whether the hooks are exactly those that `install` would write."""

    def find_disabling_setting(self, project: Path) -> str | None:
        """Return the setting that keeps the agent from running the hooks in `project`."""
        return None

    def load_effective_settings(self, project: Path) -> AgentSettings:
        return load_settings(self.agent, project)

    def build_hook_arguments(self) -> list[str]:
        """The event is the last argument. -S saves start-up time; -E and -P ignore a checkout."""
        script, data_directory = str(HOOK_SCRIPT), str(get_data_directory())
        return [sys.executable, "-EPSXutf8", script, data_directory, self.agent.name]
