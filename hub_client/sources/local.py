"""Skills in a local directory or zip."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from hub_client.agents.definitions import AGENTS
from hub_client.agents.paths import is_relevant
from hub_client.project.checkout import convert_to_committed_form
from hub_client.project.scope import InstallScope
from hub_client.sources.layout import NONSTANDARD, UNDECLARED, summarize_skills
from hub_client.sources.local_clone import find_clone_with_symlinks, read_clone_tree
from hub_client.sources.models import (
    DiscoveredSkill,
    LoadedSkill,
    SourceListing,
    build_loaded_skill,
)
from hub_client.sources.packing import pack_directory
from hub_core.errors import InvalidSkillError
from hub_core.skill.discovery import find_skills
from hub_core.skill.entries import FileEntry, walk_directory
from hub_core.skill.ignore import get_default_exclusion_reason
from hub_core.skill.limits import MAX_FILE_BYTES
from hub_core.skill.loader import SkillLoader, is_skill_file
from hub_core.skill.paths import SKILL_FILE


def list_local_skills(
    scope: InstallScope, location: str, *, full_depth: bool = False, uses_layout: bool = False
) -> SourceListing:
    """Without `uses_layout`, every outermost skill that is not internal is a default skill."""
    root = scope.find_source_path(location)
    root = root.parent if is_skill_file(root.name) and root.is_file() else root
    managed_paths = list_managed_paths(scope, root)
    paths = list(find_skills([root]))
    if paths == [root] and root.is_dir():
        with suppress(OSError):
            entries = walk_directory(root, lambda p: not get_default_exclusion_reason(p.split("/")))
            paths += [(root / e.path).parent for e in entries if e.path.endswith(f"/{SKILL_FILE}")]
    by_directory = {
        "/".join(parts): path
        for path in paths
        if path.parent not in managed_paths
        and not get_default_exclusion_reason(parts := path.relative_to(root).parts)
    }
    if not by_directory:
        raise InvalidSkillError(
            f"there is no SKILL.md in or under `{location}`",
            hint="specify a skill's directory, or create one with `skillward new`",
        )
    summaries = summarize_skills(
        list(by_directory),
        lambda directory: _read_file(root, f"{directory or '.'}/{SKILL_FILE}"),
        partial(_read_file, root),
        full_depth,
    )
    skills = []
    for directory, name, description, reason in summaries:
        path = by_directory[directory]
        if not uses_layout and reason in (NONSTANDARD, UNDECLARED):
            reason = ""
        load_skill = partial(load_from_path, scope, path)
        skills.append(
            DiscoveredSkill(name or path.name, load_skill, directory, description, reason)
        )
    return SourceListing("path", location, skills, has_path=lambda p: os.path.exists(root / p))


def _read_file(root: Path, path: str) -> bytes:
    """An unreadable file is empty here. Loading its skill reports the error."""
    with suppress(OSError):
        if os.path.isfile(root / path):
            with open(root / path, "rb") as file:
                return file.read(MAX_FILE_BYTES)
    return b""


def load_from_path(scope: InstallScope, path: Path) -> LoadedSkill:
    loader, root = SkillLoader.from_path(path), path.resolve()
    # If the project itself is the skill, exclude its installed copies and its lockfile.
    if excluded := {p.relative_to(root).as_posix() for p in list_managed_paths(scope, root)}:

        def walk_entries(should_enter: Callable[[str], bool]) -> Iterator[FileEntry]:
            entries = walk_directory(root, lambda p: p not in excluded and should_enter(p))
            return (entry for entry in entries if entry.path not in excluded)

        loader = SkillLoader(loader.name, walk_entries)
    location = scope.to_config_path(path)
    if clone_root := find_clone_with_symlinks(root, scope.project):
        directory = "/".join(root.relative_to(clone_root).parts)
        packed, unavailable = pack_directory(read_clone_tree(clone_root, directory), directory)
    else:
        packed, unavailable = loader.pack(), []
    committed = packed._replace(skill=convert_to_committed_form(packed.skill, root))
    loaded = build_loaded_skill(committed, "path", location, unavailable=unavailable)
    return loaded._replace(on_disk=packed.skill)


def list_managed_paths(scope: InstallScope, root: Path) -> list[Path]:
    """List the files and skills directories under `root` that an install writes to."""
    if scope.project is None:
        return []
    paths = [scope.config_path, scope.lock_path]
    prefix = os.path.join(root, "")
    for agent in AGENTS.values():
        if (template := agent.project_directory or "").startswith("{project}/"):
            path = os.path.join(scope.project, *template.split("/")[1:])
            # Detecting an agent is slow, and this runs for each skill.
            if path.startswith(prefix) and is_relevant(agent, scope.project):
                paths.append(Path(path))
    return [path for path in paths if root in path.parents]
