"""Selecting what an audit covers, and scanning it. This modifies only the scan cache."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from hub_client.audit.contents import read_contents
from hub_client.audit.discovery import DirectoryDiscovery, DiscoveredDirectory, is_under
from hub_client.audit.items import InventoryItem, ItemBuilder
from hub_client.audit.lock_index import LockIndex, ScopedLockEntry, list_known_projects
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.project.scope import LOCK_FILE, find_scope
from hub_client.registry.recalls import load_all_recalls
from hub_core.errors import SkillwardError


class Inventory:
    """The skills under `directories`, or by default those that agents load in `project`.

    With `only`, it has just the skills at those paths, and the skills and plugins around them.
    `extra_paths` adds skills that need not be in a search path.
    """

    def __init__(
        self,
        directories: Sequence[Path],
        skipped: SkippedChecks,
        *,
        all_projects: bool = False,
        project: Path | None = None,
        only: Sequence[str] | None = None,
        extra_paths: Sequence[str] = (),
        trust_lock: bool = False,
    ) -> None:
        self._roots = [directory.resolve() for directory in directories]
        current_project = (project or find_scope(False).project or Path.home()).resolve()
        discovery = DirectoryDiscovery(search_subdirectories=only is None)
        if directories:
            discovery.add_under(directories, current_project)
            self.projects = [path for path in self._roots if (path / LOCK_FILE).exists()]
        else:
            self.projects = list(
                dict.fromkeys([current_project, *(list_known_projects() if all_projects else ())])
            )
            for project_root in self.projects:
                discovery.add_loaded_skills(project_root)
        for path in only or extra_paths:
            discovery.add_with_project(path, current_project)
        self.covers = [*map(str, self._roots)] or [*map(str, self.projects), "the user's skills"]
        projects = (discovered.project for discovered in discovery.by_directory.values())
        self._lock_index = LockIndex(dict.fromkeys([None, *self.projects, *projects]), skipped)
        self._builder = ItemBuilder(self._lock_index, skipped, trust_lock=trust_lock)
        self.entries = list(filter(self._is_in_scope, self._lock_index.entries))
        # No known agent searches a custom directory, but another program may load it.
        for scoped_entry in self.entries:
            for directory in filter(os.path.isdir, scoped_entry.directories):
                discovery.add(str(directory)).project = scoped_entry.scope.project
        if only is None:
            skipped += discovery.skipped
        else:
            discovery.retain_paths(only)
            self.entries = []
        # A plugin precedes its skills, and a skill the skills nested in it.
        self.directories: list[DiscoveredDirectory] = sorted(
            discovery.by_directory.values(),
            key=lambda discovered: (discovered.kind != "plugin", str(discovered.directory)),
        )

    @property
    def has_unmanaged_skills(self) -> bool:
        return any(
            not self._lock_index.find_entry(directory.paths, "") for directory in self.directories
        )

    def scan_items(self, on_progress: Callable[[], object] = lambda: None) -> list[InventoryItem]:
        """Scan each skill, and apply the cached recalls. Identical copies are one item."""
        targets = [discovered.target for discovered in self.directories]
        contents = read_contents(targets, load_all_recalls().known, on_progress)
        items = self._builder.build_items(zip(self.directories, contents, strict=True))
        on_disk = {item.scoped_entry.identity for item in items if item.scoped_entry}
        absent = {
            scoped_entry.identity: scoped_entry
            for scoped_entry in self.entries
            if scoped_entry.identity not in on_disk
        }
        return [*items, *map(self._builder.build_absent_item, absent.values())]

    def _is_in_scope(self, scoped_entry: ScopedLockEntry) -> bool:
        project_roots = [scoped_entry.scope.base] if scoped_entry.scope.project else []
        return not self._roots or any(
            is_under(str(path), self._roots) for path in (*project_roots, *scoped_entry.directories)
        )


def record_scan_failures(items: Sequence[InventoryItem], skipped: SkippedChecks) -> None:
    for item in items:
        if item.report and (failures := item.report.failures):
            error = SkillwardError(failures[0].message, hint="run the command again")
            skipped.add(f"the scan of `{item.skill.name}` did not finish", error)
