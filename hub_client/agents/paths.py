"""Resolving each agent's directories on this machine."""

import os
import re
import sys
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from hub_client.agents.definitions import AGENTS, Agent, SearchRoot
from hub_client.agents.settings import AgentSettings
from hub_client.executables import find_executable
from hub_core.errors import SkillwardError


class SearchPath(NamedTuple):
    path: Path
    scope: str  # "project" or "user"
    root: SearchRoot


def get_install_root(agent: Agent, project: Path | None) -> Path:
    """Return the install directory for `project`, or for the user scope if it is None."""
    if project is None:
        if agent.user_directory is None:
            raise SkillwardError(
                f"{agent.title} loads skills only from a project", hint="omit `-g`"
            )
        return _expand_template(agent.user_directory, agent, Path())
    if not has_project_directory(agent, project):
        restriction = "from a project"
        if agent.project_directory:
            restriction += f" other than its workspace, `{get_openclaw_workspace()}`"
        raise SkillwardError(
            f"{agent.title} loads no skills {restriction}, so `-g` is required",
            hint="add `-g` to install for this user",
        )
    return _expand_template(str(agent.project_directory), agent, project, workspace=project)


def supports_scope(agent: Agent, project: Path | None) -> bool:
    """Whether `agent` loads skills from `project`, or from the user scope if it is None."""
    return has_project_directory(agent, project) if project else agent.user_directory is not None


def has_project_directory(agent: Agent, project: Path) -> bool:
    if agent.name == "openclaw":
        return project.resolve() in [path.resolve() for path in list_openclaw_workspaces()]
    return agent.project_directory is not None


def list_search_paths(agent: Agent, project: Path) -> list[SearchPath]:
    """List the directories that `agent` loads skills from, in order of precedence."""
    cwd = Path.cwd()
    start = cwd if cwd.is_relative_to(project) else project
    top = _find_repository_root(project)
    upward = [path for path in (start, *start.parents) if path.is_relative_to(top)]
    is_workspace = agent.name == "openclaw" and has_project_directory(agent, project)
    search_paths: dict[Path, SearchPath] = {}
    for root in agent.roots:
        if _is_root_disabled(agent, root):
            continue
        scope = "project" if root.template.startswith(("{project}", "{workspace}")) else "user"
        for base in upward if root.upward else [project]:
            path = _expand_template(
                root.template, agent, base, workspace=project if is_workspace else None
            )
            search_paths.setdefault(path, SearchPath(path, scope, root))
    return list(search_paths.values())


def list_settings_files(agent: Agent, project: Path) -> list[Path]:
    override = _get_env_path("OPENCLAW_CONFIG_PATH") if agent.name == "openclaw" else None
    return (
        [override]
        if override
        else [_expand_template(file, agent, project) for file in agent.settings]
    )


def load_settings(agent: Agent, project: Path) -> AgentSettings:
    return AgentSettings(agent, project, get_agent_home(agent), list_settings_files(agent, project))


def detect_agents(project: Path | None) -> list[Agent]:
    """List the installed agents that can load from `project` (None is the user scope)."""
    return [
        agent
        for agent in AGENTS.values()
        if is_present(agent, project) and supports_scope(agent, project)
    ]


def list_relevant_agents(project: Path | None) -> list[Agent]:
    return [agent for agent in AGENTS.values() if is_relevant(agent, project)]


def is_relevant(agent: Agent, project: Path | None) -> bool:
    """Whether its directories are searched: it is profiled, or present."""
    return bool(agent.program) or is_present(agent, project)


def is_present(agent: Agent, project: Path | None) -> bool:
    if agent.program:
        in_project = project is not None and (project / f".{agent.program}").is_dir()
        return in_project or get_agent_home(agent).is_dir() or bool(find_executable(agent.program))
    # PATH is not searched: unrelated programs have names such as `fx`, `goose` and `pi`.
    markers = [marker for marker in agent.markers if project or not marker.startswith("{project}")]
    return bool(agent.home and os.path.isdir(get_agent_home(agent))) or any(
        os.path.exists(_expand_template(marker, agent, project or Path())) for marker in markers
    )


def get_effective_name(agent: Agent, directory_name: str, declared_name: str) -> str:
    """Return the name by which `agent` identifies a skill. Equal names conflict."""
    if agent.name_source == "directory" or not declared_name:
        return directory_name
    if agent.name == "hermes":
        return declared_name[:64]
    return declared_name.replace(" ", "-") if agent.name == "copilot" else declared_name


def get_agent_home(agent: Agent) -> Path:
    if agent.name == "hermes":
        return _find_hermes_home(agent)
    if override := _get_env_path(agent.home_variable):
        return override
    if agent.home.startswith("{config}"):
        return _expand_template(agent.home, agent, Path())
    profile = os.environ.get("OPENCLAW_PROFILE", "").strip() if agent.name == "openclaw" else ""
    suffix = "" if profile.lower() in ("", "default") else f"-{profile}"
    return _get_user_home(agent) / f"{agent.home}{suffix}"


def _find_hermes_home(agent: Agent) -> Path:
    """The active profile's directory, unless HERMES_HOME already names a profile."""
    native_root = Path.home() / agent.home
    if sys.platform == "win32":
        native_root = (
            _get_env_path("LOCALAPPDATA") or Path.home() / "AppData" / "Local"
        ) / "hermes"
    home = _get_env_path(agent.home_variable) or native_root
    if home.parent.name == "profiles" or os.environ.get("HERMES_S6_SUPERVISED_CHILD"):
        return home
    root = native_root if home.resolve().is_relative_to(native_root.resolve()) else home
    try:
        profile = (root / "active_profile").read_text("utf-8").strip().lower()
    except (OSError, UnicodeDecodeError):
        return home
    is_named = profile != "default" and re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", profile)
    return root / "profiles" / profile if is_named else home


def get_openclaw_workspace() -> Path:
    return list_openclaw_workspaces()[0]


def list_openclaw_workspaces() -> list[Path]:
    """List the default workspace, then those of OpenClaw's additional agents."""
    agent = AGENTS["openclaw"]
    default = _get_env_path("OPENCLAW_WORKSPACE_DIR") or get_agent_home(agent) / "workspace"
    if not list_settings_files(agent, Path())[0].is_file():
        return [default]
    settings = load_settings(agent, Path())
    agents = settings.get("agents", "entries") or settings.get("agents", "list") or []
    entries = agents.values() if isinstance(agents, dict) else agents
    configured = [
        settings.get("agents", "defaults", "workspace") or default,
        *(entry.get("workspace") for entry in entries if isinstance(entry, dict)),
    ]
    return [Path(os.path.expanduser(str(path))) for path in configured if path]


def _is_root_disabled(agent: Agent, root: SearchRoot) -> bool:
    if agent.name == "openclaw" and root.template.startswith("{user}"):
        return get_agent_home(agent) != _get_user_home(agent) / agent.home
    return any(os.environ.get(name, "").lower() in ("1", "true") for name in root.disabled_by)


def _expand_template(
    template: str, agent: Agent, project: Path, workspace: Path | None = None
) -> Path:
    base, _, rest = template.partition("/")
    if base == "{workspace}":
        return (workspace or get_openclaw_workspace()) / rest
    if base == "{system}":
        return _get_system_directory(agent) / rest
    if base == "{project}":
        return project / rest
    if base == "{config}":
        return (_get_env_path("XDG_CONFIG_HOME") or Path.home() / ".config") / rest
    return (get_agent_home(agent) if base == "{home}" else _get_user_home(agent)) / rest


def _find_repository_root(project: Path) -> Path:
    """A project can be a subdirectory of its repository. The home directory is never a root."""
    home = Path.home()
    candidates = takewhile(lambda path: path != home, (project, *project.parents))
    return next((path for path in candidates if os.path.exists(path / ".git")), project)


def _get_system_directory(agent: Agent) -> Path:
    """The directory of the settings that an administrator manages."""
    if agent.name == "claude-code" and sys.platform in ("darwin", "win32"):
        parent = "/Library/Application Support" if sys.platform == "darwin" else "C:/Program Files"
        return Path(parent, "ClaudeCode")
    return Path("/etc", agent.name)


def _get_user_home(agent: Agent) -> Path:
    variable = {"openclaw": "OPENCLAW_HOME", "gemini": "GEMINI_CLI_HOME"}.get(agent.name)
    return _get_env_path(variable) or Path.home()


def _get_env_path(name: str | None) -> Path | None:
    value = os.environ.get(name, "").strip() if name else ""
    return Path(os.path.expanduser(value)).absolute() if value else None
