"""A command's immutable view of a locked scope, and the one function that changes the scope."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from filelock import FileLock, Timeout

from hub_client.account.registries import create_registry_factory
from hub_client.install.models import ErrorsByName, InstallOptions, InstallResult, Reporter
from hub_client.install.transaction import DirectoryOperation, FileTransaction
from hub_client.policy.loader import load_policy
from hub_client.project.config import ProjectConfig, derive_config, read_config
from hub_client.project.config_writer import render_config
from hub_client.project.dependency_graph import DependencyGraph
from hub_client.project.installed import create_not_installed_error
from hub_client.project.lockfile import MAX_FILE_BYTES, LockEntry, read_lock, render_lock
from hub_client.project.relocation import save_fingerprint
from hub_client.project.scope import InstallScope, get_scopes_directory
from hub_client.project.state import (
    InstallRecord,
    InstallState,
    get_state_path,
    migrate_moved_state,
    read_install_state,
)
from hub_client.project.store import ArchiveStore
from hub_client.project.unlisted import filter_tracked_paths, find_unlisted_copies
from hub_client.registry.client import RegistryFactory
from hub_client.resolution.recall_refresh import RecallRefresher
from hub_core.errors import SkillwardError
from hub_core.filesystem import create_private_directory

if TYPE_CHECKING:
    from hub_client.policy.evaluator import InstallPolicy


@dataclass(frozen=True)
class InstallContext:
    scope: InstallScope
    options: InstallOptions
    reporter: Reporter
    store: ArchiveStore
    refresher: RecallRefresher
    lock: dict[str, LockEntry]
    config: ProjectConfig
    state: InstallState
    saved_state: bytes  # `state` as it was last read or written
    file_contents: dict[Path, bytes | None]  # skillward.toml and the lockfile, likewise

    @property
    def registries(self) -> RegistryFactory:
        return self.refresher.registries

    @cached_property
    def policy(self) -> "InstallPolicy | None":
        """Loaded on first use, so that an invalid policy does not prevent a recall or a removal."""
        return load_policy(self.scope.project, self.registries, offline=self.options.offline)

    @cached_property
    def names_by_origin(self) -> dict[str, str]:
        """The first name in the lockfile of each origin."""
        return {entry.origin: name for name, entry in reversed(self.lock.items())}

    @cached_property
    def graph(self) -> DependencyGraph:
        return DependencyGraph(self.lock)

    @cached_property
    def _known_graph(self) -> DependencyGraph:
        """The locked skills and the held ones."""
        held_entries = {name: held.entry for name, held in self.state.held.items()}
        return DependencyGraph(held_entries | self.lock)

    def copy_state(self) -> InstallState:
        """Return a copy of `state` to edit and pass to `commit_changes`."""
        fields = msgspec.structs.asdict(self.state).items()
        copies = {key: value.copy() for key, value in fields if isinstance(value, dict | list)}
        return msgspec.structs.replace(self.state, **copies)

    def resolve_name(self, text: str) -> str:
        """Return the directory name of a skill, given that name or `owner/name[@version]`."""
        text = unicodedata.normalize("NFC", text.strip())
        if text in self.lock or text in self.state.held:
            return text
        entries, (skill, at_sign, version) = self._known_graph.entries, text.partition("@")
        names = [
            name
            for name in self._known_graph.list_names(skill)
            if not at_sign or entries[name].version == version
        ]
        if len(names) != 1:
            raise create_not_installed_error(self.scope, text, entries)
        return names[0]

    def build_failures(self, errors: ErrorsByName) -> list[InstallResult]:
        return [
            InstallResult(name, "failed", old=self.lock.get(name), error=error)
            for name, error in errors.items()
        ]


@contextmanager
def open_context(
    scope: InstallScope, options: InstallOptions, reporter: Reporter
) -> Iterator[InstallContext]:
    """Lock `scope`, roll back any interrupted transaction, and read the scope's files."""
    create_private_directory(get_scopes_directory())  # it holds staged skills and journals
    scope.state_directory.mkdir(exist_ok=True)
    file_lock = FileLock(scope.state_directory / "lock")
    try:
        file_lock.acquire(timeout=0)
    except Timeout:
        reporter.note("Waiting for another skillward command in this scope to finish")
        file_lock.acquire()
    try:
        if (backups := FileTransaction(scope.state_directory).roll_back()) is not None:
            reporter.warn("an earlier command was interrupted, and its transaction was rolled back")
            for backup in backups:
                reporter.note(f"Backed up the edits made after the interruption to {backup}")
        migrate_moved_state(scope)
        context = _read_context(scope, options, reporter)
        try:
            yield context
        finally:
            records = read_install_state(scope).installed.values()
            save_fingerprint(scope, (path for record in records for path in record.directories))
    finally:
        file_lock.release()


def reload_context(context: InstallContext) -> InstallContext:
    """Read the scope's files again, after a command has committed its changes."""
    return _read_context(context.scope, context.options, context.reporter)


def commit_changes(
    context: InstallContext,
    state: InstallState,
    operations: Sequence[DirectoryOperation] = (),
    lock: Mapping[str, LockEntry] | None = None,
    config: ProjectConfig | None = None,
) -> InstallContext:
    """Apply `operations` and write the changed files atomically. Return the new context."""
    scope = context.scope

    def check_files_unchanged() -> None:
        # Editors and git ignore the scope's lock, and a prompt can stay open for hours.
        for path, content in context.file_contents.items():
            if (lock, config) != (None, None) and _read_content(path) != content:
                raise SkillwardError(
                    f"`{path.name}` changed while this command ran, so it was not overwritten",
                    hint="run the command again",
                )

    check_files_unchanged()
    contents: dict[Path, bytes] = {}
    if config is not None and config != context.config:
        contents[scope.config_path] = render_config(scope.config_path, context.config, config)
    if lock is not None and lock != context.lock:
        contents[scope.lock_path] = render_lock(lock)
    files = {scope.resolve_write_path(path): content for path, content in contents.items()}
    if (encoded_state := msgspec.json.encode(state)) != context.saved_state:
        files[get_state_path(scope)] = encoded_state
    if operations or files:
        FileTransaction(scope.state_directory).commit(operations, files, check_files_unchanged)
    return replace(
        context,
        lock=context.lock if lock is None else dict(lock),
        config=config or context.config,
        state=state,
        saved_state=encoded_state,
        file_contents=context.file_contents | contents,
    )


def _read_context(
    scope: InstallScope, options: InstallOptions, reporter: Reporter
) -> InstallContext:
    registries = create_registry_factory(options.registry)
    store, refresher = ArchiveStore(), RecallRefresher(registries, offline=options.offline)
    contents = {path: _read_content(path) for path in (scope.config_path, scope.lock_path)}
    lock = read_lock(scope.lock_path)
    config = read_config(scope.config_path) if scope.config_path.exists() else derive_config(lock)
    state = read_install_state(scope)
    state.base = str(scope.base)
    saved_state = msgspec.json.encode(state)
    # An unlisted directory that git tracks belongs to this branch, so it is unmanaged.
    for path, name in _find_tracked_copies(scope, state, lock, config).items():
        record = state.installed.pop(name)
        if remaining := tuple(other for other in record.directories if Path(other) != path):
            state.installed[name] = InstallRecord(record.entry, remaining)
        reporter.note(
            f"`{scope.to_display_path(path)}` is tracked by git and is not in the lockfile, "
            "so it remains an unmanaged skill"
        )
    return InstallContext(
        scope, options, reporter, store, refresher, lock, config, state, saved_state, contents
    )


def _find_tracked_copies(
    scope: InstallScope, state: InstallState, lock: dict[str, LockEntry], config: ProjectConfig
) -> dict[Path, str]:
    if not (copies := find_unlisted_copies(scope, state, lock)):
        return {}
    # Skip the skills of a deleted lockfile that is about to be regenerated from skillward.toml.
    graph = DependencyGraph({name: record.entry for name, record in state.installed.items()})
    required = graph.compute_closure(config.skills.keys() - lock.keys())
    candidates = [path for path, name in copies.items() if name not in required]
    return {path: copies[path] for path in filter_tracked_paths(scope, candidates)}


def _read_content(path: Path) -> bytes | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, MAX_FILE_BYTES) + 1)
