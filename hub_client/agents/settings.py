"""An agent's settings: disabled skills, additional search paths and per-skill values."""

import json
import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from hub_client.agents.definitions import Agent
from hub_core.errors import SkillwardError
from hub_core.text_files import decode_text

_EXTRA_DIRECTORIES = {
    "openclaw": ("skills", "load", "extraDirs"),
    "hermes": ("skills", "external_dirs"),
    "copilot": ("skillDirectories",),
    "opencode": ("skills", "paths"),
}
_DISABLED_LISTS = {
    "hermes": ("skills", "disabled"),
    "gemini": ("skills", "disabled"),
    "copilot": ("disabledSkills",),
}


class AgentSettings:
    def __init__(self, agent: Agent, project: Path, home: Path, files: list[Path]) -> None:
        self.agent = agent
        self.unreadable: dict[Path, str] = {}
        self._project, self._home = project, home
        self._files = [self._read_file(path) for path in reversed(files)]

    def get(self, *keys: str) -> Any:
        """Return the value from the file with the highest precedence, or None."""
        values = (_get_nested_value(content, keys) for content in self._files)
        return next((value for value in values if value is not None), None)

    def get_list(self, *keys: str) -> list[Any]:
        """Concatenate the values from all settings files."""
        values = [_get_nested_value(content, keys) or [] for content in self._files]
        return [item for value in values for item in (value if type(value) is list else [value])]

    def get_directories(self, *keys: str) -> list[Path]:
        base = self._project if self.agent.name == "opencode" else self._home
        paths = (os.path.expandvars(str(path)) for path in self.get_list(*keys))
        return [base / os.path.expanduser(path) for path in paths]

    def get_extra_directories(self) -> list[Path]:
        keys = _EXTRA_DIRECTORIES.get(self.agent.name)
        return self.get_directories(*keys) if keys else []

    def find_disabling_setting(self, name: str, key: str, skill_file: str) -> str | None:
        """Return the setting that disables a skill. OpenClaw identifies the skill by `key`."""
        match self.agent.name:
            case "claude-code" if self.get("skillOverrides", name) == "off":
                return f"skillOverrides.{name}"
            case "openclaw" if self.get("skills", "entries", key, "enabled") is False:
                return f"skills.entries.{key}.enabled"
            case "openclaw":
                allowed = self.get("agents", "defaults", "skills")
                if isinstance(allowed, list) and name not in allowed:
                    return "agents.defaults.skills"
            case "codex" if self._is_disabled_in_codex(name, skill_file):
                return "skills.config"
            case "opencode" if self._is_denied_in_opencode(name):
                return "permission.skill"
        keys = _DISABLED_LISTS.get(self.agent.name)
        return ".".join(keys) if keys and name in self.get_list(*keys) else None

    def trusts_project(self) -> bool:
        """Gemini CLI loads a project's skills only once its user has trusted the directory."""
        if self.agent.name != "gemini" or os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
            return True
        if self.get("security", "folderTrust", "enabled") is False:
            return True
        rules = self._read_file(self._home / "trustedFolders.json")
        decisions = {
            Path(path).parent if decision == "TRUST_PARENT" else Path(path): decision
            for path, decision in (rules.items() if isinstance(rules, dict) else ())
        }
        nearest = next(
            (
                directory
                for directory in (self._project, *self._project.parents)
                if directory in decisions
            ),
            None,
        )
        return nearest is not None and decisions[nearest] != "DO_NOT_TRUST"

    def _read_file(self, path: Path) -> object:
        try:
            return parse_settings(path.suffix, decode_text(path.read_bytes(), path.name))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValueError, RecursionError, SkillwardError) as error:
            self.unreadable[path] = " ".join(str(error).split())
            return None

    def _is_disabled_in_codex(self, name: str, skill_file: str) -> bool:
        states = [
            entry.get("enabled")
            for entry in self.get_list("skills", "config")
            if isinstance(entry, dict)
            and (entry.get("name") == name or entry.get("path") == skill_file)
        ]
        return states[-1:] == [False]

    def _is_denied_in_opencode(self, name: str) -> bool:
        rules = self.get("permission", "skill")
        if not isinstance(rules, dict):
            return bool(rules == "deny")
        decisions = [decision for pattern, decision in rules.items() if fnmatchcase(name, pattern)]
        return decisions[-1:] == ["deny"]


def _get_nested_value(value: object, keys: tuple[str, ...]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def parse_settings(suffix: str, text: str) -> object:
    if suffix == ".toml":
        import tomllib

        return tomllib.loads(text)
    if suffix == ".yaml":
        import yaml

        try:
            return yaml.load(text, yaml.CSafeLoader)
        except yaml.YAMLError as error:
            raise ValueError(error) from error
    return parse_json5(text) if text.strip() else None


def parse_json5(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        import json5  # hundreds of times slower than json, so only a fallback

        return json5.loads(text)
