"""Publishing: validate, scan, store and index. A publish is atomic and idempotent."""

import hashlib
import threading
from functools import partial
from weakref import WeakValueDictionary

from sqlalchemy import delete

from hub_core.formatting import escape_unprintable, truncate_text
from hub_core.scan.engine import scan_skill
from hub_core.scan.report import Report
from hub_core.scan.workers import MAX_SCANS_PER_USER
from hub_core.schemas.registry import PublishResponse, ReleaseInfo
from hub_core.skill.archive import read_archive, write_archive
from hub_core.skill.names import SkillId, normalize_name
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.records import Tier
from hub_core.trust.serialization import encode_json
from hub_server.accounts.authorization import Caller
from hub_server.accounts.key_chains import load_chain
from hub_server.accounts.owners import ensure_owner
from hub_server.catalog.blob_cleanup import delete_unused_archive
from hub_server.catalog.cases import open_case, open_scan_case
from hub_server.catalog.group_commit import join_batch
from hub_server.catalog.lifecycle import log_release, store_report, update_release_state
from hub_server.catalog.queries import (
    LATEST,
    describe_release,
    find_release,
    load_release_archive,
    load_report,
)
from hub_server.catalog.validation import (
    ExistingRelease,
    Submission,
    check_content,
    check_release_signature,
    find_typosquat_target,
    validate_submission,
)
from hub_server.context import RegistryContext, Transaction
from hub_server.errors import ConflictError
from hub_server.events.task_queue import add_task
from hub_server.search.capabilities import record_capabilities
from hub_server.storage.tables.accounts import OwnerRow
from hub_server.storage.tables.catalog import CaseRow, ReleaseRow, SkillRow

_scan_slots: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()  # by user
_scan_slots_lock = threading.Lock()


def publish_release(
    context: RegistryContext, caller: Caller, submission: Submission
) -> PublishResponse:
    """The entry point for every protocol. It scans and stores before it takes the write lock."""
    caller.require_access("publish", *submission.ref)
    check_content(submission)
    with join_batch(context) as write:
        with context.read() as tx:
            identical = validate_submission(tx, caller, submission).identical
            report = load_report(identical) if identical else None
        if report is None:
            with _get_scan_slots(caller.require_user()):
                report = scan_skill(submission.files)
        archive = write_archive(submission.files)
        context.blobs.put(submission.files.digest, archive)
        return write(partial(_commit_release, caller, submission, report, archive))


def _get_scan_slots(user: str) -> threading.Semaphore:
    """Limit the concurrent scans of `user`, so that workers remain for other users."""
    with _scan_slots_lock:
        return _scan_slots.setdefault(user, threading.Semaphore(MAX_SCANS_PER_USER))


def _commit_release(
    caller: Caller, submission: Submission, report: Report, archive: bytes, tx: Transaction
) -> PublishResponse:
    existing = validate_submission(tx, caller, submission)
    # A concurrent purge of the same digest under another name may have deleted the archive.
    if not tx.context.blobs.has(submission.files.digest):
        tx.context.blobs.put(submission.files.digest, archive)
    release = existing.identical or add_release(tx, caller, submission, existing, report, archive)
    if existing.identical and release.state == "waiting" and submission.envelope:
        _attach_signature(tx, caller, release, submission.envelope, existing.chain)
    if existing.identical and report.failures:
        add_task(tx, "scan", str(release.id))
    return PublishResponse(describe_release(release), existing.identical is None, report)


def sign_release(
    tx: Transaction, caller: Caller, ref: SkillId, version: str, envelope: Envelope
) -> ReleaseInfo:
    """Attach a signature to an upload in the `waiting` state."""
    caller.require_access("publish", *ref)
    release = find_release(tx, caller, ref, version)
    if release.state == "waiting":
        chain = load_chain(tx, ref.owner)
        files = read_archive(load_release_archive(tx, release))
        check_release_signature(Submission(ref, release.version, files), envelope, chain)
        _attach_signature(tx, caller, release, envelope, chain)
    elif release.envelope != encode_json(envelope):
        raise ConflictError(f"{release.label} is {release.state}, so it cannot be signed")
    return describe_release(release)


def add_release(
    tx: Transaction,
    caller: Caller,
    submission: Submission,
    existing: ExistingRelease,
    report: Report,
    archive: bytes,
) -> ReleaseRow:
    """Record a release whose archive is stored, and serve it unless it is held or unsigned."""
    files, notes, envelope = submission.files, submission.notes, submission.envelope
    owner = ensure_owner(tx, submission.ref.owner)
    skill = existing.skill or create_skill(tx, owner, submission.ref.name, bool(notes.private))
    if existing.displaced:
        _discard_release(tx, caller, existing.displaced)
    if notes.topics is not None:
        skill.topics = sorted(set(notes.topics))
    release = ReleaseRow(
        version=submission.version,
        digest=files.digest,
        content_digest=files.manifest.content_digest,
        archive_size=len(archive),
        archive_sha256=hashlib.sha256(archive).hexdigest(),
        state="held",
        envelope=encode_json(envelope) if envelope else None,
        signer=envelope.signer_id if envelope else None,
        publisher=caller.require_user(),
        published=tx.now,
        pending_tags=[tag for tag in notes.tags if tag != LATEST],
        dependencies=files.document.dependencies,
        changelog=notes.changelog,
        license=escape_unprintable(truncate_text(files.document.license or notes.license, 200)),
        origin=notes.origin,
        manifest="\n".join(files.manifest.lines),
    )
    skill.releases.append(release)
    store_report(tx, release, report)
    _open_cases(tx, caller, owner, release, report)
    update_release_state(tx, release, existing.chain, files)
    details = {"digest": release.digest, "signer": release.signer or "", "verdict": release.verdict}
    log_release(tx, release.publisher, "publish", release, state=release.state, **details)
    return release


def get_default_tier(owner: OwnerRow) -> Tier:
    return "team" if owner.kind == "organisation" else "personal"


def create_skill(tx: Transaction, owner: OwnerRow, name: str, private: bool) -> SkillRow:
    skill = SkillRow(
        owner=owner.name,
        name=name,
        normalized_name=normalize_name(name),
        private=private,
        tier=get_default_tier(owner),
        created=tx.now,
        updated=tx.now,
        releases=[],
    )
    tx.add(skill)
    return skill


def _open_cases(
    tx: Transaction, caller: Caller, owner: OwnerRow, release: ReleaseRow, report: Report
) -> None:
    skill = release.skill
    open_scan_case(tx, release, report)
    is_new_name = not (skill.indexed or skill.private or caller.is_operator)
    if is_new_name and (original := find_typosquat_target(tx, skill.ref)):
        open_case(tx, release, "look-alike", f"its name looks like `{original}`")
    if owner.requires_review:
        open_case(tx, release, "review", f"`{owner.name}` requires a review by a second user")


def _attach_signature(
    tx: Transaction, caller: Caller, release: ReleaseRow, envelope: Envelope, chain: KeyChain
) -> None:
    release.envelope, release.signer = encode_json(envelope), envelope.signer_id
    update_release_state(tx, release, chain)
    details = {"signer": envelope.signer_id, "state": release.state}
    log_release(tx, caller.require_user(), "sign", release, **details)


def _discard_release(tx: Transaction, caller: Caller, release: ReleaseRow) -> None:
    log_release(tx, caller.require_user(), "discard", release, digest=release.digest)
    record_capabilities(tx.connection(), release.id, None)
    tx.execute(delete(CaseRow).filter_by(release_id=release.id))
    release.skill.releases.remove(release)
    tx.delete(release)
    tx.flush()
    delete_unused_archive(tx, release.digest)
