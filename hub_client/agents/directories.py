"""Finding every directory with a SKILL.md under a search root, whether or not an agent loads it."""

import os
from collections import deque
from pathlib import Path
from typing import NamedTuple

from hub_client.agents.definitions import UNLIMITED
from hub_core.skill.paths import SKILL_FILE

MAX_DIRECTORIES = 50_000  # a symlink can point to the entire file system


class SkillDirectory(NamedTuple):
    path: str
    parts: tuple[str, ...] = ()  # relative to the search root
    file_name: str = SKILL_FILE
    enclosing_depth: int = 0  # length of the prefix of `parts` that is an enclosing skill
    links: tuple[str, ...] = ()  # targets of the symlinks traversed

    @property
    def file(self) -> str:
        return os.path.join(self.path, self.file_name)


def find_skill_directories(root: Path) -> list[SkillDirectory]:
    """Search breadth-first, so that MAX_DIRECTORIES cannot exclude a top-level skill."""
    directories = []
    pending = deque([SkillDirectory(str(root))])
    visit_count = 0
    while pending and (visit_count < MAX_DIRECTORIES or len(pending[0].parts) == 1):
        visit_count += 1
        directory = pending.popleft()
        subdirectories, file_name = _scan_directory(directory.path)
        enclosing_depth = directory.enclosing_depth
        if file_name and directory.parts:
            directories.append(directory._replace(file_name=file_name))
            enclosing_depth = len(directory.parts)
        if len(directory.parts) == UNLIMITED:
            continue
        for entry in subdirectories:
            links = directory.links
            if entry.is_symlink():
                target = os.path.realpath(entry)
                if target in links or Path(directory.path).resolve().is_relative_to(target):
                    continue
                links = (*links, target)
            pending.append(
                SkillDirectory(
                    entry.path, (*directory.parts, entry.name), "", enclosing_depth, links
                )
            )
    return directories


def _scan_directory(path: str) -> tuple[list[os.DirEntry[str]], str | None]:
    subdirectories, names = [], []
    try:
        with os.scandir(path) as listing:
            for entry in listing:
                if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
                    subdirectories.append(entry)
                elif entry.name.lower() == "skill.md" and os.path.isfile(entry):
                    names.append(entry.name)
    except OSError:
        return [], None  # the agent runs as this user, and cannot list it either
    subdirectories.sort(key=lambda entry: entry.name)
    return subdirectories, SKILL_FILE if SKILL_FILE in names else min(names, default=None)
