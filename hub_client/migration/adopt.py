"""`adopt`: unmanaged skills go through the gate, and are replaced only if they pass."""

import shutil
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from hub_client.install.context import InstallContext
from hub_client.install.models import (
    ErrorsByName,
    InstallRequest,
    InstallResult,
    RequestBatch,
    capture_error,
)
from hub_client.install.pipeline import run_pipeline
from hub_client.install.requests import create_latest_request
from hub_client.install.transaction import write_files
from hub_client.migration.foreign_locks import remove_from_foreign_locks
from hub_client.migration.unmanaged import UnmanagedSkill, find_unmanaged_skills
from hub_client.project.config import Requirement
from hub_client.project.installer_records import InstallerRecord, read_installer_record
from hub_client.project.lockfile import LockEntry, check_directory_name
from hub_client.registry.client import Registry
from hub_client.resolution.clawhub_recalls import ClawHubCopy
from hub_client.resolution.recall_refresh import find_clawhub_recall
from hub_client.sources.clawhub import (
    SKILL_CARD_FILE,
    ClawHubRecallError,
    ClawHubRef,
    ModerationStatus,
    get_clawhub_url,
)
from hub_core.errors import SkillwardError
from hub_core.skill.loader import SkillLoader
from hub_core.skill.manifest import is_installer_metadata
from hub_core.skill.models import Skill
from hub_core.skill.names import SkillId

SOURCES_DIRECTORY = "adopted-skills"

_DISPOSABLE_REASONS = ("cache", "OS metadata")
_MAX_RELEASES_COMPARED = 10


def adopt_skills(context: InstallContext, names: Sequence[str]) -> Iterator[InstallResult]:
    adoption, adopted = _Adoption(context), {}
    try:
        for result in run_pipeline(context, lambda current: adoption.build_batch(current, names)):
            directories = adoption.directories.get(result.name)
            if directories and result.action not in ("held", "skipped", "failed", "recalled"):
                adopted[result.name] = directories
            yield result._replace(is_unmanaged=bool(directories) and result.name not in adopted)
    finally:
        adoption.clean_up(adopted)
    remove_from_foreign_locks(context, adopted)


class _Adoption:
    def __init__(self, context: InstallContext) -> None:
        self._context = context
        self._scope = context.scope
        self._copies: dict[str, Path] = {}
        self.directories: dict[str, tuple[Path, ...]] = {}  # of each requested skill

    def build_batch(self, context: InstallContext, names: Sequence[str]) -> RequestBatch:
        skills = find_unmanaged_skills(context)
        if unknown := [name for name in names if name not in skills]:
            raise SkillwardError(
                f"there is no unmanaged skill `{unknown[0]}` to adopt",
                details={"found": ", ".join(skills) or "none"},
                hint="specify a skill's directory name; add `-g` for the user's directories",
            )
        if not skills:
            context.reporter.note("There is nothing to adopt; add `-g` for the user's directories")
        requests, errors, dirs = [], ErrorsByName(), list[str]()
        for name in dict.fromkeys(names or skills):
            with capture_error(errors, name):
                requests.append(self._create_request(skills[name]))
                dirs += skills[name].dirs
        return RequestBatch(requests, errors, confirmed_dirs=dirs)

    def _create_request(self, unmanaged: UnmanagedSkill) -> InstallRequest:
        context, name = self._context, check_directory_name(unmanaged.name)
        if name in context.lock:
            raise SkillwardError(
                f"the lockfile already has an entry `{name}`",
                hint=f"rename or remove `{self._scope.to_display_path(unmanaged.directories[0])}`",
            )
        skill = self._load_skill(unmanaged)
        record = read_installer_record(self._scope, unmanaged.name, unmanaged.directories)
        request = record and self._match_origin(name, record, skill)
        request = request or self._create_local_request(unmanaged, skill)
        assert request.requirement is not None
        self.directories[name] = unmanaged.directories
        requirement = replace(
            request.requirement, agents=tuple(sorted({*unmanaged.agents})), dirs=unmanaged.dirs
        )
        return request._replace(
            requirement=requirement,
            enable=True,
            adopted_directories=unmanaged.directories,
            check_unchanged=partial(self._check_files_unchanged, unmanaged, skill.digest),
        )

    def clean_up(self, adopted: Container[str]) -> None:
        """Delete the source copies of rejected skills, and warn that agents still load them."""
        for name, copy in self._copies.items():
            if name not in adopted:
                shutil.rmtree(copy)
                with suppress(OSError):  # not empty
                    copy.parent.rmdir()
        for name, paths in self.directories.items():
            if name not in adopted:
                labels = ", ".join(f"`{self._scope.to_display_path(path)}`" for path in paths)
                self._context.reporter.warn(f"{labels} is unchanged, so agents still load it")

    def _check_files_unchanged(self, unmanaged: UnmanagedSkill, digest: str) -> None:
        if self._load_skill(unmanaged).digest != digest:
            raise SkillwardError(
                f"`{unmanaged.name}` was edited while this command ran, so nothing was adopted",
                hint="run the command again",
            )

    def _load_skill(self, unmanaged: UnmanagedSkill) -> Skill:
        copies = {
            directory.resolve(): self._load_directory(directory)
            for directory in unmanaged.directories
        }
        if len({skill.manifest.content_digest for skill in copies.values()}) > 1:
            raise SkillwardError(
                f"the copies of `{unmanaged.name}` differ",
                details={
                    "copies": ", ".join(map(self._scope.to_display_path, unmanaged.directories))
                },
                hint="make them identical, or move all but one away",
            )
        return next(iter(copies.values()))

    def _load_directory(self, directory: Path) -> Skill:
        packed = SkillLoader.from_path(directory).pack()
        lost_paths = [
            file.path for file in packed.excluded if file.reason not in _DISPOSABLE_REASONS
        ]
        if lost_paths and not (directory.is_symlink() or self._context.options.discard_edits):
            raise SkillwardError(
                f"`{self._scope.to_display_path(directory)}` has files that cannot be installed",
                details={"files": ", ".join(lost_paths[:20])},
                hint="move them out, or add `--discard-edits` to keep them only in a backup",
            )
        files = packed.skill.files.values()
        return Skill(file for file in files if not is_installer_metadata(file.path))

    def _match_origin(
        self, name: str, record: InstallerRecord, skill: Skill
    ) -> InstallRequest | None:
        """Contact only servers that the user configured, whatever URL the skill's files name."""
        url, is_offline = record.url.rstrip("/"), self._context.options.offline
        try:
            registries = self._context.registries.list_registries()
            if registry := next((r for r in registries if url and r.url == url), None):
                return None if is_offline else _match_registry(registry, name, record, skill)
            if url == get_clawhub_url():
                return _match_clawhub(self._context, name, record, skill)
        except ClawHubRecallError:
            raise
        except SkillwardError as error:
            self._context.reporter.warn(f"`{name}` could not be matched at {url}: {error.message}")
        return None

    def _create_local_request(self, unmanaged: UnmanagedSkill, skill: Skill) -> InstallRequest:
        """Use the symlinks' target as the source, or else a copy in `SOURCES_DIRECTORY`."""
        source = unmanaged.directories[0].resolve()
        if not all(directory.is_symlink() for directory in unmanaged.directories):
            source = self._scope.get_custom_root(f"./{SOURCES_DIRECTORY}") / unmanaged.name
            if not source.exists():
                self._copies[unmanaged.name] = source
                write_files(source, skill)
            elif SkillLoader.from_path(source).pack().skill.digest != skill.digest:
                display_path = self._scope.to_display_path(source)
                raise SkillwardError(
                    f"`{display_path}` exists, but its digest differs from `{unmanaged.name}`",
                    hint="move or delete it",
                )
        return create_latest_request(
            self._context, unmanaged.name, Requirement(self._scope.to_config_path(source))
        )


def _match_clawhub(
    context: InstallContext, name: str, record: InstallerRecord, skill: Skill
) -> InstallRequest | None:
    ref = ClawHubRef.parse(f"{ClawHubRef(record.owner, record.slug)}@{record.version}")
    context.refresher.refresh_clawhub([ClawHubCopy(ref, skill.digest)])
    if recall := find_clawhub_recall(str(ref), ref.version):
        raise ClawHubRecallError(ref, ModerationStatus("blocked", recall.reason))
    if context.options.offline:
        return None
    request = create_latest_request(context, name, Requirement(f"{ref}@{ref.version}"))
    files = (file for file in skill.files.values() if file.path != SKILL_CARD_FILE)
    expected = {Skill(files).manifest.content_digest, skill.manifest.content_digest}
    if not (request.entry and request.skill and request.skill.manifest.content_digest in expected):
        return None
    # The version is locked but not required, so that `update` can select a newer one.
    entry = replace(request.entry, location=str(ref))
    return request._replace(requirement=Requirement(str(ref)), entry=entry)


def _match_registry(
    registry: Registry, name: str, record: InstallerRecord, local_skill: Skill
) -> InstallRequest | None:
    skill = SkillId.from_parts(record.owner, record.slug)
    expected = local_skill.manifest.content_digest
    releases = [
        r for r in registry.index.fetch_skill(skill).releases if record.version in ("", r.version)
    ]
    for release in releases[::-1][:_MAX_RELEASES_COMPARED]:
        [download] = registry.index.try_download([(skill, release)])
        if (
            not isinstance(download, SkillwardError)
            and download.skill.manifest.content_digest == expected
        ):
            entry = LockEntry(
                source="registry",
                skill=str(skill),
                version=release.version,
                location=registry.url,
                root=registry.root,
                digest=release.digest,
                dependencies=release.dependencies,
            )
            return InstallRequest(name, Requirement(str(skill), registry.url), entry, is_exact=True)
    return None
