"""Skills with symlinks in a local clone, which are packed as the clone's commit would be."""

import os
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from hub_client.project.local_git import find_work_tree
from hub_client.sources.tree import SourceTree
from hub_core.skill.entries import FileEntry, walk_directory
from hub_core.skill.ignore import IgnoreRules, get_default_exclusion_reason


def find_clone_with_symlinks(skill_directory: Path, project: Path | None) -> Path | None:
    """Return the root of the clone around a skill that has symlinks.

    A repository that contains the user's own files does not count: a symlink must not copy them.
    """
    root = find_work_tree(skill_directory)
    own_directories = filter(None, (project, Path.home().resolve()))
    if (
        not root
        or not skill_directory.is_dir()
        or any(p.is_relative_to(root) for p in own_directories)
    ):
        return None
    return root if any(entry.kind == "link" for entry in _walk_skill(skill_directory)) else None


def read_clone_tree(root: Path, skill_path: str) -> SourceTree:
    """Outside the skill, the tree omits ignored files, so a symlink to one is broken."""
    prefix = f"{skill_path}/" if skill_path else ""
    entries = [
        entry for entry in _list_unignored_entries(root) if not entry.path.startswith(prefix)
    ]
    entries += (e._replace(path=prefix + e.path) for e in _walk_skill(root / skill_path))

    def read_symlink(path: str) -> bytes:
        return os.fsencode(Path(os.readlink(root / path)).as_posix())

    return SourceTree(
        root.name,
        (
            (e.path, e._replace(read=partial(read_symlink, e.path)) if e.kind == "link" else e)
            for e in entries
        ),
    )


def _walk_skill(directory: Path) -> Iterator[FileEntry]:
    return walk_directory(directory, lambda path: not get_default_exclusion_reason(path.split("/")))


@cache
def _list_unignored_entries(root: Path) -> list[FileEntry]:
    gitignore = root / ".gitignore"
    rules = IgnoreRules(gitignore.name, gitignore.read_bytes() if gitignore.is_file() else b"")
    entries = walk_directory(root, lambda p: not rules.get_exclusion_reason(p, is_directory=True))
    return [e for e in entries if e.kind != "directory" and not rules.get_exclusion_reason(e.path)]
