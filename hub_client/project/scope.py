"""An install scope (a project or the user): its config file, lockfile and skills directories."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from hub_client.agents.definitions import AGENTS
from hub_client.agents.paths import get_install_root, supports_scope
from hub_client.paths import get_data_directory
from hub_client.project.lockfile import LockEntry
from hub_core.errors import SkillwardError, TrustError
from hub_core.skill.manifest import Manifest
from hub_core.skill.paths import fold_path

CONFIG_FILE = "skillward.toml"
LOCK_FILE = "skillward.lock"
PLUGIN_AGENT = "claude-code"  # loads a plugin from its skills directory


class InstallScope:
    def __init__(self, project: Path | None) -> None:
        self.project = project.resolve() if project else None
        self.base = self.project or get_data_directory()
        self.config_path = self.base / CONFIG_FILE
        self.lock_path = self.base / LOCK_FILE
        self.global_flag = "" if project else " -g"  # for commands in hints
        key = hashlib.sha256(os.fsencode(self.base)).hexdigest()[:16] if project else "user"
        self.state_directory = get_scopes_directory() / key
        self._agent_roots: dict[str, Path | None] = {}

    def list_skill_directories(self, name: str, entry: LockEntry) -> list[Path]:
        """Claude Code gets a whole plugin. Every other target gets each of its skills."""
        if entry.plugin is None:
            return [root / name for root in self.list_roots(entry)]
        roots = self.list_roots(omit_plugin_agent(entry))
        directories = [root / skill for root in roots for skill in entry.plugin.skills]
        whole = self.get_plugin_directory(name, entry)
        return list(dict.fromkeys([whole, *directories] if whole else directories))

    def get_plugin_directory(self, name: str, entry: LockEntry) -> Path | None:
        root = self.get_agent_root(PLUGIN_AGENT) if PLUGIN_AGENT in entry.agents else None
        return root and root / name

    def get_copy_prefix(self, name: str, entry: LockEntry, directory: Path) -> str:
        """Return the path prefix of the entry's files that `directory` gets. Empty means all."""
        if entry.plugin is None or directory == self.get_plugin_directory(name, entry):
            return ""
        path = entry.plugin.skills.get(directory.name)
        return f"{path}/" if path else ""

    def get_copy_manifest(self, name: str, entry: LockEntry, directory: Path) -> Manifest:
        prefix = self.get_copy_prefix(name, entry, directory)
        return entry.manifest.extract_directory(prefix) if prefix else entry.manifest

    def list_roots(self, entry: LockEntry) -> list[Path]:
        """The skills directories that an entry names, without duplicates."""
        roots = [*map(self.get_agent_root, entry.agents), *map(self.get_custom_root, entry.dirs)]
        return list(dict.fromkeys(filter(None, roots)))

    def get_agent_root(self, name: str) -> Path | None:
        """None for an agent that loads nothing from this project."""
        if name not in self._agent_roots:
            agent = AGENTS[name]
            is_supported = supports_scope(agent, self.project)
            root = (
                self._resolve_inside_project(get_install_root(agent, self.project))
                if is_supported
                else None
            )
            self._agent_roots[name] = root
        return self._agent_roots[name]

    def get_custom_root(self, config_path: str) -> Path:
        return self._resolve_inside_project(self.from_config_path(config_path))

    def from_config_path(self, config_path: str) -> Path:
        if "\0" in config_path:
            raise SkillwardError(f"`{config_path}` is not a valid path: it has a NUL byte")
        return self.base / os.path.expanduser(config_path)

    def find_source_path(self, config_path: str) -> Path:
        """Resolve a source's path. On Windows or macOS it may have been spelled differently."""
        if os.path.lexists(path := self.from_config_path(config_path)):
            return path.resolve()
        portable_path = _match_letter_case(self.from_config_path(config_path.replace("\\", "/")))
        return (portable_path if os.path.lexists(portable_path) else path).resolve()

    def to_config_path(self, path: Path) -> str:
        """Format `path` for the config file: relative to the project, or else to the home."""
        path = path.resolve()
        if self.project and path.drive == self.project.drive:
            relative = Path(os.path.relpath(path, self.project)).as_posix()
            return relative if relative.partition("/")[0] in (".", "..") else f"./{relative}"
        return _abbreviate_home(path)

    def to_display_path(self, path: Path) -> str:
        if self.project and path.is_relative_to(self.project):
            return path.relative_to(self.project).as_posix()
        return _abbreviate_home(path)

    def resolve_write_path(self, path: Path) -> Path:
        """The file that a write to `path` changes. A project's symlink stays in its work tree."""
        target = Path(os.path.realpath(path))
        if self.project and target != path.absolute():
            is_inside = self.project in target.parents
            if not is_inside or ".git" in map(str.lower, target.relative_to(self.project).parts):
                raise SkillwardError(
                    f"`{self.to_display_path(path)}` is a symlink that resolves outside "
                    "the project's files, so it was not written",
                    details={"to": str(target)},
                    hint="replace the symlink with a regular file, or link to one in the project",
                )
        return target

    def _resolve_inside_project(self, root: Path) -> Path:
        """Symlinks and paths in a checkout are untrusted, and must not escape the project."""
        resolved = Path(os.path.realpath(root))
        if self.project and self.project not in resolved.parents:
            raise TrustError(
                f"the skills directory `{self.to_display_path(root)}` resolves outside the project",
                details={"to": str(resolved)},
                hint="use a directory inside the project, or `-g` to install for this user",
            )
        return resolved


def omit_plugin_agent(entry: LockEntry) -> LockEntry:
    return replace(entry, agents=tuple(agent for agent in entry.agents if agent != PLUGIN_AGENT))


def find_scope(user_scope: bool) -> InstallScope:
    """Use the nearest directory with a config file, lockfile or `.git`, else the current one."""
    return InstallScope(None) if user_scope else _find_enclosing_scope(Path.cwd())


def resolve_output_path(path: Path) -> Path:
    """The file that a write to the output `path` changes, which a checkout may have symlinked."""
    directory = path.parent.resolve()
    return _find_enclosing_scope(directory).resolve_write_path(directory / path.name)


def _find_enclosing_scope(start: Path) -> InstallScope:
    home = Path.home().resolve()
    for directory in (start, *start.parents):
        # A dotfiles repository must not turn the whole home directory into one project.
        if directory == home:
            break
        if any((directory / name).exists() for name in (CONFIG_FILE, LOCK_FILE, ".git")):
            return InstallScope(None if directory == get_data_directory().resolve() else directory)
    return InstallScope(start)


def get_scopes_directory() -> Path:
    return get_data_directory() / "scopes"


def _match_letter_case(path: Path) -> Path:
    """Replace each missing component with the one entry that differs only in case or form."""
    result = Path(path.anchor)
    for part in path.parts[1:]:
        names = []
        if not os.path.lexists(result / part):
            with suppress(OSError):
                names = [name for name in os.listdir(result) if fold_path(name) == fold_path(part)]
        result /= names[0] if len(names) == 1 else part
    return result


def _abbreviate_home(path: Path) -> str:
    home = Path.home().resolve()
    return f"~/{path.relative_to(home).as_posix()}" if home in path.parents else path.as_posix()
