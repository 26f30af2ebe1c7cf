"""Uploads from clients that cannot sign, which wait for their owner's signature."""

from typing import NamedTuple

from hub_client.account.enrollment import get_signing_key
from hub_client.paths import get_scan_cache_directory
from hub_client.publish.actions import fetch_skill_info
from hub_client.publish.publisher import sign_release
from hub_client.registry.client import Registry
from hub_client.registry.references import SkillReference
from hub_core.diff import ComparedVersion, FileChange, compare_files, compare_versions
from hub_core.errors import SkillwardError, TrustError
from hub_core.scan.engine import scan_skill
from hub_core.scan.report import Report
from hub_core.schemas.registry import ReleaseInfo, SignatureRequest, SkillInfo
from hub_core.skill.archive import read_archive
from hub_core.skill.models import Skill
from hub_core.skill.names import SkillId


class PendingUpload(NamedTuple):
    """An upload for review. Every field but `release` is computed locally from its files."""

    id: SkillId
    release: ReleaseInfo
    skill: Skill
    report: Report
    previous: str | None  # the verified version that it is compared with
    summary: tuple[str, ...]
    files: tuple[FileChange, ...]


def list_pending_uploads(registry: Registry, owner: str) -> list[ReleaseInfo]:
    return registry.api.get(f"owners/{owner}/waiting", list[ReleaseInfo])


def inspect_upload(registry: Registry, reference: SkillReference) -> PendingUpload:
    info = fetch_skill_info(registry, reference.id)
    release = _select_waiting_release(info, reference)
    path = f"skills/{reference.id}/releases/{release.version}/archive"
    skill = read_archive(registry.api.get(path, bytes))
    if skill.digest != release.digest:
        raise TrustError(
            f"the archive of `{reference.id}` {release.version} does not match its digest",
            details={"expected": release.digest, "actual": skill.digest},
        )
    report = scan_skill(skill, cache_dir=get_scan_cache_directory())
    if info.latest is None:
        return PendingUpload(
            reference.id, release, skill, report, None, (), compare_files(None, skill)
        )
    record = SkillReference(reference.id, "").select_release(
        registry.index.fetch_skill(reference.id)
    )
    [previous] = registry.index.download([(reference.id, record)])
    previous_report = scan_skill(previous.skill, cache_dir=get_scan_cache_directory())
    changes = compare_versions(
        ComparedVersion(previous.skill, previous_report), ComparedVersion(skill, report)
    )
    summary = tuple(changes.summary)
    return PendingUpload(
        reference.id, release, skill, report, previous.version, summary, changes.files
    )


def sign_upload(registry: Registry, upload: PendingUpload) -> ReleaseInfo:
    upload.report.require_finished()
    key, version = get_signing_key(registry, upload.id.owner), upload.release.version
    envelope = sign_release(registry, upload.id, version, upload.skill.digest, key)
    path = f"skills/{upload.id}/releases/{version}/signature"
    return registry.api.call("POST", path, ReleaseInfo, json=SignatureRequest(envelope))


def _select_waiting_release(info: SkillInfo, reference: SkillReference) -> ReleaseInfo:
    version = reference.version_range and reference.require_exact_version()
    waiting = [r for r in info.releases if r.state == "waiting" and version in ("", r.version)]
    if len(waiting) > 1:
        raise SkillwardError(
            f"several uploads of `{reference.id}` are pending a signature",
            details={"versions": ", ".join(release.version for release in waiting)},
            hint=f"specify one, as in `{reference.id}@{waiting[0].version}`",
        )
    if not waiting:
        raise SkillwardError(
            f"no upload of `{reference.id}`{version and f' {version}'} is pending a signature",
            hint=f"`skillward sign --owner {reference.id.owner}` lists those that do",
        )
    return waiting[0]
