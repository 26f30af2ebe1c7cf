"""Planning the operations that make the agents' directories match a lock entry."""

import shlex
from collections.abc import Sequence
from functools import cached_property
from os.path import lexists
from pathlib import Path

from hub_client.agents.definitions import AGENTS
from hub_client.agents.paths import get_install_root
from hub_client.install.context import InstallContext
from hub_client.install.models import Action, InstallResult
from hub_client.install.transaction import DirectoryOperation, create_backup_path
from hub_client.project.drift import FileDifference, find_differences, read_copy
from hub_client.project.lockfile import LockEntry
from hub_client.project.scope import PLUGIN_AGENT
from hub_core.errors import ApprovalRequiredError, SkillwardError
from hub_core.skill.manifest import Manifest
from hub_core.skill.models import Skill

_MAX_LISTED_EDITS = 20
_EDIT_LABELS = {"extra": "added", "missing": "deleted", "link": "now a link"}


class FileOperationPlanner:
    def __init__(self, context: InstallContext, *, discard_edits: bool) -> None:
        self._context = context
        self._scope = context.scope
        self._discard_edits = discard_edits
        # Directories that need no operation are hashed once. The others are checked on every
        # call, because they may have been edited during a prompt.
        self._up_to_date: set[tuple[Path, str]] = set()
        self._intact_entries: dict[str, LockEntry] = {}

    def find_intact_manifest(self, name: str, entry: LockEntry) -> Manifest | None:
        """Return the manifest if this machine installed `entry`, and every copy still matches."""
        record = self._context.state.installed.get(name)
        if entry.plugin or not (record and record.entry == entry == self._context.lock.get(name)):
            return None
        directories = self._scope.list_skill_directories(name, entry)
        if not directories or tuple(map(str, directories)) != record.directories:
            return None
        manifest = entry.manifest
        if any(_has_drift(directory, manifest) for directory in directories):
            return None
        self._intact_entries[name] = entry
        return manifest

    def plan_install(
        self,
        name: str,
        entry: LockEntry | None,
        skill: Skill | None = None,
        adopted: Sequence[Path] = (),
        *,
        exact: bool = False,
    ) -> list[DirectoryOperation]:
        """Without `skill`, only remove the directories that `entry` no longer lists.

        Local edits to an unchanged version are kept, unless `exact` is true.
        """
        targets = dict.fromkeys(self.list_targets(name, entry) if entry else ())
        if entry and not adopted and self._intact_entries.get(name) == entry:
            return []
        managed = self._list_managed_directories(name)
        obsolete = [path for path in managed if path not in targets and lexists(path)]
        obsolete = [path for path in obsolete if self._locked_users.get(path, name) == name]
        operations = [self._plan_replacement(name, path, None) for path in obsolete]
        if skill is None or entry is None:
            return operations
        operations += [
            DirectoryOperation(path, skill if path in targets else None, create_backup_path(name))
            for path in adopted
        ]
        for path in targets:
            if path in adopted or (path, skill.digest) in self._up_to_date:
                continue
            content = skill.extract_skill(self._scope.get_copy_prefix(name, entry, path))
            if not lexists(path):
                operations.append(DirectoryOperation(path, content))
            elif path not in managed:
                hint = (
                    f"run `skillward adopt{self._scope.global_flag} {name}`, move it "
                    "away, or choose another directory with `--as NAME`"
                )
                raise SkillwardError(
                    f"`{self._scope.to_display_path(path)}` already exists, and skillward did not "
                    "install it",
                    hint=f"move it away: plugin `{name}` needs that path" if entry.plugin else hint,
                )
            elif self._needs_replacement(name, path, content, skill.digest, exact):
                operations.append(self._plan_replacement(name, path, content))
            else:
                self._up_to_date.add((path, skill.digest))
        return operations

    def plan_removal(self, name: str) -> list[DirectoryOperation]:
        return self.plan_install(name, None)

    def list_existing_copies(self, name: str) -> list[Path]:
        return [path for path in self._list_managed_directories(name) if path.is_dir()]

    def list_targets(self, name: str, entry: LockEntry) -> list[Path]:
        if not entry.enabled:
            return []
        if unconfirmed := self._list_unconfirmed_dirs(entry):
            raise ApprovalRequiredError(
                f"target directory `{unconfirmed[0]}` of `{name}` is not a known agent directory",
                hint="to confirm it on this machine, "
                f"run `skillward install --dir {shlex.quote(unconfirmed[0])}`",
            )
        if directories := self._scope.list_skill_directories(name, entry):
            return directories
        if entry.plugin and self._scope.list_roots(entry):
            raise SkillwardError(
                f"plugin `{name}` has no skills, and only Claude Code loads its other components",
                hint=f"add `--agent {PLUGIN_AGENT}`",
            )
        for agent in entry.agents:
            get_install_root(AGENTS[agent], self._scope.project)  # raises with the cause
        raise SkillwardError(
            f"`{name}` has no target agent", hint="specify an agent with `--agent`"
        )

    def _list_unconfirmed_dirs(self, entry: LockEntry) -> list[str]:
        """A project's files cannot choose a custom directory: the user confirms it per machine."""
        confirmed = self._context.state.dirs
        return [path for path in entry.dirs if self._scope.project and path not in confirmed]

    def _list_managed_directories(self, name: str) -> dict[Path, None]:
        """The result is an ordered set, since a plugin can have hundreds of directories."""
        entry, record = self._context.lock.get(name), self._context.state.installed.get(name)
        recorded = map(Path, record.directories if record else ())
        # A checkout may since have replaced a parent directory with a symlink.
        directories = [path for path in recorded if path.parent.resolve() == path.parent]
        if entry and entry.enabled:
            unconfirmed = [*map(self._scope.get_custom_root, self._list_unconfirmed_dirs(entry))]
            locked = self._scope.list_skill_directories(name, entry)
            directories += [path for path in locked if path.parent not in unconfirmed]
        return dict.fromkeys(directories)

    @cached_property
    def _locked_users(self) -> dict[Path, str]:
        """A `git pull` can give a directory to another entry, as when a plugin replaces a skill."""
        lock, records = self._context.lock, self._context.state.installed.values()
        if not any(entry.plugin for entry in (*lock.values(), *(r.entry for r in records))):
            return {}
        return {
            path: name
            for name, entry in lock.items()
            if entry.enabled
            for path in self._scope.list_skill_directories(name, entry)
        }

    def _list_known_versions(self, name: str, directory: Path) -> list[tuple[LockEntry, Manifest]]:
        """Return the versions that the managed `directory` can contain if it is unedited."""
        installed, lock = self._context.state.installed, self._context.lock
        entries = [(name, installed[name].entry)] if name in installed else []
        if directory in self._locked_users:
            entries += [
                (other, record.entry)
                for other, record in installed.items()
                if other != name and str(directory) in record.directories
            ]
        entries += [(name, lock[name])] if name in lock else []
        return [(e, self._scope.get_copy_manifest(user, e, directory)) for user, e in entries]

    def _needs_replacement(
        self, name: str, directory: Path, content: Skill, digest: str, exact: bool
    ) -> bool:
        if not _has_drift(directory, content.manifest):
            return False
        known = self._list_known_versions(name, directory)
        if exact or self._discard_edits or any(entry.digest != digest for entry, _ in known):
            return True
        return not _find_edits(directory, known[0][1])

    def _plan_replacement(
        self, name: str, directory: Path, skill: Skill | None
    ) -> DirectoryOperation:
        known, store = self._list_known_versions(name, directory), self._context.store
        comparisons = ((_find_edits(directory, manifest), entry) for entry, manifest in known)
        edits, entry = min(comparisons, key=lambda comparison: len(comparison[0]))
        if edits and not self._discard_edits:
            raise self._create_edit_error(name, directory, edits)
        if edits:
            return DirectoryOperation(directory, skill, create_backup_path(name))
        # A copy that came with the checkout can be the only one on this machine.
        is_stored = store.get_archive_path(entry.digest).exists()
        if not is_stored and (copy := read_copy(directory, entry.manifest)):
            store.save_skill(copy)
        return DirectoryOperation(directory, skill)

    def _create_edit_error(
        self, name: str, directory: Path, edits: list[FileDifference]
    ) -> SkillwardError:
        files: dict[str, list[str]] = {}
        for edit in edits[:_MAX_LISTED_EDITS]:
            files.setdefault(_EDIT_LABELS.get(edit.kind, edit.kind), []).append(edit.file)
        details = {label: ", ".join(paths) for label, paths in files.items()}
        if (omitted_count := len(edits) - _MAX_LISTED_EDITS) > 0:
            details["and"] = f"{omitted_count:,} more, which `skillward verify` lists"
        return SkillwardError(
            f"`{self._scope.to_display_path(directory)}` has local edits, so it was not changed",
            details=details,
            hint=f"see them with `skillward diff{self._scope.global_flag} {name} --edits`; "
            "`--discard-edits` overwrites them and keeps a backup",
        )


def build_result(
    name: str, action: Action, entry: LockEntry | None, operations: Sequence[DirectoryOperation]
) -> InstallResult:
    directories = tuple(operation.directory for operation in operations)
    backups = tuple(operation.backup for operation in operations if operation.backup)
    return InstallResult(name, action, entry, directories=directories, backups=backups)


def _has_drift(directory: Path, manifest: Manifest) -> bool:
    return any(change.is_drift for change in find_differences(directory, manifest))


def _find_edits(directory: Path, manifest: Manifest) -> list[FileDifference]:
    if not directory.is_dir() and not directory.is_symlink():
        return [FileDifference(".", "changed")]
    edits = [change for change in find_differences(directory, manifest) if change.is_edit]
    is_empty = sum(edit.kind == "missing" for edit in edits) == len(edits) == len(manifest.entries)
    return [] if is_empty else edits
