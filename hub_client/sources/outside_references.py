"""A skill's references to sibling skills and shared files, which are not part of its directory."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hub_core.skill.models import Skill
from hub_core.skill.paths import SKILL_FILE

_TEXT_SUFFIXES = (".md", ".py", ".sh", ".js", ".mjs", ".cjs", ".ts")
_PARENT_PATH = re.compile(rb"(?<![\w.])(?<![\w.]/)(?:\./)?((?:\.\./){1,16}+\.?\w[\w./-]{0,255}+)")
_PLUGIN_PATH = re.compile(rb"CLAUDE_PLUGIN_ROOT\}?\"?/(\w[\w./-]{0,255}+)")
_BUNDLED_PATH = re.compile(
    rb"(?:\]\(|[\s`](?=(?:\./)?(?:scripts|references|assets)/))"
    rb"(?:\./)?(\w[\w/-]{0,255}+\.[a-z]{1,4})(?![\w:/-]|\.\w)"
)
# `plugin:name`, or a quoted name beside the word "skill". Each starts with a literal or a character
# set, which `re` finds much faster than it tries an alternation at every position.
_SKILL_NAME_PATTERNS = (
    re.compile(rb":(?<=[a-z]:)([a-z][a-z0-9-]{2,63}+)"),
    re.compile(rb"[`*\"]/?([a-z][a-z0-9-]{2,63}+)[`*\"]{1,2} skill"),
    re.compile(rb"kill(?<=[sS]kill):? [`*\"]{1,2}/?([a-z][a-z0-9-]{2,63}+)"),
)


class OutsideReferences(NamedTuple):
    skills: list[str]  # the directory names of sibling skills
    files: list[str]  # paths within the source


def find_outside_references(
    skill: Skill, skill_path: str, has_path: Callable[[str], bool]
) -> OutsideReferences:
    """Only targets that the source has are reported: other paths refer to the user's project."""
    parent = posixpath.normpath(posixpath.join(skill_path, ".."))
    skills, files = set(), set()
    for path, is_name in set(_iter_targets(skill, skill_path, parent)):
        if f"{path}/".startswith(f"{skill_path}/") or not has_path(path):
            continue
        directory = posixpath.relpath(path, parent).partition("/")[0]
        if directory != ".." and has_path(f"{parent}/{directory}/{SKILL_FILE}"):
            skills.add(directory)
        elif not is_name:
            files.add(path)
    return OutsideReferences(sorted(skills), sorted(files))


def list_bundled_paths(skill_file: bytes) -> list[str]:
    """Return the paths that a SKILL.md links to, or mentions in a conventional subdirectory."""
    return sorted({path.decode() for path in _BUNDLED_PATH.findall(skill_file)} - {SKILL_FILE})


def _iter_targets(skill: Skill, skill_path: str, parent: str) -> Iterator[tuple[str, bool]]:
    """Yield each possible target's path, and whether it was mentioned as a skill's name."""

    def resolve_path(*parts: str) -> str:
        return posixpath.normpath(posixpath.join(skill_path, *parts).rstrip("."))

    for file in skill.files.values():
        if not file.path.endswith(_TEXT_SUFFIXES) or "node_modules/" in file.path:
            continue
        for match in _PARENT_PATH.finditer(file.data) if b"../" in file.data else ():
            path = resolve_path(posixpath.dirname(file.path), match[1].decode())
            if skill_path or path.startswith("../"):
                yield path, False
        for match in _PLUGIN_PATH.finditer(file.data):
            yield resolve_path("../..", match[1].decode()), False
    for pattern in _SKILL_NAME_PATTERNS:
        for name in set(pattern.findall(skill.files[skill.main_file].data)):
            yield posixpath.normpath(f"{parent}/{name.decode()}"), True
