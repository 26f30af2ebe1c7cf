"""Which skills of a source are selected by default, following the conventions of `npx skills`."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from hub_client.sources.tree import join_path, list_parents
from hub_core.errors import SkillwardError
from hub_core.skill.document import parse_document
from hub_core.skill.names import slugify

INTERNAL = "marked as internal"
NESTED = "inside another skill"
NONSTANDARD = "outside the standard directories"
VENDORED = "installed there from another source"
UNDECLARED = "no name or description in the frontmatter"

# In order of precedence. An agent's directory is, for example, `.claude/skills`.
_STANDARD_DIRECTORIES = (
    re.compile(r"[^/]*"),
    re.compile(r"skills(?:/\.(?:curated|experimental|system))?(?:/[^/]+){1,3}"),
    AGENT_DIRECTORY := re.compile(r"(\.[\w-]+(?:/[\w-]+)?/skills)(?:/[^/]+){1,3}"),
)
_MANIFEST_ERRORS = (ValueError, TypeError, AttributeError, KeyError, RecursionError)

FileReader = Callable[[str], bytes]


class SkillSummary(NamedTuple):
    path: str  # relative to the searched directory
    name: str  # empty if the frontmatter has none
    description: str
    exclusion_reason: str  # why it is selected only by name; empty for a default skill


def summarize_skills(
    directories: Sequence[str], read_skill_file: FileReader, read_file: FileReader, full_depth: bool
) -> list[SkillSummary]:
    """Return the skills in order of precedence. Paths are relative to the searched directory."""
    plugin_directories = {*_iter_plugin_directories(read_file)} if len(directories) > 1 else set()
    installed_names = _read_installed_names(read_file)

    def get_precedence(path: str) -> int:
        matches = [bool(pattern.fullmatch(path)) for pattern in _STANDARD_DIRECTORIES]
        return [*matches, posixpath.dirname(path) in plugin_directories, True].index(True)

    skills = [_read_summary(path, read_skill_file(path), installed_names) for path in directories]
    skills.sort(key=lambda skill: (get_precedence(skill.path), skill.path.split("/")))
    if all(skill.exclusion_reason for skill in skills):
        skills = [
            skill._replace(exclusion_reason="") if skill.exclusion_reason == UNDECLARED else skill
            for skill in skills
        ]
    if full_depth:
        return skills
    eligible = {skill.path for skill in skills if not skill.exclusion_reason}
    last_precedence = len(_STANDARD_DIRECTORIES) + 1
    has_standard = any(get_precedence(path) < last_precedence for path in eligible)

    def get_exclusion_reason(skill: SkillSummary) -> str:
        if not eligible.isdisjoint(list_parents(skill.path)):
            return NESTED
        is_nonstandard = has_standard and get_precedence(skill.path) == last_precedence
        return skill.exclusion_reason or (NONSTANDARD if is_nonstandard else "")

    return [skill._replace(exclusion_reason=get_exclusion_reason(skill)) for skill in skills]


def _read_summary(path: str, data: bytes, installed_names: set[str]) -> SkillSummary:
    try:
        document = parse_document(data)
    except SkillwardError:
        return SkillSummary(path, "", "", "")  # loading it reports the error
    names = {slugify(document.name), slugify(posixpath.basename(path))}
    reason = ""
    if document.frontmatter.get_text("metadata", "internal").lower() == "true":
        reason = INTERNAL
    elif AGENT_DIRECTORY.fullmatch(path) and names & installed_names:
        reason = VENDORED
    elif not all(document.frontmatter.get(key) for key in ("name", "description")):
        reason = UNDECLARED
    return SkillSummary(path, document.name, document.description, reason)


def _read_installed_names(read_file: FileReader) -> set[str]:
    """Return the skills that the source's own lockfiles list."""
    names: set[str] = set()
    for file_name, parse in (("skills-lock.json", json.loads), ("skillward.lock", tomllib.loads)):
        with suppress(*_MANIFEST_ERRORS):
            names.update(map(slugify, parse(read_file(file_name).decode())["skills"]))
    return names


def _iter_plugin_directories(read_file: FileReader) -> Iterator[str]:
    """Yield the directories whose children Claude Code's manifests declare as skills."""
    plugins: list[tuple[str, object]] = []
    with suppress(*_MANIFEST_ERRORS):
        marketplace = json.loads(read_file(".claude-plugin/marketplace.json"))
        root = marketplace.get("metadata", {}).get("pluginRoot", "")
        for plugin in marketplace["plugins"]:
            if isinstance(source := plugin.get("source", ""), str):
                plugins.append((join_path(root, source), plugin.get("skills")))
    with suppress(*_MANIFEST_ERRORS):
        plugins.append(("", json.loads(read_file(".claude-plugin/plugin.json")).get("skills")))
    for base, paths in plugins:
        yield posixpath.normpath(join_path(base, "skills"))
        for path in paths if isinstance(paths, list) else ():
            yield posixpath.dirname(posixpath.normpath(join_path(base, str(path))))
