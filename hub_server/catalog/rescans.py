"""Rescanning stored releases after a ruleset change or an unfinished scan."""

import hashlib
import logging
from operator import attrgetter

from msgspec.structs import replace
from sqlalchemy import select

from hub_core.errors import SkillwardError
from hub_core.scan.engine import compute_ruleset_version, scan_skills
from hub_core.scan.report import Report, get_worst_verdict
from hub_core.skill.archive import read_archive, write_archive
from hub_core.skill.models import Skill
from hub_server.catalog.cases import (
    UNFINISHED,
    close_cases,
    is_unfinished,
    list_open_cases,
    open_case,
    open_scan_case,
    summarize_findings,
)
from hub_server.catalog.index_records import publish_record
from hub_server.catalog.lifecycle import (
    erase_hidden_listing,
    log_release,
    reindex_skill,
    resume_held_release,
    store_report,
)
from hub_server.catalog.queries import load_release_archive, load_report
from hub_server.context import RegistryContext, Transaction
from hub_server.events.log import SYSTEM
from hub_server.events.task_queue import add_task, claim_task, finish_task
from hub_server.storage.tables.catalog import ReleaseRow

SCAN_RETRIES = 5
_BATCH_RELEASES = 100
_BATCH_BYTES = 32 * 1024 * 1024

_log = logging.getLogger(__name__)


def rescan_batch(context: RegistryContext) -> bool:
    """Rescan one batch of releases with an outdated ruleset. Return whether there were any."""
    with context.read() as tx:
        batch = _load_batch(tx)
    readable = {release_id: files for release_id, files in batch.items() if files}
    reports = dict(zip(readable, scan_skills(list(readable.values())), strict=True))
    for release_id, files in batch.items():
        with context.write() as tx:
            if (release := tx.get(ReleaseRow, release_id)) is None:
                continue
            release.ruleset = compute_ruleset_version()  # also on failure, so that batches advance
            if files and release.recalls_copies and not release.fingerprint:
                publish_record(tx, release.skill)  # creates the missing fingerprint
            if files and (
                not is_unfinished(reports[release_id]) or reports[release_id].verdict == "block"
            ):
                _apply_report(tx, release, files, reports[release_id])
            if not files or is_unfinished(reports[release_id]):
                add_task(tx, "scan", str(release_id))
    return bool(batch)


def retry_next_scan(context: RegistryContext) -> bool:
    """Retry one unfinished scan, and return whether one was due."""
    if (task := claim_task(context, "scan")) is None:
        return False
    with context.read() as tx:
        release = tx.get(ReleaseRow, int(task.subject))
        files = _load_files(tx, release) if release else None
        if release and release.state != "purged" and not files:
            return True  # the task stays queued until the archive is repaired
    report = scan_skills([files])[0] if files else None
    if report and is_unfinished(report) and task.attempts < SCAN_RETRIES:
        return True
    with context.write() as tx:
        finish_task(tx, "scan", task.subject)
        if files and report and (release := tx.get(ReleaseRow, int(task.subject))):
            _apply_report(tx, release, files, report)
    return True


def _load_batch(tx: Transaction) -> dict[int, Skill | None]:
    ruleset = compute_ruleset_version()
    # Unlike `!=`, two ranges can use the index.
    is_stale = (ReleaseRow.ruleset < ruleset) | (ReleaseRow.ruleset > ruleset)
    batch: dict[int, Skill | None] = {}
    size = 0
    for release in tx.scalars(select(ReleaseRow).where(is_stale).limit(_BATCH_RELEASES)).all():
        batch[release.id] = _load_files(tx, release)
        if (size := size + release.archive_size) > _BATCH_BYTES:
            break
    return batch


def _load_files(tx: Transaction, release: ReleaseRow) -> Skill | None:
    if release.state == "purged":
        return None
    try:
        return read_archive(load_release_archive(tx, release))
    except SkillwardError as error:
        _log.error("%s was not rescanned: %s", release.label, error.message)
        return None


def _apply_report(tx: Transaction, release: ReleaseRow, files: Skill, new: Report) -> None:
    # The release may have been purged or replaced during the scan.
    if release.digest != files.digest or (old := load_report(release)) is None:
        return
    if is_unfinished(new):
        new = _merge_reports(old, new)
    store_report(tx, release, new)
    if new != old:
        erase_hidden_listing(tx, release.skill)  # it has the old report's capabilities
    if not release.archive_sha256:  # archives are deterministic, so this equals the stored one
        release.archive_sha256 = hashlib.sha256(write_archive(files)).hexdigest()
    cases = list_open_cases(tx, release)
    if waiting := [case for case in cases if (case.kind, case.reason) == ("scan", UNFINISHED)]:
        if not is_unfinished(new):
            close_cases(tx, waiting, "rescan")
            _resume_publish(tx, release, files, old, new)
        return
    # Do not compare finding ids: they hash the evidence, which a new ruleset may reword.
    get_key = attrgetter("rule", "level", "file")
    known = set(map(get_key, old.findings))
    new_findings = [finding for finding in new.findings if get_key(finding) not in known]
    if new_findings and release.state not in ("rejected", "revoked"):
        release.approved = False
        should_hold = release.serial is None and new.verdict == "block"
        reason = f"new rules find {summarize_findings(new_findings)}"
        open_case(tx, release, "scan" if should_hold else "rescan", reason)
        log_release(tx, SYSTEM, "rescan", release, was=old.verdict, verdict=new.verdict)
    if new != old and release.id == release.skill.latest_id:
        reindex_skill(tx, release.skill, files, rescanned=True)


def _merge_reports(old: Report, unfinished: Report) -> Report:
    """An unfinished scan can add to what is known of a release, and never lowers its verdict."""
    findings = {finding.id: finding for finding in old.findings + unfinished.findings}
    return replace(
        old,
        verdict=get_worst_verdict([old.verdict, unfinished.verdict]),
        findings=tuple(findings.values()),
    )


def _resume_publish(
    tx: Transaction, release: ReleaseRow, files: Skill, old: Report, new: Report
) -> None:
    """Continue a publish that was held for an unfinished scan."""
    open_scan_case(tx, release, new)
    log_release(tx, SYSTEM, "rescan", release, was=old.verdict, verdict=new.verdict)
    resume_held_release(tx, release, files)
