"""`diff`: selecting and comparing two versions of a skill."""

from typing import NamedTuple

from hub_client.install.context import InstallContext
from hub_client.install.models import FetchedSkill
from hub_client.install.version_fetcher import VersionFetcher
from hub_client.paths import get_scan_cache_directory
from hub_client.project.config import Requirement
from hub_client.project.lockfile import LockEntry
from hub_client.resolution.finder import get_entry_key
from hub_client.resolution.provider import find_newest_version
from hub_client.sources.loader import is_same_skill
from hub_core.diff import ComparedVersion, SkillDiff, compare_versions
from hub_core.errors import SkillwardError
from hub_core.scan.engine import scan_skills
from hub_core.skill.entries import load_files, walk_directory
from hub_core.skill.models import Skill
from hub_core.skill.ranges import parse_range


class VersionComparison(NamedTuple):
    old: LockEntry
    new: LockEntry
    changes: SkillDiff


class VersionComparator:
    def __init__(self, context: InstallContext, registry_name: str, skill_name: str = "") -> None:
        self._context = context
        self._lock = context.lock
        self._fetcher = VersionFetcher(context, registry_name, skill_name)

    def compare_versions(self, first: str, second: str) -> VersionComparison:
        name = self._find_installed_name(first) if "@" not in first[1:] else None
        old = (
            self._fetcher.fetch_installed_version(name)
            if name
            else self._fetcher.fetch_reference(first)
        )
        if second[:1].isdigit() and old.entry.skill and "/" not in second:
            second = f"{old.entry.skill}@{second}"
        if second in self._lock:
            return _compare_skills(old, self._fetcher.fetch_installed_version(second))
        return _compare_skills(old, self._fetcher.fetch_reference(second, old.skill.document.name))

    def compare_with_update(self, text: str) -> VersionComparison:
        """Compare an installed skill with its update, or any other with its previous version."""
        requirement = Requirement(text)
        is_registry = requirement.kind == "registry"
        if name := self._find_installed_name(requirement.skill if is_registry else text):
            new = (
                self._fetcher.fetch_reference(text)
                if requirement.range
                else self._fetcher.fetch_update(name)
            )
            return _compare_skills(self._fetcher.fetch_installed_version(name), new)
        if is_registry and "/" not in text:
            name = self._context.resolve_name(text)  # raises if it is not installed
            raise SkillwardError(
                f"`{name}` is held, and has no earlier version installed to compare with",
                hint=f"`skillward enable{self._context.scope.global_flag} {name}` shows its scan",
            )
        new = self._fetcher.fetch_reference(text)
        for name, entry in self._lock.items():
            if not new.entry.is_published and is_same_skill(entry, new.entry):
                return _compare_skills(self._fetcher.fetch_installed_version(name), new)
        key = get_entry_key("", new.entry)
        earlier = new.entry.is_published and find_newest_version(
            self._fetcher.finder.find_candidates(key), parse_range(f"<{new.entry.version}")
        )
        if not earlier:
            raise SkillwardError(
                f"there is no earlier version to compare `{text}` with",
                hint="specify two versions, "
                "as in `skillward diff acme/pdf-tools@1.0.0 ./pdf-tools`",
            )
        return _compare_skills(
            self._fetcher.fetch_entry("", self._fetcher.finder.get_entry(key, earlier)), new
        )

    def compare_with_edits(self, text: str) -> VersionComparison:
        name, scope = self._context.resolve_name(text), self._context.scope
        old = self._fetcher.fetch_installed_version(name)
        paths = [path for path in scope.list_skill_directories(name, old.entry) if path.is_dir()]
        if not paths:
            raise SkillwardError(f"`{name}` is not in any agent directory, so it has no edits")
        for path in paths:
            prefix = scope.get_copy_prefix(name, old.entry, path)
            files = [file for file in old.skill.files.values() if not file.path.startswith(prefix)]
            files += (f._replace(path=prefix + f.path) for f in load_files(walk_directory(path)))
            skill = Skill(files)
            if skill.digest != old.skill.digest:
                break
        entry = LockEntry(source="path", location=scope.to_display_path(path), digest=skill.digest)
        return _compare_skills(old, FetchedSkill(entry, skill, old.entry.signer))

    def _find_installed_name(self, text: str) -> str | None:
        names = (name for name, entry in self._lock.items() if entry.skill == text)
        return text if text in self._lock else next(names, None)


def _compare_skills(old: FetchedSkill, new: FetchedSkill) -> VersionComparison:
    reports = scan_skills([old.skill, new.skill], cache_dir=get_scan_cache_directory())
    # A directory has no signer to compare. The output labels it as unsigned instead.
    has_signers = old.entry.is_published and new.entry.is_published
    old_version, new_version = (
        ComparedVersion(side.skill, report, side.entry.signer if has_signers else None)
        for side, report in zip((old, new), reports, strict=True)
    )
    return VersionComparison(old.entry, new.entry, compare_versions(old_version, new_version))
