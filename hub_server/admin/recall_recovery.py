"""Replaying the recalls that a backup lacks."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

from hub_core.skill.names import SkillId
from hub_core.skill.versions import parse_version
from hub_core.trust.recalls import Recall
from hub_server.accounts.authorization import OPERATOR, OPERATOR_NAME
from hub_server.accounts.owners import ensure_owner
from hub_server.admin.recovery_sources import RecoveredRecall
from hub_server.catalog.fingerprints import encode_fingerprint
from hub_server.catalog.index_records import allocate_serial
from hub_server.catalog.publish import create_skill
from hub_server.catalog.queries import get_skill
from hub_server.catalog.recalls import recall_releases
from hub_server.context import Transaction
from hub_server.storage.tables.accounts import OwnerRow
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow


def replay_recalls(
    tx: Transaction, recalls: Iterable[RecoveredRecall], *, all_public: bool
) -> tuple[int, list[str]]:
    """Return the number of new recalls, and a warning for each that is assumed to be private."""
    by_release = defaultdict(list)
    for report in recalls:
        by_release[report.recall.skill, report.recall.digest].append(report)
    new_count, warnings = 0, []
    for reports in by_release.values():
        recall = max((report.recall for report in reports), key=attrgetter("is_final", "at"))
        ref = SkillId.parse(recall.skill)
        skill, public_flags = get_skill(tx, ref), {report.public for report in reports} - {None}
        is_assumed = not public_flags and _has_unknown_visibility(skill)
        default = all_public if is_assumed else not (skill and skill.private)
        is_public = any(public_flags or [default])
        if is_assumed and not is_public:
            warnings.append(
                f"`{ref}` is newer than the backup and may be private, so only its owner's readers "
                "get its recall: if it was public, run "
                "`skillward admin recover SOURCE --all-public`"
            )
        if skill and (copies := [row for row in skill.releases if row.digest == recall.digest]):
            new_count += _apply_recall(tx, copies, recall, is_public)
        elif recall.state != "lifted":
            content_digest = next(filter(None, (report.content_digest for report in reports)), "")
            skill = skill or create_skill(tx, reserve_owner(tx, ref.owner), ref.name, not is_public)
            _record_lost_release(tx, skill, recall, content_digest, is_public)
            new_count += 1
    return new_count, warnings


def reserve_owner(tx: Transaction, name: str) -> OwnerRow:
    """Keep other users from registering a name that clients know. `admin add-user` claims it."""
    return tx.get(OwnerRow, name) or ensure_owner(tx, name)


def _has_unknown_visibility(skill: SkillRow | None) -> bool:
    """Whether `skill` is absent, or has only non-public releases that a recovery recorded."""
    return skill is None or not any(row.archive_size or row.was_public for row in skill.releases)


def _apply_recall(
    tx: Transaction, copies: list[ReleaseRow], recall: Recall, is_public: bool
) -> bool:
    release = next((row for row in copies if row.version == recall.version), copies[0])
    release.was_public |= is_public
    is_final = release.state in ("revoked", "purged") and release.serial is not None
    if recall.is_final:
        is_newer = not is_final or (recall.state, release.state) == ("purged", "revoked")
    else:
        is_newer = not is_final and recall.at > (release.recalled_ms or 0)
    if not is_newer or (release.serial is None and recall.state == "lifted"):
        return False
    if release.serial is None:  # it was held at the time of the backup, and served later
        release.serial, release.skill.indexed = allocate_serial(tx), True
        release.state = release.state if release.state in ("revoked", "purged") else "live"
    recall_releases(
        tx, OPERATOR, [release], recall.state, recall.reason or "recalled", match_copies=False
    )
    release.recalled_ms, release.recalls_copies = recall.at, recall.content_digest is not None
    release.fingerprint = release.fingerprint or encode_fingerprint(recall)
    return True


def _record_lost_release(
    tx: Transaction, skill: SkillRow, recall: Recall, content_digest: str, is_public: bool
) -> None:
    """Record a release that the backup lacks as purged, since its files cannot be reviewed."""
    version = parse_version(recall.version)
    if any(release.version == str(version) for release in skill.releases):
        version = version.replace(prerelease=f"lost-{recall.digest[-8:]}")
    skill.indexed = True
    skill.releases.append(
        ReleaseRow(
            version=str(version),
            digest=recall.digest,
            content_digest=recall.content_digest or content_digest,
            archive_size=0,
            state="purged",
            reason=recall.reason,
            serial=allocate_serial(tx),
            publisher=OPERATOR_NAME,
            published=recall.at // 1000,
            was_public=is_public,
            recalled_ms=recall.at,
            recalls_copies=recall.content_digest is not None,
            fingerprint=encode_fingerprint(recall),
            dependencies={},
            changelog="",
            license="",
            origin="",
            manifest="",
        )
    )
    tx.flush()
