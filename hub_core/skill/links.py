"""Following the symlinks in a skill's directory, because an agent reads their targets.

A link may also point at a secret, so the scan must not read every target: a report quotes what
it reads.
"""

import os
import stat
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from hub_core.skill.entries import FileEntry, create_file_entry, walk_directory
from hub_core.skill.ignore import VERSION_CONTROL
from hub_core.skill.limits import MAX_FILES
from hub_core.skill.paths import SKILL_FILE


class LinkResolver:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._roots = [Path(os.path.realpath(directory))]
        # GNU Stow and similar tools link each file to the directory that holds the real skill.
        skill_file = Path(os.path.realpath(directory / SKILL_FILE))
        if skill_file.name == SKILL_FILE and not self._roots[0].is_relative_to(skill_file.parent):
            self._roots.append(skill_file.parent)
        self._remaining_count = 2 * MAX_FILES  # bounds a link to a huge or exponential tree
        self.external_links: set[str] = set()  # followed, and with a target outside the skill

    def walk(self, should_descend: Callable[[str], bool]) -> Iterator[FileEntry]:
        """Like `walk_directory`. A link that is not followed remains an entry of that kind."""
        self._remaining_count = 2 * MAX_FILES
        for entry in walk_directory(self._directory, should_descend):
            if entry.kind == "link":
                yield from self._follow_link(entry, should_descend)
            else:
                yield entry

    def _follow_link(
        self, link: FileEntry, should_descend: Callable[[str], bool]
    ) -> Iterator[FileEntry]:
        pending = [(link, True)]
        for entry, is_link in pending:
            path = self._directory / entry.path
            try:
                target, status = Path(os.path.realpath(path, strict=True)), path.stat()
                root = next(filter(target.is_relative_to, self._roots), None)
                if not self._may_read(target, status, root) or (
                    is_link and self._is_cycle(path, target)
                ):
                    yield entry._replace(kind="link")
                    continue
                if is_link and not root:
                    self.external_links.add(entry.path)
                resolved = create_file_entry(entry.path, str(target), status)
                if resolved.kind != "directory" or not should_descend(entry.path):
                    yield resolved
                    continue
                children = list(walk_directory(target, lambda _: False))
            except (OSError, ValueError):  # ValueError: the target is on another drive
                yield entry._replace(kind="link")
                continue
            self._remaining_count -= len(children)
            if self._remaining_count < 0:
                yield link
                return
            pending += [
                (child._replace(path=f"{entry.path}/{child.path}"), child.kind == "link")
                for child in children
            ]

    def _is_cycle(self, path: Path, target: Path) -> bool:
        parents = (parent for parent in path.parents if parent.is_relative_to(self._directory))
        return any(parent.resolve().is_relative_to(target) for parent in parents)

    def _may_read(self, target: Path, status: os.stat_result, root: Path | None) -> bool:
        """Secrets are in dotfiles, in files that only their owner can read, or under /proc."""
        if root == self._roots[0]:
            return not any(part in VERSION_CONTROL for part in target.relative_to(root).parts)
        shared = len(Path(os.path.commonpath([target, root or self._roots[0]])).parts)
        is_hidden = any(
            part.startswith(".") and following != "skills"
            for part, following in pairwise((*target.parts[shared:], ""))
        )
        is_virtual = target.is_relative_to("/proc") or target.is_relative_to("/sys")
        return bool(status.st_mode & stat.S_IROTH) and not is_hidden and not is_virtual
