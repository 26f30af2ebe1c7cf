"""Registrations for the agents whose hooks are plugins. Each plugin calls the same hook script."""

import json
import shutil
from abc import abstractmethod
from pathlib import Path

from hub_client.agents.paths import list_settings_files
from hub_client.guard.confirmation import PLUGIN_NAME
from hub_client.guard.registration.base import Registration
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

_TEMPLATES = Path(__file__).parents[1] / "templates"
_DESCRIPTION = "Checks each skill with Skillward before it is used"


class _PluginRegistration(Registration):
    @abstractmethod
    def build_files(self) -> dict[Path, str]: ...

    def install(self) -> None:
        for path, text in self.build_files().items():
            write_atomically(path, text.encode())

    def uninstall(self) -> None:
        if (path := self.paths[0]).is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)

    def is_installed(self) -> bool:
        return self.paths[0].exists()

    def is_current(self) -> bool:
        return all(
            path.is_file() and path.read_bytes() == text.encode()
            for path, text in self.build_files().items()
        )

    def render_templates(self, *names: str) -> str:
        source = "\n".join((_TEMPLATES / name).read_text("utf-8") for name in names)
        arguments = json.dumps(self.build_hook_arguments(), ensure_ascii=False)
        source = source.replace("__TIMEOUT_SECONDS__", str(HOOK_TIMEOUT_SECONDS))
        return source.replace("__HOOK_ARGUMENTS__", arguments)


class _ConfiguredPluginRegistration(_PluginRegistration):
    """For an agent that loads only the plugins that its settings enable."""

    plugins_directory: str

    @property
    def paths(self) -> list[Path]:
        settings_file = list_settings_files(self.agent, Path())[0]
        return [self.home / self.plugins_directory / PLUGIN_NAME, settings_file]

    @abstractmethod
    def enable_plugin(self, settings: Settings) -> None: ...

    @abstractmethod
    def disable_plugin(self, settings: Settings) -> None: ...

    def install(self) -> None:
        edit_settings(self.paths[1], self.enable_plugin)
        super().install()

    def uninstall(self) -> None:
        edit_settings(self.paths[1], self.disable_plugin)
        super().uninstall()

    def is_current(self) -> bool:
        self.enable_plugin(expected := read_settings(self.paths[1]))
        return super().is_current() and expected == read_settings(self.paths[1])


class OpenCodeRegistration(_PluginRegistration):
    @property
    def paths(self) -> list[Path]:
        return [self.home / "plugins" / f"{PLUGIN_NAME}.js"]

    def build_files(self) -> dict[Path, str]:
        return {self.paths[0]: self.render_templates("run_hook.js", "opencode.js")}


class OpenClawRegistration(_ConfiguredPluginRegistration):
    plugins_directory = "extensions"

    def build_files(self) -> dict[Path, str]:
        package = {"name": PLUGIN_NAME, "version": "1.0.0", "type": "module"}
        manifest = {"id": PLUGIN_NAME, "description": _DESCRIPTION}
        files = {
            "package.json": json.dumps(package | {"openclaw": {"extensions": ["./index.js"]}}),
            "openclaw.plugin.json": json.dumps(
                manifest | {"activation": {"onStartup": True}, "configSchema": {"type": "object"}}
            ),
            "index.js": self.render_templates("run_hook.js", "openclaw.js"),
        }
        return {self.paths[0] / name: text for name, text in files.items()}

    def enable_plugin(self, settings: Settings) -> None:
        entry = ensure_setting(settings, ("plugins", "entries", PLUGIN_NAME), {})
        entry.update(enabled=True, hooks={"allowConversationAccess": True})
        # An absent or empty allowlist allows every plugin.
        if (allowed := get_setting(settings, "plugins", "allow")) and PLUGIN_NAME not in allowed:
            allowed.append(PLUGIN_NAME)

    def disable_plugin(self, settings: Settings) -> None:
        delete_setting(settings, "plugins", "entries", PLUGIN_NAME)
        if get_setting(settings, "plugins", "allow") != [PLUGIN_NAME]:
            _remove_plugin_name(settings, "allow")

    def find_disabling_setting(self, project: Path) -> str | None:
        settings = self.load_effective_settings(project)
        if settings.get("plugins", "enabled") is False:
            return "plugins.enabled"
        return "plugins.deny" if PLUGIN_NAME in settings.get_list("plugins", "deny") else None


class HermesRegistration(_ConfiguredPluginRegistration):
    plugins_directory = "plugins"

    def build_files(self) -> dict[Path, str]:
        return {
            self.paths[0] / "plugin.yaml": f"name: {PLUGIN_NAME}\ndescription: {_DESCRIPTION}\n",
            self.paths[0] / "__init__.py": self.render_templates("hermes.py.in"),
        }

    def enable_plugin(self, settings: Settings) -> None:
        if PLUGIN_NAME not in (enabled := ensure_setting(settings, ("plugins", "enabled"), [])):
            enabled.append(PLUGIN_NAME)
        _remove_plugin_name(settings, "disabled")

    def disable_plugin(self, settings: Settings) -> None:
        _remove_plugin_name(settings, "enabled")


def _remove_plugin_name(settings: Settings, key: str) -> None:
    if PLUGIN_NAME in (names := get_setting(settings, "plugins", key) or []):
        names.remove(PLUGIN_NAME)
        if not names:
            delete_setting(settings, "plugins", key)
