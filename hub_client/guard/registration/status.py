"""Installing and removing each agent's guard, and reporting its state and limits."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from hub_client.guard.registration import command_hooks, plugin_hooks
from hub_client.guard.registration.base import Registration
from hub_client.guard.usage import get_agent_marker_path
from hub_client.paths import get_data_directory
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically

_REGISTRATION_TYPES: dict[str, Callable[[str], Registration]] = {
    "claude-code": command_hooks.ClaudeCodeRegistration,
    "codex": command_hooks.CodexRegistration,
    "gemini": command_hooks.GeminiRegistration,
    "copilot": command_hooks.CopilotRegistration,
    "cursor": command_hooks.CursorRegistration,
    "openclaw": plugin_hooks.OpenClawRegistration,
    "opencode": plugin_hooks.OpenCodeRegistration,
    "hermes": plugin_hooks.HermesRegistration,
}
_LIMITS = {
    "claude-code": "a plugin's hooks and servers that start with the session, `@file` mentions, "
    "a subagent's preloaded skills, and skills from `--add-dir` or `--plugin-dir`",
    "codex": "input to a command that is already running; it cannot ask, so it refuses instead",
    "gemini": "an extension's hooks and servers, and `@file` mentions; it cannot reliably ask, "
    "so it refuses instead",
    "copilot": "`@file` mentions, and a custom agent's preloaded skills",
    "cursor": "edits, and skills that are attached without a read; not tested against Cursor",
    "openclaw": "its bundled skills, slash commands with `command-dispatch: tool`, and reads by a "
    "sandbox path or on another node",
    "opencode": "a slash command's !`command` lines, which run before the hook; it cannot ask, "
    "so it refuses instead",
    "hermes": "`skills.inline_shell` commands, which run before the hook",
}


class GuardStatus(NamedTuple):
    agent: str
    state: Literal["active", "not installed", "outdated", "disabled", "unknown"]
    paths: list[str]
    limits: str
    problem: str | None = None
    fix: str | None = None


def get_registration(agent_name: str) -> Registration:
    return _REGISTRATION_TYPES[agent_name](agent_name)


def install_guard(agent_name: str) -> None:
    get_registration(agent_name).install()
    write_atomically(_get_marker_path(agent_name), b"")


def uninstall_guard(agent_name: str) -> None:
    get_registration(agent_name).uninstall()
    _get_marker_path(agent_name).unlink(missing_ok=True)


def _get_marker_path(agent_name: str) -> Path:
    return Path(get_agent_marker_path(str(get_data_directory()), agent_name))


def list_guardable_agents() -> list[str]:
    return list(_REGISTRATION_TYPES)


def get_guard_status(agent_name: str, project: Path) -> GuardStatus:
    registration = get_registration(agent_name)
    status = GuardStatus(agent_name, "active", [*map(str, registration.paths)], _LIMITS[agent_name])
    install_hint = f"run `skillward guard install --agent {agent_name}`"
    try:
        if not registration.is_installed():
            return status._replace(state="not installed", fix=install_hint)
        if not registration.is_current():
            problem = "its hooks were changed, or belong to another installation of Skillward"
            return status._replace(state="outdated", problem=problem, fix=install_hint)
    except SkillwardError as error:
        return status._replace(state="unknown", problem=error.message, fix=error.hint)
    except OSError as error:
        return status._replace(state="unknown", problem=str(error), fix="check its permissions")
    if setting := registration.find_disabling_setting(project):
        problem = f"`{setting}` in {registration.agent.title}'s settings turns its hooks off"
        return status._replace(state="disabled", problem=problem, fix="remove that setting")
    return status
