"""Building the index's records from the catalog's rows."""

from collections.abc import Iterable
from typing import cast

from sqlalchemy import select, update
from sqlalchemy.orm import contains_eager

from hub_core.trust.envelope import Envelope
from hub_core.trust.recalls import Recall, RecallList, RecallState
from hub_core.trust.records import (
    PUBLIC_SCOPE,
    RECALLS_TARGET,
    ReleaseRecord,
    ReleaseState,
    SkillRecord,
    get_skill_target,
)
from hub_core.trust.serialization import decode_json, encode_json
from hub_server.catalog.fingerprints import load_fingerprint, update_fingerprints
from hub_server.context import Transaction
from hub_server.index.writer import write_targets
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow
from hub_server.storage.tables.index import RegistryRow

_ALLOCATE_SERIAL = (
    update(RegistryRow)
    .values(next_serial=RegistryRow.next_serial + 1)
    .returning(RegistryRow.next_serial - 1)
)


def get_next_serial(tx: Transaction) -> int:
    return tx.scalars(select(RegistryRow.next_serial)).one()


def allocate_serial(tx: Transaction) -> int:
    return tx.connection().execute(_ALLOCATE_SERIAL).scalar_one()


def publish_record(tx: Transaction, skill: SkillRow) -> None:
    if skill.indexed:
        body = encode_json(build_skill_record(skill))
        for scope in list_scopes(skill):
            write_targets(tx, scope, {get_skill_target(skill.ref): body})
        if update_fingerprints(tx, skill):
            publish_recalls(tx, [skill])


def withdraw_record(tx: Transaction, skill: SkillRow) -> None:
    if skill.indexed:
        for scope in list_scopes(skill):
            write_targets(tx, scope, {get_skill_target(skill.ref): None})


def publish_recalls(tx: Transaction, skills: Iterable[SkillRow]) -> None:
    """Rewrite the recall lists that can contain `skills`."""
    scopes = {scope for skill in skills if skill.indexed for scope in list_scopes(skill)}
    for scope in sorted(scopes | {PUBLIC_SCOPE}):
        write_targets(tx, scope, {RECALLS_TARGET: encode_json(build_recall_list(tx, scope))})


def list_scopes(skill: SkillRow) -> list[str]:
    return [skill.owner, str(skill.ref)] if skill.private else [PUBLIC_SCOPE]


def build_skill_record(skill: SkillRow) -> SkillRecord:
    served = {release.serial: release for release in skill.releases if release.serial}
    return SkillRecord(
        owner=skill.owner,
        name=skill.name,
        tier=skill.tier,
        releases=tuple(_build_release_record(serial, served[serial]) for serial in sorted(served)),
        tags=skill.tags,
        deprecation=skill.deprecation,
        successor=skill.successor,
    )


def _build_release_record(serial: int, release: ReleaseRow) -> ReleaseRecord:
    return ReleaseRecord(
        version=release.version,
        digest=release.digest,
        archive_size=release.archive_size,
        serial=serial,
        published=release.published,
        envelope=decode_json(release.envelope, Envelope) if release.envelope else None,
        dependencies=release.dependencies,
        state=cast(ReleaseState, release.state),  # a release with a serial has no other state
        reason=release.reason,
    )


def build_recall_list(tx: Transaction, scope: str) -> RecallList:
    query = select(ReleaseRow).join(SkillRow).options(contains_eager(ReleaseRow.skill))
    owner, _, name = scope.partition("/")
    # A release that was once public may be installed anywhere, so its recall stays public.
    query = query.where(SkillRow.owner == owner if owner else ReleaseRow.was_public)
    if name:
        query = query.where(SkillRow.name == name)
    recalled = tx.scalars(query.where(ReleaseRow.recalled_ms > 0))
    return RecallList(recalls=tuple(map(build_recall, sorted(recalled, key=lambda row: row.id))))


def build_recall(release: ReleaseRow) -> Recall:
    return Recall(
        skill=str(release.skill.ref),
        version=release.version,
        digest=release.digest,
        content_digest=release.content_digest if release.recalls_copies else None,
        state="lifted" if release.is_served else cast(RecallState, release.state),
        reason="" if release.is_served else release.reason,
        at=release.recalled_ms or 0,
        fingerprint=load_fingerprint(release),
    )
