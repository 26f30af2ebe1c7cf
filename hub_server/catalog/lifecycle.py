"""Release state transitions, and the reindexing that follows any change to a skill."""

from collections.abc import Iterable

import msgspec

from hub_core.errors import TrustError
from hub_core.formatting import escape_unprintable, truncate_text
from hub_core.scan.engine import compute_ruleset_version
from hub_core.scan.report import Report
from hub_core.skill.archive import read_archive
from hub_core.skill.models import Skill
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.serialization import decode_json
from hub_core.trust.statements import ReleaseStatement
from hub_server.accounts.key_chains import load_chain
from hub_server.catalog.cases import is_holding, list_open_cases, open_quarantine_case
from hub_server.catalog.index_records import allocate_serial, publish_record
from hub_server.catalog.queries import get_version_sort_key, load_release_archive, load_report
from hub_server.catalog.statistics import update_search_popularity
from hub_server.catalog.streaming import DamagedArchiveError
from hub_server.catalog.validation import check_not_recalled
from hub_server.context import Transaction
from hub_server.errors import ConflictError
from hub_server.events.log import log_event
from hub_server.search.capabilities import record_capabilities
from hub_server.search.indexer import (
    Listing,
    ListingContent,
    drop_listings,
    find_stored_version,
    put_listing,
)
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow

_MAX_DESCRIPTION_LENGTH = 1024


def store_report(tx: Transaction, release: ReleaseRow, report: Report) -> None:
    release.verdict, release.ruleset = report.verdict, compute_ruleset_version()
    release.report = msgspec.json.encode(report)
    tx.flush()
    record_capabilities(tx.connection(), release.id, report)


def update_release_state(
    tx: Transaction, release: ReleaseRow, chain: KeyChain, files: Skill | None = None
) -> None:
    """Make an unserved release live, or record whether it awaits a signature or a decision."""
    skill = release.skill
    open_quarantine_case(tx, release)
    if chain.links and not _has_valid_signature(release, chain):
        release.envelope = release.signer = None
        release.state = "waiting"
        release.reason = f"`{skill.owner}` signs its releases, and has not signed this one"
    elif holding_cases := [case for case in list_open_cases(tx, release) if is_holding(case)]:
        release.state, release.reason = "held", "; ".join(case.reason for case in holding_cases)
    else:
        check_not_recalled(tx, skill.ref, release.content_digest)  # may postdate the upload
        release.state, release.reason, release.serial = "live", "", allocate_serial(tx)
        release.published = tx.now  # a policy's minimum age counts from the first serving
        release.was_public = not skill.private
        skill.tags = skill.tags | dict.fromkeys(release.pending_tags, release.version)
        skill.indexed, skill.updated = True, tx.now
        reindex_skill(tx, skill, files)


def resume_held_release(tx: Transaction, release: ReleaseRow, files: Skill | None = None) -> None:
    """Update a held release after a case was closed without an approval."""
    if release.state == "held":
        try:
            update_release_state(tx, release, load_chain(tx, release.skill.owner), files)
        except ConflictError as error:  # the content has since been recalled
            release.state, release.reason = "rejected", error.message


def _has_valid_signature(release: ReleaseRow, chain: KeyChain) -> bool:
    """The key may have been withdrawn while the release was held."""
    if release.envelope is None:
        return False
    try:
        chain.verify_statement(decode_json(release.envelope, Envelope), ReleaseStatement, "publish")
    except TrustError:
        return False
    return True


def reindex_skill(
    tx: Transaction, skill: SkillRow, files: Skill | None = None, *, rescanned: bool = False
) -> None:
    """Update the signed index and the search listing. Passing `files` can save reading a blob."""
    publish_record(tx, skill)
    if (latest := _select_latest_release(skill)) is None:
        unlist_skills(tx, [skill])
        return
    content = None
    has_text = latest.id == skill.latest_id or (
        files is None and latest.version == find_stored_version(tx.connection(), skill.ref)
    )
    if (rescanned or not has_text) and (report := load_report(latest)):
        try:
            if files is None or files.digest != latest.digest:
                files = read_archive(load_release_archive(tx, latest))
            content = ListingContent(files, report)
            description = truncate_text(files.document.description, _MAX_DESCRIPTION_LENGTH)
            skill.description = escape_unprintable(description)
        except DamagedArchiveError:
            # A yank or a recall must succeed, so an existing listing keeps its search terms.
            if skill.latest_id is None:
                raise
    put_listing(tx.connection(), _build_listing(skill, latest), content)
    if skill.latest_id is None and (skill.stars or skill.downloads):
        update_search_popularity(tx, skill)
    skill.latest_id = latest.id


def unlist_skills(tx: Transaction, skills: Iterable[SkillRow], *, keep_text: bool = False) -> None:
    """Drop the listings of those with no live release, in one batch."""
    unserved = [skill for skill in skills if skill.latest_id and not _select_latest_release(skill)]
    drop_listings(tx.connection(), [skill.ref for skill in unserved], keep_text=keep_text)
    for skill in unserved:
        skill.latest_id = None


def erase_hidden_listing(tx: Transaction, skill: SkillRow) -> None:
    """Erase the search text that a quarantine has kept."""
    if skill.latest_id is None:
        drop_listings(tx.connection(), [skill.ref])


def _select_latest_release(skill: SkillRow) -> ReleaseRow | None:
    live = [release for release in skill.releases if release.state == "live"]
    return None if skill.transferred else max(live, key=get_preference_key, default=None)


def get_preference_key(release: ReleaseRow) -> tuple[bool, object]:
    sort_key = get_version_sort_key(release.version)
    return not sort_key[-1].prerelease, sort_key


def _build_listing(skill: SkillRow, latest: ReleaseRow) -> Listing:
    return Listing(
        owner=skill.owner,
        name=skill.name,
        version=latest.version,
        tier=skill.tier,
        private=skill.private,
        level=latest.level,
        verdict=latest.verdict,
        updated=skill.updated,
        topics=tuple(skill.topics),
        deprecation=skill.deprecation,
    )


def log_release(
    tx: Transaction, actor: str, action: str, release: ReleaseRow, **details: str
) -> None:
    subject = f"{release.skill.ref}@{release.version}"
    log_event(tx, actor, f"release.{action}", subject, owner=release.skill.owner, **details)


def log_skill(tx: Transaction, actor: str, action: str, skill: SkillRow, **details: str) -> None:
    log_event(tx, actor, f"skill.{action}", str(skill.ref), owner=skill.owner, **details)
