"""Owner actions on a published skill. If the owner has a key, each requires a signature."""

from collections.abc import Callable

from sqlalchemy import select, update

from hub_core.errors import ApprovalRequiredError, TrustError
from hub_core.schemas.registry import ActionRequest, ReleaseNotes, SkillInfo
from hub_core.skill.archive import read_archive
from hub_core.skill.names import SkillId
from hub_core.trust.recalls import RecallState
from hub_core.trust.statements import Action, ActionStatement, KeyRole
from hub_server.accounts.authorization import Caller
from hub_server.accounts.key_chains import load_chain
from hub_server.catalog.cases import open_case
from hub_server.catalog.index_records import publish_recalls, withdraw_record
from hub_server.catalog.lifecycle import log_release, log_skill, reindex_skill
from hub_server.catalog.publish import add_release
from hub_server.catalog.queries import (
    describe_skill,
    find_release_by_version,
    find_skill,
    get_skill,
    load_release_archive,
    load_report,
)
from hub_server.catalog.recalls import recall_release
from hub_server.catalog.statistics import update_search_popularity
from hub_server.catalog.validation import (
    Submission,
    check_tag,
    check_tag_count,
    find_typosquat_target,
    validate_submission,
)
from hub_server.context import Transaction
from hub_server.errors import BadRequestError, ConflictError, ForbiddenError
from hub_server.events.log import log_event
from hub_server.storage.tables.catalog import (
    CaseRow,
    DailyDownloadsRow,
    ReleaseRow,
    SkillRow,
    StarRow,
)


def apply_action(
    tx: Transaction, caller: Caller, ref: SkillId, request: ActionRequest
) -> SkillInfo:
    role: KeyRole = "admin" if request.action == "transfer" else "maintain"
    caller.require_access(role, *ref)
    skill = find_skill(tx, caller, ref)
    _check_signature(tx, skill, request, role)
    skill.revision += 1
    _HANDLERS[request.action](tx, caller, skill, request)
    reindex_skill(tx, skill)
    return describe_skill(caller, skill)


def set_topics(tx: Transaction, caller: Caller, ref: SkillId, topics: tuple[str, ...]) -> None:
    """Topics affect only search, so they require no signature."""
    actor = caller.require_access("maintain", *ref)
    skill = find_skill(tx, caller, ref)
    skill.topics = sorted(set(topics))
    log_skill(tx, actor, "topics", skill, topics=" ".join(skill.topics))
    reindex_skill(tx, skill)


def _check_signature(
    tx: Transaction, skill: SkillRow, request: ActionRequest, role: KeyRole
) -> None:
    chain = load_chain(tx, skill.owner)
    if request.envelope is None:
        if chain.links:
            raise ForbiddenError(
                f"`{skill.owner}` has a signing key, so `{request.action}` requires a signature",
                hint="run the `skillward` command for it on a machine that holds the key",
            )
        return
    signed = chain.verify_statement(request.envelope, ActionStatement, role)
    requested = (skill.name, request.action, request.version, request.argument, request.reason)
    if (signed.name, signed.action, signed.version, signed.argument, signed.reason) != requested:
        raise TrustError("the request does not match the signed action statement")
    if signed.revision != skill.revision:
        raise ConflictError(
            f"`{skill.ref}` has changed since the action statement was signed",
            details={"signed for": f"revision {signed.revision}", "now": str(skill.revision)},
            hint=f"check its state with `skillward info {skill.ref}`, then run the command again",
        )


def _set_yank_state(
    tx: Transaction, caller: Caller, skill: SkillRow, request: ActionRequest
) -> None:
    release = find_release_by_version(caller, skill, request.version)
    if not release.is_served:
        raise ConflictError(f"{release.label} is {release.state}: cannot {request.action} it")
    release.yanked = request.action == "yank"
    release.state, release.reason = ("yanked", request.reason) if release.yanked else ("live", "")
    log_release(tx, caller.require_user(), request.action, release, reason=request.reason)


def _recall_version(
    tx: Transaction, caller: Caller, skill: SkillRow, request: ActionRequest
) -> None:
    release = find_release_by_version(caller, skill, request.version)
    state: RecallState = "purged" if request.action == "purge" else "revoked"
    recall_release(tx, caller, release, state, request.reason)


def _set_tag(tx: Transaction, caller: Caller, skill: SkillRow, request: ActionRequest) -> None:
    tag = request.argument
    check_tag(tag)
    if request.version:
        release = find_release_by_version(caller, skill, request.version)
        if release.state != "live":
            raise ConflictError(f"{release.label} is {release.state}", hint="tag a live release")
        check_tag_count(skill, (tag,))
        skill.tags = skill.tags | {tag: release.version}
    else:
        skill.tags = {name: version for name, version in skill.tags.items() if name != tag}
    log_skill(tx, caller.require_user(), "tag", skill, tag=tag, version=request.version)


def _set_deprecation(
    tx: Transaction, caller: Caller, skill: SkillRow, request: ActionRequest
) -> None:
    if skill.transferred:
        raise ConflictError(f"`{skill.ref}` was transferred to `{skill.successor}`")
    successor = ""
    if request.argument:
        other = find_skill(tx, caller, SkillId.parse(request.argument))
        stays_hidden = skill.private and other.owner == skill.owner
        if other is skill or not other.indexed or (other.private and not stays_hidden):
            raise BadRequestError(
                f"`{other.ref}` cannot be the successor of `{skill.ref}`",
                hint="choose another skill that the users of this one can install",
            )
        successor = str(other.ref)
    skill.successor = successor
    skill.deprecation = request.reason.strip() or (successor and f"replaced by `{successor}`")
    details = {"reason": skill.deprecation, "successor": successor}
    log_skill(tx, caller.require_user(), "deprecate", skill, **details)


def _transfer_skill(
    tx: Transaction, caller: Caller, skill: SkillRow, request: ActionRequest
) -> None:
    """Resubmit the live releases under the new owner, since a signature includes the owner's name.

    The old releases remain for existing lockfiles.
    """
    target = SkillId.from_parts(request.argument, skill.name)
    actor = caller.require_access("publish", *target)
    if skill.transferred:
        raise ConflictError(f"`{skill.ref}` was already transferred to `{skill.successor}`")
    if skill.quarantine_reason:
        raise ConflictError(
            f"`{skill.ref}` is quarantined: {skill.quarantine_reason}",
            hint="transfer it after a moderator has lifted the quarantine",
        )
    if get_skill(tx, target):
        raise ConflictError(
            f"`{target}` exists already",
            hint=f"deprecate `{skill.ref}` instead, with that as its successor",
        )
    live = [release for release in skill.releases if release.state == "live"]
    live.sort(key=lambda release: release.serial or 0)
    if not live:
        raise ConflictError(f"`{skill.ref}` has no live release to transfer")
    # Unlist the old name first, or the new one would be held as a look-alike of it.
    skill.transferred, skill.successor = True, str(target)
    skill.deprecation = f"moved to `{target}`"
    copies = [_resubmit_release(tx, caller, release, target) for release in live]
    new_skill = copies[0].skill
    for table in (StarRow, DailyDownloadsRow):
        tx.execute(update(table).filter_by(skill_id=skill.id).values(skill_id=new_skill.id))
    new_skill.stars, new_skill.downloads = skill.stars, skill.downloads
    skill.stars = skill.downloads = 0
    update_search_popularity(tx, new_skill)
    log_skill(tx, actor, "transfer", skill, to=str(target))
    log_event(tx, actor, "skill.receive", str(target), owner=target.owner, source=str(skill.ref))


def _resubmit_release(
    tx: Transaction, caller: Caller, release: ReleaseRow, target: SkillId
) -> ReleaseRow:
    skill, report = release.skill, load_report(release)
    assert report, "only a purge removes a report"
    notes = ReleaseNotes(
        private=skill.private,
        changelog=release.changelog,
        tags=tuple(tag for tag, version in skill.tags.items() if version == release.version),
        topics=tuple(skill.topics),
        origin=release.origin,
        license=release.license,
    )
    archive = load_release_archive(tx, release)
    submission = Submission(target, release.version, read_archive(archive), None, notes)
    existing = validate_submission(tx, caller, submission)
    copy = add_release(tx, caller, submission, existing, report, archive)
    copy.ruleset = release.ruleset
    return copy


def _set_visibility(
    tx: Transaction, caller: Caller, skill: SkillRow, request: ActionRequest
) -> None:
    if request.argument not in ("public", "private"):
        raise BadRequestError(f"visibility must be `public` or `private`, not `{request.argument}`")
    if skill.private == (request.argument == "private"):
        return
    if skill.private and not _check_can_become_public(tx, caller, skill):
        return
    withdraw_record(tx, skill)
    skill.private = not skill.private
    for release in skill.releases:
        release.was_public |= not skill.private and release.serial is not None
    publish_recalls(tx, [skill])
    log_skill(tx, caller.require_user(), "visibility", skill, visibility=request.argument)


def _check_can_become_public(tx: Transaction, caller: Caller, skill: SkillRow) -> bool:
    """Run the look-alike check that private names skip. A match opens a case."""
    successor = get_skill(tx, SkillId.parse(skill.successor)) if skill.successor else None
    if successor and successor.private:
        raise ConflictError(
            f"`{skill.ref}` has the private successor `{successor.ref}`",
            hint=f"make `{successor.ref}` public first",
        )
    if caller.is_operator or not (original := find_typosquat_target(tx, skill.ref)):
        return True
    cases = select(CaseRow.outcome).join(ReleaseRow).where(CaseRow.kind == "look-alike")
    outcomes = set(tx.scalars(cases.where(ReleaseRow.skill_id == skill.id)))
    if "approve" in outcomes:
        return True
    if "" not in outcomes:
        newest = max(skill.releases, key=lambda release: release.id)
        open_case(tx, newest, "look-alike", f"it would become public, and looks like `{original}`")
    tx.deferred_error = ApprovalRequiredError(
        f"`{skill.ref}` stays private, because its name is confusable with `{original}`",
        hint="run this command again after a moderator has approved the name",
    )
    return False


_HANDLERS: dict[Action, Callable[[Transaction, Caller, SkillRow, ActionRequest], None]] = {
    "yank": _set_yank_state,
    "unyank": _set_yank_state,
    "revoke": _recall_version,
    "purge": _recall_version,
    "tag": _set_tag,
    "deprecate": _set_deprecation,
    "visibility": _set_visibility,
    "transfer": _transfer_skill,
}
