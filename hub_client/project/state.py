"""A scope's machine-local state. Unlike the lockfile, a pull request cannot change it."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from hub_client.project.config import Requirement
from hub_client.project.lockfile import LockEntry
from hub_client.project.relocation import FINGERPRINT_FILE, find_state_directory
from hub_client.project.scope import InstallScope
from hub_client.state_files import VersionedState, read_state
from hub_core.filesystem import write_atomically

STATE_FILE = "memory.json"


class InstallRecord(Struct, frozen=True):
    """The installed version and its directories. After a `git pull`, the lockfile may differ."""

    entry: LockEntry
    directories: tuple[str, ...] = msgspec.field(name="folders")


class CachedVersion(Struct, frozen=True):
    """A version that is in the store and not in the lockfile."""

    entry: LockEntry
    requirement: Requirement | None = msgspec.field(name="want")  # none for a dependency
    locked_digest: str | None = msgspec.field(
        name="beside", default=None
    )  # the digest that the lockfile had for this name at the time


class Waiver(Struct, frozen=True):
    reason: str
    at: int  # Unix seconds


class InstallState(VersionedState):
    base: str = ""
    installed: dict[str, InstallRecord] = field(name="placed", default_factory=dict)
    held: dict[str, CachedVersion] = field(default_factory=dict)
    previous: dict[str, CachedVersion] = field(default_factory=dict)
    last_update: list[str] = field(default_factory=list)
    recalled: dict[str, str] = field(default_factory=dict)  # the digest, by name
    dirs: list[str] = field(default_factory=list)  # custom directories that the user named here
    waivers: dict[str, dict[str, Waiver]] = field(default_factory=dict)  # by digest and finding

    def is_held(self, name: str, entry: LockEntry) -> bool:
        """Whether the gate held this digest when it last evaluated it."""
        return name in self.held and self.held[name].entry.digest == entry.digest

    def find_held_update(self, name: str, entry: LockEntry) -> LockEntry | None:
        """Return the held version that would have replaced `entry`."""
        held = self.held.get(name)
        return (
            held.entry if held and held.locked_digest == entry.digest != held.entry.digest else None
        )

    def remove_skill(self, name: str, digest: str = "") -> None:
        self.waivers.pop(digest, None)
        for records in (self.installed, self.held, self.previous, self.recalled):
            records.pop(name, None)


def get_state_path(scope: InstallScope) -> Path:
    return scope.state_directory / STATE_FILE


def read_install_state(scope: InstallScope) -> InstallState:
    directory = find_state_directory(scope)
    state = read_state(directory / STATE_FILE, InstallState)
    if directory != scope.state_directory:
        for name, placed in state.installed.items():
            paths = (Path(path) for path in placed.directories)
            inside = (p.relative_to(state.base) for p in paths if p.is_relative_to(state.base))
            state.installed[name] = InstallRecord(
                placed.entry, tuple(str(scope.base / p) for p in inside)
            )
        state.base = str(scope.base)
    return state


def migrate_moved_state(scope: InstallScope) -> None:
    """Store a moved project's state under its new path. The caller holds the scope's lock."""
    if (directory := find_state_directory(scope)) != scope.state_directory:
        write_atomically(get_state_path(scope), msgspec.json.encode(read_install_state(scope)))
        for filename in (FINGERPRINT_FILE, STATE_FILE):
            (directory / filename).unlink(missing_ok=True)
