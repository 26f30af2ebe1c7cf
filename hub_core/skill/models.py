"""A skill or a plugin in memory. These bytes are the ones hashed, scanned and installed."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from hub_core.errors import InvalidSkillError
from hub_core.skill.limits import SizeBudget
from hub_core.skill.manifest import Manifest, ManifestEntry
from hub_core.skill.paths import README_FILE, SKILL_FILE, check_paths
from hub_core.skill.plugin_layout import find_manifest

if TYPE_CHECKING:
    from hub_core.skill.document import SkillDocument
    from hub_core.skill.plugin import Plugin


class SkillFile(NamedTuple):
    path: str
    data: bytes
    executable: bool = False


def build_manifest(files: Iterable[SkillFile]) -> Manifest:
    return Manifest(
        ManifestEntry(path, hashlib.sha256(data).hexdigest(), len(data), executable)
        for path, data, executable in files
    )


def find_main_file(files: Mapping[str, SkillFile]) -> str | None:
    """Return SKILL.md, or else the manifest of a plugin."""
    if SKILL_FILE in files:
        return SKILL_FILE
    return find_manifest(lambda path: files[path].data if path in files else None)


class Skill:
    """Files that are within the limits, safe to write anywhere, and form a skill or a plugin."""

    def __init__(self, files: Iterable[SkillFile]) -> None:
        sorted_files = sorted(files)
        budget = SizeBudget()
        for file in sorted_files:
            budget.add_file(file.path, len(file.data))
        check_paths(file.path for file in sorted_files)
        self.files = {file.path: file for file in sorted_files}
        if not (main_file := find_main_file(self.files)):
            raise InvalidSkillError(
                f"there is no {SKILL_FILE} at the root of the skill",
                hint=f"pass a directory with a {SKILL_FILE}, or create one with `skillward new`",
            )
        self.main_file = main_file

    @cached_property
    def plugin(self) -> "Plugin | None":
        """None if there is a top-level SKILL.md, even beside a plugin's manifest."""
        return None if self.main_file == SKILL_FILE else self.read_plugin()

    def read_plugin(self) -> "Plugin | None":
        from hub_core.skill.plugin import read_plugin

        contents = {path: file.data for path, file in self.files.items()}
        manifest_path = find_manifest(contents.get)
        return read_plugin(contents, manifest_path) if manifest_path else None

    @property
    def skill_prefixes(self) -> list[str]:
        """The argument of `extract_skill` for each skill."""
        return [f"{skill.path}/" for skill in self.plugin.skills] if self.plugin else [""]

    def extract_skill(self, prefix: str) -> "Skill":
        """Return the plugin's skill whose paths start with `prefix`, or `self` if that is empty."""
        if not prefix:
            return self
        files = (self.files[path] for path in self.manifest.list_paths(prefix))
        return Skill(file._replace(path=file.path.removeprefix(prefix)) for file in files)

    @cached_property
    def manifest(self) -> Manifest:
        return build_manifest(self.files.values())

    @cached_property
    def digest(self) -> str:
        return self.manifest.digest

    @cached_property
    def document(self) -> "SkillDocument":
        # PyYAML is slow to import, and restoring a locked skill does not need it.
        from hub_core.skill.document import build_plugin_document, parse_document

        if self.plugin:
            readme = self.files.get(README_FILE)
            return build_plugin_document(self.plugin.metadata, readme.data if readme else b"")
        return parse_document(self.files[SKILL_FILE].data)


class LazySkill(Skill):
    """A skill with a top-level SKILL.md, whose files are loaded on first use.

    `load_skill` must return a skill with the digest of `manifest`.
    """

    def __init__(self, manifest: Manifest, load_skill: Callable[[], Skill]) -> None:
        self.manifest = manifest
        self.main_file = SKILL_FILE
        self._load_skill = load_skill

    @cached_property
    def files(self) -> dict[str, SkillFile]:  # type: ignore[override]
        return self._load_skill().files
