"""Quarantining, revoking and purging. Callers check authorization."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from functools import partial

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import selectinload

from hub_core.schemas.registry import KeyRecall, ReleaseInfo, Status
from hub_core.trust.recalls import RecallState
from hub_server.accounts.authorization import Caller
from hub_server.accounts.key_chains import load_chain
from hub_server.catalog.blob_cleanup import delete_unused_archive
from hub_server.catalog.cases import close_cases, list_open_cases, open_case
from hub_server.catalog.fingerprints import update_fingerprints
from hub_server.catalog.index_records import publish_recalls
from hub_server.catalog.lifecycle import (
    erase_hidden_listing,
    log_release,
    reindex_skill,
    unlist_skills,
)
from hub_server.catalog.queries import describe_release
from hub_server.context import Transaction
from hub_server.errors import ConflictError, ForbiddenError, InvalidFieldError, NotFoundError
from hub_server.index.writer import defer_signing
from hub_server.search.capabilities import record_capabilities
from hub_server.storage.database import truncate_write_ahead_log
from hub_server.storage.tables.catalog import CaseRow, ReleaseRow, SkillRow

_UNSERVED: tuple[Status, ...] = ("held", "waiting", "rejected")
# The states from which each recall can start.
_SOURCE_STATES: dict[RecallState, tuple[Status, ...]] = {
    "quarantined": ("live", "yanked"),
    "lifted": ("quarantined",),
    "revoked": ("live", "yanked", "quarantined", *_UNSERVED),
    "purged": ("live", "yanked", "quarantined", "revoked", *_UNSERVED),
}
_EVENT_ACTIONS = {
    "quarantined": "quarantine",
    "lifted": "lift",
    "revoked": "revoke",
    "purged": "purge",
}
_BATCH_SIZE = 500
_SELECT_BY_DIGESTS = (
    select(ReleaseRow)
    .where(ReleaseRow.digest.in_(bindparam("digests", expanding=True)))
    .options(selectinload(ReleaseRow.skill).selectinload(SkillRow.releases))
)


def recall_releases(
    tx: Transaction,
    caller: Caller,
    releases: Iterable[ReleaseRow],
    state: RecallState,
    reason: str,
    *,
    match_copies: bool = True,
    is_eligible: Callable[[ReleaseRow], bool] = lambda _: True,
) -> list[ReleaseRow]:
    """Set `releases` and their identical versions to `state`, and return those that changed.

    A quarantine of a quarantined release replaces its reason.
    """
    reason = reason.strip()
    if state != "lifted" and not reason:
        raise InvalidFieldError("reason", "a recall needs a reason", hint="its users will see it")
    affected = {release.id: release for release in list_recall_targets(tx, releases)}
    changed = [
        release
        for release in filter(is_eligible, affected.values())
        if can_recall(release, state)
        or (release.state == state == "quarantined" and release.reason != reason)
    ]
    for release in changed:
        if match_copies and state != "lifted":
            _extend_recall_to_copies(tx, caller, release, affected)
        _set_recall_state(tx, caller, release, state, reason)
    skills = {release.skill for release in changed}
    # A ban and its end can affect thousands of skills, while other writers wait.
    unlist_skills(tx, skills, keep_text=state == "quarantined")
    with defer_signing(tx):
        for skill in skills:
            update_fingerprints(tx, skill)  # otherwise each reindex rewrites the recall lists
            reindex_skill(tx, skill)
        publish_recalls(tx, skills)
    if state == "purged":
        tx.after_commit.append(partial(truncate_write_ahead_log, tx.context.engine))
        for digest in {release.digest for release in changed}:
            delete_unused_archive(tx, digest)
    return changed


def recall_release(
    tx: Transaction, caller: Caller, release: ReleaseRow, state: RecallState, reason: str
) -> None:
    if not recall_releases(tx, caller, [release], state, reason) and release.state != state:
        raise ConflictError(f"{release.label} is {release.state}, so it cannot be {state}")


def can_recall(release: ReleaseRow, state: RecallState) -> bool:
    return release.state in _SOURCE_STATES[state]


def list_recall_targets(tx: Transaction, releases: Iterable[ReleaseRow]) -> list[ReleaseRow]:
    """Return `releases` with the versions that have the same files, which a recall also covers."""
    requested = list(releases)
    copies = _load_releases_by_digest(tx, sorted({release.digest for release in requested}))
    targets = {
        copy.id: copy
        for row in requested
        for copy in _find_identical_releases(row, copies[row.digest])
    }
    return [targets[release_id] for release_id in sorted(targets)]


def recall_by_key(
    tx: Transaction, caller: Caller, owner: str, request: KeyRecall
) -> list[ReleaseInfo]:
    """Revoke every release that a key signed at or after the serial `request.since`."""
    if not caller.is_moderator:
        caller.require_access("maintain", owner)
    key = load_chain(tx, owner).keys.get(request.key)
    if key is None:
        raise NotFoundError(f"`{owner}` has no key {request.key}", hint="see `skillward key list`")
    # A token alone cannot recall: the owner must have signed a link that withdraws the key.
    if not caller.is_moderator and key.has_role("publish", request.since):
        raise ForbiddenError(
            f"key {key.id} is still trusted at serial {request.since}",
            hint=f"`skillward key revoke {key.id} --since DAY` withdraws it and revokes these",
        )
    signed = select(ReleaseRow).join(SkillRow).where(SkillRow.owner == owner)
    since = ReleaseRow.serial.is_(None) | (ReleaseRow.serial >= request.since)
    releases = tx.scalars(signed.where(ReleaseRow.signer == key.id, since)).all()
    changed = recall_releases(tx, caller, releases, "revoked", request.reason)
    return [describe_release(release) for release in changed if release.skill.owner == owner]


def _load_releases_by_digest(tx: Transaction, digests: list[str]) -> dict[str, list[ReleaseRow]]:
    """Load eagerly: a ban can recall thousands of releases while holding the write lock."""
    releases = defaultdict(list)
    for start in range(0, len(digests), _BATCH_SIZE):
        for release in tx.scalars(
            _SELECT_BY_DIGESTS, {"digests": digests[start : start + _BATCH_SIZE]}
        ):
            releases[release.digest].append(release)
    return releases


def _find_identical_releases(release: ReleaseRow, copies: list[ReleaseRow]) -> list[ReleaseRow]:
    """Clients match a recall by skill and digest, and may know the skill by an earlier name."""
    # Recalling an upload that was never served affects no served release.
    if release.serial is None:
        return [row for row in copies if row.skill is release.skill and row.serial is None]
    names = {str(release.skill.ref)}
    for _ in copies:
        names |= {
            str(row.skill.ref)
            for row in copies
            if row.skill.transferred and row.skill.successor in names
        }
    return [row for row in copies if str(row.skill.ref) in names]


def _set_recall_state(
    tx: Transaction, caller: Caller, release: ReleaseRow, state: RecallState, reason: str
) -> None:
    if state == "lifted":
        release.state, release.reason = "yanked" if release.yanked else "live", ""
        release.recalls_copies = False
    else:
        release.state, release.reason = state, reason
    if release.serial:
        # Clients keep the recall with the later time, so it must increase even if the clock does
        # not.
        release.recalled_ms = max(int(tx.context.clock() * 1000), (release.recalled_ms or 0) + 1)
    if state in ("revoked", "purged"):
        # An owner must not be able to close the reports about its own release.
        cases = list_open_cases(tx, release)
        cases = [case for case in cases if caller.is_moderator or case.kind != "report"]
        close_cases(tx, cases, state, caller.require_user(), reason)
    if state == "purged":
        update_fingerprints(tx, release.skill)  # before the archive is deleted
        _erase_text(tx, release)
    log_release(tx, caller.require_user(), _EVENT_ACTIONS[state], release, reason=reason)


def _extend_recall_to_copies(
    tx: Transaction, caller: Caller, release: ReleaseRow, affected_ids: Container[int]
) -> None:
    """Let the recall match copies under other names, if this skill is the content's origin.

    Otherwise anyone could recall a skill by publishing a copy and revoking it. For a moderator only
    an earlier copy prevents the match, and each later copy gets a case.
    """
    same_content = select(ReleaseRow).where(
        ReleaseRow.content_digest == release.content_digest,
        ReleaseRow.skill_id != release.skill_id,
        ReleaseRow.state.not_in(("revoked", "purged", "rejected")),
    )
    copies = [copy for copy in tx.scalars(same_content) if copy.id not in affected_ids]
    if release.recalls_copies or any(
        not caller.is_moderator or copy.id < release.id for copy in copies
    ):
        return
    release.recalls_copies = True
    for copy in copies:
        open_case(tx, copy, "report", f"it has the files of the recalled {release.label}")


def _erase_text(tx: Transaction, release: ReleaseRow) -> None:
    release.report = None
    release.manifest = release.changelog = release.license = release.origin = ""
    release.dependencies = {}
    record_capabilities(tx.connection(), release.id, None)
    cases = update(CaseRow).filter_by(release_id=release.id)
    tx.execute(cases.values(reason=""))
    tx.execute(cases.where(CaseRow.outcome != "purged").values(decision_reason=""))
    erase_hidden_listing(tx, release.skill)
    if release.skill.latest_id in (release.id, None):
        release.skill.description = ""
