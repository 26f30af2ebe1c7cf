"""Signing and uploading skills in batches. The next batch is read during an upload."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from semver import Version

from hub_client.account.enrollment import get_signing_key
from hub_client.paths import get_scan_cache_directory
from hub_client.publish.prepare import PreparationFailure, PreparedRelease
from hub_client.publish.versioning import VersionSelection, choose_version
from hub_client.registry.api import ApiError
from hub_client.registry.client import Registry
from hub_core.errors import SkillwardError, TrustError
from hub_core.scan.report import Report
from hub_core.schemas.registry import (
    MAX_LOOKUPS,
    PublishResponse,
    ReleaseInfo,
    SkillInfo,
    TopicList,
    Upload,
)
from hub_core.skill.archive import write_archive
from hub_core.skill.limits import MIB
from hub_core.skill.loader import ExcludedFile
from hub_core.skill.names import SkillId
from hub_core.skill.paths import SKILL_FILE
from hub_core.trust.envelope import Envelope
from hub_core.trust.keys import SigningKey
from hub_core.trust.statements import ReleaseStatement

_MAX_PARALLEL_UPLOADS = 16
_BATCH_BYTES = 16 * MIB

Status = Literal["published", "unchanged", "ready", "held", "failed"]  # `ready` is for a dry run
_Preparation = PreparedRelease | PreparationFailure


class PublishOptions(NamedTuple):
    owner: str
    version: Version | None = None
    dry_run: bool = False
    private: bool = False
    changelog: str = ""
    tags: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    lint: bool = False


class PublishResult(Struct, frozen=True, kw_only=True):
    path: Path
    status: Status
    skill: str | None = None
    version: str | None = None
    digest: str | None = None
    signer: str | None = None
    reason: str = ""  # why it is held
    origin: str = ""  # of an import
    license: str = ""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # from `lint`, which never stops a publish
    left_out: tuple[ExcludedFile, ...] = ()
    report: Report | None = None
    error: SkillwardError | None = None


class Publisher:
    def __init__(self, registry: Registry, options: PublishOptions) -> None:
        self._registry = registry
        self._options = options
        self._key = None if options.dry_run else get_signing_key(registry, options.owner)

    def publish(self, releases: Iterable[_Preparation]) -> Iterator[PublishResult]:
        """Yield results in order. At most two batches are in memory."""
        pool = ThreadPoolExecutor(_MAX_PARALLEL_UPLOADS)
        in_progress: Iterator[PublishResult] = iter(())
        try:
            for batch in _split_batches(releases):
                try:
                    submitted = self._submit_batch(batch, pool)
                finally:
                    yield from in_progress
                in_progress = submitted
            yield from in_progress
        finally:
            pool.shutdown(cancel_futures=True)

    def select_version(
        self, prepared: PreparedRelease, releases: list[ReleaseInfo]
    ) -> VersionSelection:
        return choose_version(prepared.packed.skill, self._options.version, releases)

    def _submit_batch(
        self, batch: list[_Preparation], pool: ThreadPoolExecutor
    ) -> Iterator[PublishResult]:
        releases = [item for item in batch if isinstance(item, PreparedRelease)]
        ids = [str(prepared.id) for prepared in releases]
        infos = self._registry.api.get("skills", list[SkillInfo], id=ids) if ids else []
        info_by_id = {SkillId(info.owner, info.name): info for info in infos}
        # The registry scans each upload and returns its report, so only a dry run scans here.
        reports = _scan_releases(releases) if self._options.dry_run else {}

        def publish_item(item: _Preparation) -> PublishResult:
            if isinstance(item, PreparationFailure):
                return PublishResult(path=item.path, status="failed", error=item.error)
            try:
                return self._publish_release(item, info_by_id.get(item.id), reports.get(item.path))
            except SkillwardError as error:
                return PublishResult(
                    path=item.path, status="failed", skill=str(item.id), error=error
                )

        return pool.map(publish_item, batch)

    def _publish_release(
        self, prepared: PreparedRelease, info: SkillInfo | None, report: Report | None
    ) -> PublishResult:
        options, skill = self._options, prepared.packed.skill
        if options.private and info and not info.private:
            raise SkillwardError(
                f"`{prepared.id}` is public, which conflicts with `--private`",
                hint=f"run `skillward skill visibility {prepared.id} private` first",
            )
        if report:
            report.require_finished()
        selection = self.select_version(prepared, info.releases if info else [])
        result = PublishResult(
            path=prepared.path,
            status="held" if report and report.verdict == "block" else "ready",
            skill=str(prepared.id),
            version=selection.version,
            digest=skill.digest,
            origin=prepared.origin,
            license=skill.document.license or prepared.license,
            notes=tuple(filter(None, (*_list_notes(prepared), selection.note))),
            warnings=_collect_lint_warnings(prepared) if options.lint else (),
            left_out=tuple(prepared.packed.excluded),
            report=report,
        )
        if selection.existing and selection.existing.state != "waiting":
            if self._key and self._is_archive_damaged(prepared.id, selection.existing):
                self._upload_release(prepared, selection.version, self._key)
                note = "the registry's archive was missing or damaged, and was replaced"
                result = replace(result, notes=(*result.notes, note))
            return self._finish_unchanged_release(result, prepared.id, selection.existing)
        if self._key is None:
            return result
        response = self._upload_release(prepared, selection.version, self._key)
        # Not `response.created`, which is false when a first attempt's response was lost.
        return _apply_release_state(
            replace(result, report=response.report), response.release, is_new=True
        )

    def _is_archive_damaged(self, skill: SkillId, release: ReleaseInfo) -> bool:
        if release.state not in ("live", "yanked"):
            return False
        try:
            self._registry.api.call("GET", f"skills/{skill}/releases/{release.version}/archive")
        except ApiError as error:
            return error.status == HTTPStatus.SERVICE_UNAVAILABLE
        return False

    def _finish_unchanged_release(
        self, result: PublishResult, skill: SkillId, release: ReleaseInfo
    ) -> PublishResult:
        options, notes = self._options, list(result.notes)
        if options.topics and not options.dry_run:
            self._registry.api.call("PUT", f"skills/{skill}/topics", json=TopicList(options.topics))
        if options.tags:
            notes.append("nothing was uploaded, so set its tags with `skillward skill tag`")
        if release.state == "yanked":
            notes.append("it is yanked; `skillward yank --undo` restores it")
        return _apply_release_state(replace(result, notes=tuple(notes)), release, is_new=False)

    def _upload_release(
        self, prepared: PreparedRelease, version: str, key: SigningKey
    ) -> PublishResponse:
        options, skill = self._options, prepared.packed.skill
        upload = Upload(
            archive=write_archive(skill),
            envelope=sign_release(self._registry, prepared.id, version, skill.digest, key),
            private=options.private or None,
            changelog=options.changelog,
            tags=options.tags,
            topics=options.topics or None,
            origin=prepared.origin,
            license=prepared.license,
        )
        path = f"skills/{prepared.id}/releases/{version}"
        response = self._registry.api.call("PUT", path, PublishResponse, json=upload)
        if response.release.digest != skill.digest:
            raise TrustError(
                f"the stored digest of `{prepared.id}` {version} does not match the upload",
                details={"expected": skill.digest, "actual": response.release.digest},
            )
        return response


def sign_release(
    registry: Registry, skill: SkillId, version: str, digest: str, key: SigningKey
) -> Envelope:
    statement = ReleaseStatement(
        registry=registry.root, owner=skill.owner, name=skill.name, version=version, digest=digest
    )
    return Envelope.sign(statement, key)


def _apply_release_state(
    result: PublishResult, release: ReleaseInfo, is_new: bool
) -> PublishResult:
    if release.state in ("held", "waiting"):
        return replace(result, status="held", signer=release.signer, reason=release.reason)
    if release.state not in ("live", "yanked"):
        raise SkillwardError(
            f"the digest matches `{release.skill}` {release.version}, which was {release.state}: "
            f"{release.reason}",
            hint="fix the reported problem, then publish again",
        )
    return replace(result, status="published" if is_new else "unchanged", signer=release.signer)


def _list_notes(prepared: PreparedRelease) -> Iterator[str]:
    if spelling := prepared.packed.renamed_from:
        yield f"`{spelling}` was renamed to {SKILL_FILE}, the only spelling that agents load"
    if prepared.packed.name != prepared.id.name:
        yield f"`{prepared.packed.name}` is named `{prepared.id.name}` in the registry"


def _collect_lint_warnings(prepared: PreparedRelease) -> tuple[str, ...]:
    from hub_client.authoring.lint import lint_skill

    skill = prepared.packed.skill
    return tuple(
        f"{prefix}{problem.file}:{problem.line}: {problem.message}; {problem.fix}"
        for prefix in skill.skill_prefixes
        for problem in lint_skill(
            skill.extract_skill(prefix), Path(prefix).name or prepared.id.name
        )
        if problem.level != "note"
    )


def _scan_releases(releases: list[PreparedRelease]) -> dict[Path, Report]:
    from hub_core.scan.engine import scan_skills

    skills = [prepared.packed.skill for prepared in releases]
    reports = scan_skills(skills, cache_dir=get_scan_cache_directory())
    return {prepared.path: report for prepared, report in zip(releases, reports, strict=True)}


def _split_batches(
    releases: Iterable[_Preparation],
) -> Iterator[list[_Preparation]]:
    batch: list[_Preparation] = []
    size = 0
    for item in releases:
        batch.append(item)
        if isinstance(item, PreparedRelease):
            size += sum(len(file.data) for file in item.packed.skill.files.values())
        if len(batch) == MAX_LOOKUPS or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
