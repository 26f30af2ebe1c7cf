"""Loads a skill from a directory or a user-created zip."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.formatting import escape_invalid_bytes, is_utf8
from hub_core.skill.entries import FileEntry, load_files, walk_directory
from hub_core.skill.ignore import (
    IGNORE_FILES,
    VERSION_CONTROL,
    IgnoreRules,
    get_default_exclusion_reason,
)
from hub_core.skill.limits import MAX_ARCHIVE_BYTES, SizeBudget
from hub_core.skill.models import Skill, SkillFile, build_manifest
from hub_core.skill.paths import SKILL_FILE, check_path
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST, PORTABLE_MANIFEST

_MANIFEST_ROOTS = (CLAUDE_MANIFEST.partition("/")[0], PORTABLE_MANIFEST)


class ExcludedFile(NamedTuple):
    path: str
    reason: str


class PackedSkill(NamedTuple):
    """A skill as it would be published or installed."""

    skill: Skill
    directory_name: str
    excluded: list[ExcludedFile]
    renamed_from: str | None  # another letter case of SKILL.md, which no agent loads

    @property
    def name(self) -> str:
        return self.skill.document.name or self.directory_name


class FileInventory(NamedTuple):
    """All files of a directory or zip, including excluded ones, which an agent can also read."""

    files: list[SkillFile]
    unscanned: list[ExcludedFile]
    digest: str  # of the included files, so it equals the digest of the archive
    directory_name: str


class SkillLoader:
    """A directory or zip that contains one skill."""

    def __init__(
        self, name: str, walk: Callable[[Callable[[str], bool]], Iterable[FileEntry]]
    ) -> None:
        self.name = escape_invalid_bytes(name)
        self._walk = walk
        self._root_entries = {entry.path: entry for entry in walk(lambda _: False)}
        variants = list(filter(is_skill_file, self._root_entries))
        self._case_variant = variants[0] if variants and SKILL_FILE not in variants else None

    @classmethod
    def from_path(cls, path: Path) -> "SkillLoader":
        if path.is_dir():
            has_own_name = path.name not in ("", "..") and not path.is_symlink()
            name = path.name if has_own_name else path.resolve().name
            return cls(name, lambda should_descend: walk_directory(path, should_descend))
        if not path.is_file():
            raise create_not_found_error(path)
        with path.open("rb") as file:
            return cls.from_zip(path.stem, file.read(MAX_ARCHIVE_BYTES + 1))

    @classmethod
    def from_zip(cls, name: str, data: bytes) -> "SkillLoader":
        from hub_core.skill.archive import list_archive  # `zipfile` is slow to import

        return cls.from_entries(name, list_archive(data))

    @classmethod
    def from_entries(cls, name: str, entries: list[FileEntry]) -> "SkillLoader":
        """Use a flat listing. A single top-level directory around the skill is stripped."""
        root_names = {
            entry.path.partition("/")[0]
            for entry in entries
            if not get_default_exclusion_reason(entry.path.split("/"))
        }
        wrapper = root_names.pop() if len(root_names) == 1 else None
        if wrapper and not is_skill_file(wrapper) and wrapper not in _MANIFEST_ROOTS:
            check_path(wrapper)
            name = wrapper
            entries = [
                entry._replace(path=entry.path.removeprefix(f"{wrapper}/")) for entry in entries
            ]
        return cls(name, lambda _: entries)

    def read_listed_file(self, path: str) -> bytes:
        """Read a directory's top-level file, or any file of a zip. A missing one is empty."""
        if (entry := self._root_entries.get(path)) and entry.kind == "file":
            SizeBudget().add_file(path, entry.size)
            return entry.read()
        return b""

    def pack(self, exclude: Callable[[FileEntry], str | None] | None = None) -> PackedSkill:
        """`exclude` returns the reason to omit an entry that the skill's own rules include."""
        rules, excluded = self._load_ignore_rules(), []

        def find_reason(entry: FileEntry) -> str | None:
            reason = rules.get_exclusion_reason(entry.path, is_directory=entry.kind == "directory")
            return reason or (exclude(entry) if exclude and entry.path != SKILL_FILE else None)

        def should_descend(path: str) -> bool:
            return not find_reason(FileEntry(path, "directory", 0, False, bytes))

        def iter_included_entries() -> Iterator[FileEntry]:
            for entry in self._iter_entries(should_descend):
                if reason := find_reason(entry):
                    path = escape_invalid_bytes(entry.path) + "/" * (entry.kind == "directory")
                    excluded.append(ExcludedFile(path, reason))
                else:
                    yield entry

        skill = Skill(load_files(iter_included_entries()))
        if skill.main_file == PORTABLE_MANIFEST:
            skill = _add_claude_manifest(skill)
        return PackedSkill(skill, self.name, excluded, self._case_variant)

    def load_inventory(self) -> FileInventory:
        """Load what the limits allow and list the rest, so that one file cannot hide another.

        The reason listed for each remaining file is hashed into a finding id.
        """
        try:
            rules = self._load_ignore_rules()
        except InvalidSkillError:
            rules = IgnoreRules()  # a broken ignore file must not prevent the scan
        entries = self._iter_entries(lambda path: path.rpartition("/")[2] not in VERSION_CONTROL)
        reasons = {entry: rules.get_exclusion_reason(entry.path) for entry in entries}
        files, included, unscanned, budget = [], [], [], SizeBudget()
        main_files = (SKILL_FILE, CLAUDE_MANIFEST, PORTABLE_MANIFEST)
        for entry in sorted(
            reasons,
            key=lambda entry: (entry.path not in main_files, bool(reasons[entry]), entry.size),
        ):
            if entry.kind == "directory":
                continue
            path = escape_invalid_bytes(entry.path)
            if not is_utf8(entry.path):  # reported, and its content is still scanned
                unscanned.append(ExcludedFile(path, "its name is not valid UTF-8"))
            try:
                if entry.kind != "file":
                    raise InvalidSkillError(f"a {entry.kind} is not followed")
                budget.add_file(path, entry.size)
                files.append(entry.load()._replace(path=path))
            except (SkillwardError, OSError) as error:
                unscanned.append(ExcludedFile(path, str(error)))
                continue
            if not reasons[entry]:
                included.append(files[-1])
        digest = build_manifest(included).digest
        return FileInventory(sorted(files), sorted(unscanned), digest, self.name)

    def _load_ignore_rules(self) -> IgnoreRules:
        for name in IGNORE_FILES:
            if (entry := self._root_entries.get(name)) and entry.kind == "file":
                return IgnoreRules(name, self.read_listed_file(name))
        return IgnoreRules()

    def _iter_entries(self, should_descend: Callable[[str], bool]) -> Iterator[FileEntry]:
        for entry in self._walk(should_descend):
            yield entry._replace(path=SKILL_FILE) if entry.path == self._case_variant else entry


def _add_claude_manifest(plugin: Skill) -> Skill:
    """The generated file is part of the digest, so the scan sees what Claude Code loads."""
    from hub_core.skill.claude_manifest import convert_portable_manifest, encode_manifest

    manifest = convert_portable_manifest({path: file.data for path, file in plugin.files.items()})
    return Skill([*plugin.files.values(), SkillFile(CLAUDE_MANIFEST, encode_manifest(manifest))])


def create_not_found_error(path: Path) -> InvalidSkillError:
    return InvalidSkillError(f"there is no directory or zip at `{path}`", hint="check the path")


def is_skill_file(name: str) -> bool:
    return name.lower() == SKILL_FILE.lower()
