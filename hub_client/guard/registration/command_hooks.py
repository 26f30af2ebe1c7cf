"""Registrations for the agents whose settings list shell commands to run."""

import hashlib
import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from hub_client.guard.confirmation import PLUGIN_NAME
from hub_client.guard.registration.base import HOOK_SCRIPT, Registration
from hub_client.guard.registration.settings_files import (
    Settings,
    delete_setting,
    edit_settings,
    ensure_setting,
    get_setting,
    read_settings,
)
from hub_client.guard.worker_process import HOOK_TIMEOUT_SECONDS
from hub_core.filesystem import write_atomically

_BLOCKING_EXIT_CODE = 2


class _CommandRegistration(Registration):
    file_name = "settings.json"
    has_version_key = False
    # The agent's event, the guard's event, and the pattern of tool names.
    events: tuple[tuple[str, str, str | None], ...]
    uses_powershell_on_windows = True

    @property
    def paths(self) -> list[Path]:
        return [self.home / self.file_name]

    def install(self) -> None:
        if not self._has_current_entries():
            edit_settings(self.paths[0], self._add_entries)

    def uninstall(self) -> None:
        edit_settings(self.paths[0], self._remove_entries)

    def is_installed(self) -> bool:
        return bool(self._read_own_entries())

    def is_current(self) -> bool:
        return self._has_current_entries()

    def build_entry(self, command: str, matcher: str | None) -> Settings:
        handler = {"type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS}
        return ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}

    def _build_command(self, event: str) -> str:
        """If Python or Skillward is missing, refuse a skill and let everything else proceed."""
        arguments = [*self.build_hook_arguments(), event]
        exit_code = _BLOCKING_EXIT_CODE if event in ("skill", "command") else 0
        if sys.platform == "win32" and self.uses_powershell_on_windows:
            quoted = " ".join("'" + argument.replace("'", "''") + "'" for argument in arguments)
            return f"& {quoted}; if (-not $?) {{ exit {exit_code} }}"
        return f"{shlex.join(arguments)} || exit {exit_code}"

    def _build_entries(self) -> dict[str, list[Settings]]:
        entries: dict[str, list[Settings]] = {}
        for agent_event, event, matcher in self.events:
            entry = self.build_entry(self._build_command(event), matcher)
            entries.setdefault(agent_event, []).append(entry)
        return entries

    def _has_current_entries(self) -> bool:
        return self._read_own_entries() == self._build_entries()

    def _read_own_entries(self) -> dict[str, list[Settings]]:
        return {
            event: own_entries
            for event, entries in _get_hook_lists(read_settings(self.paths[0])).items()
            if (own_entries := list(filter(_mentions_guard, entries)))
        }

    def _add_entries(self, settings: Settings) -> None:
        self._remove_entries(settings)
        if self.has_version_key:
            settings.setdefault("version", 1)
        for event, entries in self._build_entries().items():
            ensure_setting(settings, ("hooks", event), []).extend(entries)

    def _remove_entries(self, settings: Settings) -> None:
        for event, entries in _get_hook_lists(settings).items():
            for entry in list(filter(_mentions_guard, entries)):
                # The user may have added a handler of their own to the guard's group.
                if handlers := [h for h in entry.get("hooks", ()) if not _mentions_guard(h)]:
                    entry["hooks"] = handlers
                else:
                    entries.remove(entry)
                if not entries:
                    delete_setting(settings, "hooks", event)
        if self.has_version_key and settings.keys() == {"version"}:
            settings.clear()


class ClaudeCodeRegistration(_CommandRegistration):
    uses_powershell_on_windows = False
    events = (
        ("SessionStart", "session", "startup|resume|clear"),
        ("UserPromptExpansion", "command", None),
        ("PreToolUse", "skill", "Skill"),
        ("PreToolUse", "tool", "^(?!Skill$)"),
    )

    def find_disabling_setting(self, project: Path) -> str | None:
        is_disabled = self.load_effective_settings(project).get("disableAllHooks")
        return "disableAllHooks" if is_disabled else None


class GeminiRegistration(_CommandRegistration):
    """The hooks are in the settings and in an extension, and Gemini CLI runs duplicates once.

    It skips those of the settings in an untrusted directory, and an extension's under `-e`.
    """

    events = (
        ("SessionStart", "session", None),
        ("BeforeTool", "skill", "^activate_skill$"),
        ("BeforeTool", "tool", "^(?!activate_skill$)"),
    )

    @property
    def paths(self) -> list[Path]:
        return [*super().paths, self.home / "extensions" / PLUGIN_NAME]

    def install(self) -> None:
        super().install()
        for path, content in self._build_extension_files().items():
            write_atomically(path, json.dumps(content, indent=2).encode())
        from hub_client.guard.registration.own_findings import accept_own_hooks  # loads the scanner

        accept_own_hooks(self.paths[1], "hooks/hooks.json")

    def uninstall(self) -> None:
        super().uninstall()
        if self.paths[1].exists():
            shutil.rmtree(self.paths[1])

    def is_current(self) -> bool:
        files = self._build_extension_files().items()
        return super().is_current() and all(read_settings(path) == value for path, value in files)

    def _build_extension_files(self) -> dict[Path, Settings]:
        return {
            self.paths[1] / "gemini-extension.json": {"name": PLUGIN_NAME, "version": "1.0.0"},
            self.paths[1] / "hooks" / "hooks.json": {"hooks": self._build_entries()},
        }

    def build_entry(self, command: str, matcher: str | None) -> Settings:
        entry = super().build_entry(command, matcher)
        entry["hooks"][0] |= {"name": PLUGIN_NAME, "timeout": HOOK_TIMEOUT_SECONDS * 1000}
        return entry

    def find_disabling_setting(self, project: Path) -> str | None:
        settings = self.load_effective_settings(project)
        if settings.get("hooksConfig", "enabled") is False:
            return "hooksConfig.enabled"
        is_disabled = PLUGIN_NAME in settings.get_list("hooksConfig", "disabled")
        return "hooksConfig.disabled" if is_disabled else None


class CopilotRegistration(_CommandRegistration):
    file_name = f"hooks/{PLUGIN_NAME}.json"
    has_version_key = True
    events = (
        ("sessionStart", "session", None),
        ("userPromptTransformed", "prompt", None),
        ("preToolUse", "skill", "skill"),
        ("preToolUse", "tool", "[^s].*|s[^k].*"),  # all others; the engine has no lookahead
    )

    def build_entry(self, command: str, matcher: str | None) -> Settings:
        entry = {"type": "command", "command": command, "timeoutSec": HOOK_TIMEOUT_SECONDS}
        return entry | ({"matcher": matcher} if matcher else {})

    def find_disabling_setting(self, project: Path) -> str | None:
        is_disabled = self.load_effective_settings(project).get("disableAllHooks")
        return "disableAllHooks" if is_disabled else None


class CursorRegistration(_CommandRegistration):
    file_name = "hooks.json"
    has_version_key = True
    events = (
        ("sessionStart", "session", None),
        ("beforeSubmitPrompt", "prompt", None),
        ("beforeReadFile", "tool", None),
        ("beforeShellExecution", "tool", None),
    )

    def build_entry(self, command: str, matcher: str | None) -> Settings:
        return {"command": command, "timeout": HOOK_TIMEOUT_SECONDS}


class CodexRegistration(_CommandRegistration):
    """Codex runs a hook only if config.toml has its hash, under a key with its list index."""

    file_name = "hooks.json"
    events = (
        ("SessionStart", "session", "startup|resume|clear"),
        ("UserPromptSubmit", "prompt", None),
        ("PreToolUse", "tool", None),
    )

    @property
    def paths(self) -> list[Path]:
        return [*super().paths, self.home / "config.toml"]

    def install(self) -> None:
        if not self._has_current_entries():
            self.uninstall()
            super().install()
        hashes = self._compute_trusted_hashes()

        def add_trusted_hashes(config: Settings) -> None:
            for key, trusted_hash in hashes.items():
                ensure_setting(config, ("hooks", "state"), {})[key] = {"trusted_hash": trusted_hash}

        edit_settings(self.paths[1], add_trusted_hashes)

    def uninstall(self) -> None:
        own_keys, old_groups = self._compute_trusted_hashes(), self._read_groups()
        states = get_setting(read_settings(self.paths[1]), "hooks", "state") or {}
        super().uninstall()
        # The user's later hooks move up, and stay trusted only if their keys follow.
        moved_keys = {}
        for event, groups in self._read_groups().items():
            old_indexes = iter(enumerate(old_groups[event]))
            for index, group in enumerate(groups):
                old_index = next((i for i, old in old_indexes if old == group), index)
                for handler in range(len(group.get("hooks", ())) if old_index != index else 0):
                    old_key = self._build_key(event, old_index, handler)
                    moved_keys[old_key] = self._build_key(event, index, handler)

        def update_states(config: Settings) -> None:
            for key in (*own_keys, *moved_keys):
                delete_setting(config, "hooks", "state", key)
            for key in moved_keys.keys() & states.keys():
                ensure_setting(config, ("hooks", "state"), {})[moved_keys[key]] = states[key]

        edit_settings(self.paths[1], update_states)

    def is_current(self) -> bool:
        states = get_setting(read_settings(self.paths[1]), "hooks", "state") or {}
        return super().is_current() and all(
            get_setting(states, key, "trusted_hash") == trusted_hash
            and get_setting(states, key, "enabled") is not False
            for key, trusted_hash in self._compute_trusted_hashes().items()
        )

    def find_disabling_setting(self, project: Path) -> str | None:
        settings = self.load_effective_settings(project)
        keys = (key for key in ("hooks", "codex_hooks") if settings.get("features", key) is False)
        return next((f"features.{key}" for key in keys), None)

    def _read_groups(self) -> dict[str, list[Settings]]:
        return _get_hook_lists(read_settings(self.paths[0]))

    def _compute_trusted_hashes(self) -> dict[str, str]:
        hashes = {}
        for event, groups in self._read_groups().items():
            for index, group in enumerate(groups):
                if _mentions_guard(group) and len(group.get("hooks", ())) == 1:
                    handlers = [group["hooks"][0] | {"async": False}]
                    identity = group | {"event_name": _to_snake_case(event), "hooks": handlers}
                    text = json.dumps(
                        identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False
                    )
                    digest = hashlib.sha256(text.encode()).hexdigest()
                    hashes[self._build_key(event, index, 0)] = f"sha256:{digest}"
        return hashes

    def _build_key(self, event: str, group_index: int, handler_index: int) -> str:
        return f"{self.paths[0]}:{_to_snake_case(event)}:{group_index}:{handler_index}"


def _get_hook_lists(settings: Settings) -> dict[str, list[Settings]]:
    hooks = settings.get("hooks")
    pairs = hooks.items() if isinstance(hooks, dict) else ()
    return {event: entries for event, entries in pairs if isinstance(entries, list)}


def _mentions_guard(entry: Any) -> bool:
    return isinstance(entry, dict) and HOOK_SCRIPT.name in str(entry)


def _to_snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
