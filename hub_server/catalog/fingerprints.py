"""Maintaining the fingerprints with which clients find near copies of recalled releases."""

import logging

from msgspec import Struct, msgpack
from msgspec.structs import replace
from sqlalchemy import select

from hub_core.errors import SkillwardError
from hub_core.skill.archive import read_archive
from hub_core.trust.fingerprints import Difference, Fingerprint, SegmentedSkill, compute_difference
from hub_core.trust.recalls import Recall
from hub_server.catalog.queries import load_release_archive
from hub_server.context import Transaction
from hub_server.storage.tables.catalog import SERVED, ReleaseRow, SkillRow

_MAX_VERSIONS = 32
_MAX_ORIGINALS = 8

_log = logging.getLogger(__name__)


class _SegmentPairs(Struct):
    """Stored, so that a release can be compared with later versions after it is purged."""

    files: list[bytes]
    differences: dict[str, Difference] = {}  # by the served release's digest


def load_fingerprint(release: ReleaseRow) -> Fingerprint | None:
    if release.recalls_copies and release.fingerprint:
        return msgpack.decode(release.fingerprint, type=Fingerprint)
    return None


def encode_fingerprint(recall: Recall) -> bytes | None:
    return msgpack.encode(recall.fingerprint) if recall.fingerprint else None


def update_fingerprints(tx: Transaction, skill: SkillRow) -> bool:
    """Update the fingerprints of `skill`'s recalled releases, and return whether any changed."""
    recalled = [release for release in skill.releases if release.recalls_copies and release.serial]
    changes = [_update_fingerprint(tx, release) for release in recalled]
    return any(changes)


def _update_fingerprint(tx: Transaction, release: ReleaseRow) -> bool:
    previous = load_fingerprint(release)
    if previous and release.segment_pairs:
        fingerprint, pairs = previous, msgpack.decode(release.segment_pairs, type=_SegmentPairs)
    elif release.manifest and (segments := _read_segments(tx, release)):  # a purge clears it
        fingerprint, pairs = segments.create_fingerprint(), _SegmentPairs(segments.hash_pairs())
    else:
        return False
    differences = {}
    for served in _list_comparable_releases(tx, release):
        if served.digest in pairs.differences:
            differences[served.digest] = pairs.differences[served.digest]
        elif segments := _read_segments(tx, served):
            differences[served.digest] = compute_difference(pairs.files, segments.hash_pairs())
    fingerprint = replace(fingerprint, differences=tuple(dict.fromkeys(differences.values())))
    release.fingerprint = msgpack.encode(fingerprint)
    release.segment_pairs = msgpack.encode(_SegmentPairs(pairs.files, differences))
    return fingerprint != previous


def _list_comparable_releases(tx: Transaction, release: ReleaseRow) -> list[ReleaseRow]:
    """List the served releases whose copies must not be reported as near copies of `release`."""
    skill = release.skill
    # A public recall list must hold nothing derived from a private release.
    versions = [
        version
        for version in skill.releases
        if version.is_served and (version.was_public or not release.was_public)
    ]
    versions.sort(key=lambda version: (abs(version.id - release.id), version.id))
    # Malware is often a modified clone. Only an earlier release can be its original.
    is_similar = SkillRow.normalized_name == skill.normalized_name
    if skill.description:
        is_similar |= SkillRow.description == skill.description
    originals = (
        select(ReleaseRow)
        .where(ReleaseRow.skill_id.in_(select(SkillRow.id).where(is_similar, ~SkillRow.private)))
        .where(ReleaseRow.skill_id != skill.id, ReleaseRow.id < release.id)
        .where(ReleaseRow.state.in_(SERVED))
        .order_by(ReleaseRow.id.desc())
    )
    return [*versions[:_MAX_VERSIONS], *tx.scalars(originals.limit(_MAX_ORIGINALS))]


def _read_segments(tx: Transaction, release: ReleaseRow) -> SegmentedSkill | None:
    """A recall must succeed even if an archive is unreadable."""
    try:
        return SegmentedSkill(read_archive(load_release_archive(tx, release)).files.values())
    except (SkillwardError, OSError) as error:
        _log.error("cannot fingerprint %s: %s", release.label, error)
        return None
