"""Who in an organisation has a release, and what it could read. Only its admins may ask."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, false, func, or_, select

from hub_core.diff import describe_capability
from hub_core.scan.report import Report
from hub_core.schemas.teams import (
    MAX_TEXT_LENGTH,
    ExposedRelease,
    Exposure,
    ReleaseDownload,
    ReportedInstallation,
)
from hub_core.skill.manifest import DIGEST_PATTERN
from hub_core.skill.names import SkillId, check_registry_name, normalize_name, slugify
from hub_server.accounts.authorization import Caller
from hub_server.accounts.owners import get_owner
from hub_server.catalog import queries
from hub_server.context import Transaction
from hub_server.errors import BadRequestError, NotFoundError
from hub_server.search.indexer import has_unread_code
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow
from hub_server.storage.tables.teams import InstallationRow, MachineRow, UserDownloadRow
from hub_server.teams.inventory import IS_ON_MACHINE


class _Subject(NamedTuple):
    releases: list[ReleaseRow]  # those that the caller can see
    condition: ColumnElement[bool]  # selects installations without reference to `releases`
    error: NotFoundError | None = None  # raised unless a machine has reported the subject


def list_administered_owners(caller: Caller) -> list[str]:
    """Return the caller's organisations, then their personal owner."""
    owners = [owner for owner in caller.memberships if caller.has_access("admin", owner)]
    return sorted(owners, key=lambda owner: (owner == caller.user, owner))


def is_exposure_relevant(caller: Caller, publisher: str) -> bool:
    """Whether the caller administers `publisher`, or an organisation that may use its skills."""
    owners = list_administered_owners(caller)
    return any(owner == publisher or owner != caller.user for owner in owners)


def select_owner(caller: Caller, owner: str, subject: str) -> str:
    """Authorize `owner`, or else the subject's publisher or the caller's first organisation.

    The caller's personal owner is the last resort: its empty result would suggest no exposure.
    """
    user, owners = caller.require_user(), list_administered_owners(caller)
    publisher = subject.strip(" @").partition("/")[0] if "/" in subject else ""
    organisations = [name for name in owners if name != user]
    if not owner and organisations and publisher not in owners:
        owner = organisations[0]
    if not (owner or publisher) and caller.is_operator:
        raise BadRequestError("no organisation is selected", hint="pass `--owner ORGANISATION`")
    owner = owner or publisher or user
    caller.require_access("admin", check_registry_name(owner, "owner name"))
    return owner


def find_exposure(tx: Transaction, caller: Caller, owner: str, text: str) -> Exposure:
    """`text` is `owner/name[@version]`, a digest, or a skill's name from any source."""
    owner = get_owner(tx, select_owner(caller, owner, text)).name
    subject = _resolve_subject(tx, caller, text := text.strip().removeprefix("@"))
    installations = _list_installations(tx, owner, subject)
    if subject.error and not installations:
        raise subject.error
    downloads = _list_downloads(tx, owner, subject.releases, installations)
    releases = subject.releases
    if len(releases) > 1:  # only those that someone had
        digests = {value for item in installations for value in (item.digest, item.content_digest)}
        downloaded = {(download.skill, download.version) for download in downloads}
        releases = [
            release
            for release in releases
            if digests & {release.digest, release.content_digest}
            or (str(release.skill.ref), release.version) in downloaded
        ]
    reports = [(release, queries.load_report(release)) for release in releases]
    reported_secrets = (secret for item in installations for secret in item.secrets)
    return Exposure(
        owner=owner,
        subject=text,
        releases=[describe_exposed_release(release) for release in releases],
        secrets=sorted({*_describe_capabilities(reports, "env", "file"), *reported_secrets}),
        hosts=sorted(set(_describe_capabilities(reports, "network"))),
        gaps=list(_describe_gaps(reports, installations)),
        machine_count=count_machines(tx, owner),
        installations=installations,
        downloads=downloads,
    )


def count_machines(tx: Transaction, owner: str) -> int:
    return tx.scalars(select(func.count()).select_from(MachineRow).filter_by(owner=owner)).one()


def describe_exposed_release(release: ReleaseRow) -> ExposedRelease:
    return ExposedRelease(
        skill=str(release.skill.ref),
        version=release.version,
        digest=release.digest,
        state=release.state,
        reason=release.reason,
    )


def filter_visible_releases(caller: Caller, releases: Sequence[ReleaseRow]) -> list[ReleaseRow]:
    return [
        release
        for release in releases
        if queries.can_see(caller, release.skill)
        and (release.serial or queries.is_insider(caller, release.skill))
    ]


def _resolve_subject(tx: Transaction, caller: Caller, text: str) -> _Subject:
    if "/" in text:
        return _resolve_reference(tx, caller, text)
    condition: ColumnElement[bool]
    if re.match(DIGEST_PATTERN, digest := text.lower()):
        release_filter, condition = ReleaseRow.digest == digest, InstallationRow.digest == digest
    elif (name := slugify(text)) and len(text) <= MAX_TEXT_LENGTH and not re.search("[@:]", text):
        is_indexed_match = SkillRow.normalized_name == normalize_name(name)  # `name` has no index
        release_filter = is_indexed_match & (SkillRow.name == name)
        condition = InstallationRow.name == name
    else:
        raise BadRequestError(
            f"`{text[:100]}` does not identify a skill",
            hint="use `owner/name`, `owner/name@version`, a name, or a whole `sha256:` digest",
        )
    query = select(ReleaseRow).join(SkillRow).where(release_filter).order_by(ReleaseRow.id.desc())
    releases = filter_visible_releases(caller, tx.scalars(query).all())
    error = NotFoundError(
        f"no release matches `{text}`, and no machine has reported it", hint="check its spelling"
    )
    return _Subject(releases, condition, None if releases else error)


def _resolve_reference(tx: Transaction, caller: Caller, text: str) -> _Subject:
    """A machine may have installed the skill from another registry."""
    reference, _, version = text.partition("@")
    skill_id = SkillId.parse(reference)
    condition = InstallationRow.skill == str(skill_id)
    if version:
        condition &= InstallationRow.version == version if version.isprintable() else false()
    try:
        if version:
            return _Subject([queries.find_release(tx, caller, skill_id, version)], condition)
        skill = queries.find_skill(tx, caller, skill_id)
        return _Subject(queries.list_visible_releases(caller, skill), condition)
    except NotFoundError as error:
        return _Subject([], condition, error)


def _list_installations(
    tx: Transaction, owner: str, subject: _Subject
) -> list[ReportedInstallation]:
    is_match = or_(
        subject.condition,
        InstallationRow.digest.in_({release.digest for release in subject.releases}),
        InstallationRow.content_digest.in_({item.content_digest for item in subject.releases}),
    )
    query = select(
        *(column for column in InstallationRow.__table__.c if column.name != "last_seen"),
        func.coalesce(InstallationRow.last_seen, MachineRow.last_seen).label("last_seen"),
        MachineRow.user_name.label("user"),
        MachineRow.name.label("machine"),
    ).where(IS_ON_MACHINE, InstallationRow.owner == owner, is_match)
    installations = (
        msgspec.convert(row, ReportedInstallation, from_attributes=True)
        for row in tx.execute(query)
    )
    return sorted(
        installations,
        key=lambda item: (item.removed is not None, item.user, item.machine, item.project),
    )


def _list_downloads(
    tx: Transaction,
    owner: str,
    releases: Sequence[ReleaseRow],
    installations: Sequence[ReportedInstallation],
) -> list[ReleaseDownload]:
    """An admin can add anyone as a member, so membership reveals only `owner`'s releases."""
    reporting_users = select(MachineRow.user_name).filter_by(owner=owner)
    is_own_release = (UserDownloadRow.owner == owner) & UserDownloadRow.was_member
    by_digest = {(*release.skill.ref, release.digest): release for release in releases}
    query = select(UserDownloadRow).where(
        UserDownloadRow.digest.in_({release.digest for release in releases}),
        is_own_release | UserDownloadRow.user_name.in_(reporting_users),
    )
    reported = {
        (item.user, digest)
        for item in installations
        for digest in (item.digest, item.content_digest)
    }
    return [
        ReleaseDownload(
            user=row.user_name,
            skill=str(release.skill.ref),
            version=row.version,
            first=row.first,
            last=row.last,
            has_report=not reported.isdisjoint(
                (row.user_name, digest) for digest in (release.digest, release.content_digest)
            ),
        )
        for row in tx.scalars(query.order_by(UserDownloadRow.user_name, UserDownloadRow.first))
        if (release := by_digest.get((row.owner, row.name, row.digest)))
    ]


def _describe_capabilities(
    reports: Sequence[tuple[ReleaseRow, Report | None]], *kinds: str
) -> Iterator[str]:
    for _, report in reports:
        for capability in report.capabilities if report else ():
            if capability.kind in kinds:
                yield describe_capability(capability.kind, capability.value)


def _describe_gaps(
    reports: Sequence[tuple[ReleaseRow, Report | None]],
    installations: Sequence[ReportedInstallation],
) -> Iterator[str]:
    for release, report in reports:
        if not report:
            yield f"the registry has no scan of {release.label}, which is {release.state}"
        elif has_unread_code(report):
            yield f"{release.label} has code that the scan did not read"
    digests = {digest for item, _ in reports for digest in (item.digest, item.content_digest)}
    if any(digests.isdisjoint((item.digest, item.content_digest)) for item in installations):
        yield "some copies match no release of this registry, so their hosts are unknown"
