"""Approving, rejecting and dismissing cases. An approval decides exactly one case."""

from hub_core.errors import SkillwardError
from hub_core.schemas.registry import CaseKind
from hub_server.accounts.authorization import Caller
from hub_server.accounts.key_chains import load_chain
from hub_server.catalog.cases import close_cases, is_holding, is_unfinished, list_open_cases
from hub_server.catalog.lifecycle import log_release, update_release_state
from hub_server.catalog.queries import load_report
from hub_server.catalog.validation import check_not_recalled
from hub_server.context import Transaction
from hub_server.errors import ConflictError, ForbiddenError, InvalidFieldError, NotFoundError
from hub_server.events.log import log_event
from hub_server.storage.tables.catalog import CaseRow, ReleaseRow

_SCAN_KINDS: tuple[CaseKind, ...] = ("scan", "clearance", "rescan")


def find_case(tx: Transaction, caller: Caller, case_id: int) -> CaseRow:
    case = tx.get(CaseRow, case_id)
    if case is None or not _can_decide(caller, case):
        raise NotFoundError(
            f"there is no case {case_id}", hint="`skillward moderate queue` lists them"
        )
    return case


def select_open_cases(
    tx: Transaction, caller: Caller, release: ReleaseRow, case_id: int | None
) -> list[CaseRow]:
    """Return the case `case_id`, or else each open case of `release` that `caller` can decide."""
    if case_id is not None:
        case = find_case(tx, caller, case_id)
        if case.outcome:
            raise ConflictError(
                f"case {case.id} is already decided: `{case.outcome}`"
                + f", by `{case.decided_by}`" * bool(case.decided_by)
            )
        return [case]
    if not (caller.is_moderator or caller.has_access("maintain", release.skill.owner)):
        raise ForbiddenError(
            f"`{caller.user}` is neither a moderator nor a reviewer of {release.label}"
        )
    if cases := [case for case in list_open_cases(tx, release) if _can_decide(caller, case)]:
        return cases
    raise ConflictError(f"{release.label} is {release.state}, with no case for you to decide")


def approve_case(tx: Transaction, caller: Caller, cases: list[CaseRow], reason: str) -> None:
    """Approve the one case of `cases` that holds the release, or else its one other case."""
    case = _select_case_to_approve(cases)
    if error := find_approval_error(tx, caller, case):
        raise error
    actor, release = caller.require_user(), case.release
    close_cases(tx, [case], "approve", actor, reason)
    if case.kind in _SCAN_KINDS:
        open_cases = list_open_cases(tx, release)
        release.approved = not any(other.kind in _SCAN_KINDS for other in open_cases)
    if release.state == "held":
        update_release_state(tx, release, load_chain(tx, release.skill.owner))
    log_release(tx, actor, "approve", release, case=case.kind, reason=reason, state=release.state)


def find_approval_error(tx: Transaction, caller: Caller, case: CaseRow) -> SkillwardError | None:
    """Return the reason why `caller` cannot approve the open `case`, if there is one."""
    release = case.release
    if case.kind == "report":
        return ConflictError(
            f"case {case.id} is a report, which cannot be approved",
            hint="dismiss it, or quarantine or revoke the release",
        )
    if case.kind == "review" and caller.user == release.publisher and not caller.is_operator:
        return ForbiddenError(
            f"you published {release.label}, so you cannot review it",
            hint=f"ask another maintainer of `{release.skill.owner}`",
        )
    if (report := load_report(release)) and is_unfinished(report):
        return ConflictError(
            f"the scan of {release.label} did not finish, so it cannot be approved",
            hint="publishing the same version again schedules another scan",
        )
    if is_holding(case):
        try:
            check_not_recalled(tx, release.skill.ref, release.content_digest)
        except ConflictError as error:
            return error
    return None


def can_reject(release: ReleaseRow) -> bool:
    return release.state in ("held", "waiting")


def reject_release(tx: Transaction, caller: Caller, release: ReleaseRow, reason: str) -> None:
    """Reject a release that was never served. Its reports stay open for a moderator."""
    if not can_reject(release):
        raise ConflictError(
            f"{release.label} is {release.state}, so it cannot be rejected",
            hint="quarantine or revoke it, or dismiss the case",
        )
    if not reason:
        raise InvalidFieldError(
            "reason", "a rejection needs a reason", hint="the publisher will see it"
        )
    actor = caller.require_user()
    release.state, release.reason = "rejected", reason
    cases = [case for case in list_open_cases(tx, release) if case.kind != "report"]
    close_cases(tx, cases, "reject", actor, reason)
    log_release(tx, actor, "reject", release, reason=reason, state=release.state)


def dismiss_cases(tx: Transaction, caller: Caller, cases: list[CaseRow], reason: str) -> None:
    """Close those of one release's `cases` that do not hold it."""
    actor, release = caller.require_moderator(), cases[0].release
    if not (cases := [case for case in cases if not is_holding(case)]):
        raise ConflictError(
            f"{release.label} has no matching open case to dismiss",
            hint="approve or reject a held release",
        )
    close_cases(tx, cases, "dismiss", actor, reason)
    log_event(tx, actor, "case.dismiss", f"{release.skill.ref}@{release.version}", reason=reason)


def _can_decide(caller: Caller, case: CaseRow) -> bool:
    is_reviewer = case.kind == "review" and caller.has_access("maintain", case.release.skill.owner)
    return caller.is_moderator or is_reviewer


def _select_case_to_approve(cases: list[CaseRow]) -> CaseRow:
    candidates = (
        [case for case in cases if is_holding(case)]
        or [case for case in cases if case.kind != "report"]
        or cases[:1]
    )
    if len(candidates) > 1:
        raise ConflictError(
            f"{cases[0].release.label} has {len(candidates)} cases, and an approval decides one",
            details={f"case {case.id}": f"{case.kind}: {case.reason}" for case in candidates},
            hint=f"approve each by its number: `skillward moderate approve {candidates[0].id}`",
        )
    return candidates[0]
