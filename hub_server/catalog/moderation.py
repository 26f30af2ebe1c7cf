"""The moderation queue. Moderators see any case; an organisation sees its own reviews."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import contains_eager

from hub_core.schemas.registry import AbuseReportRequest, CaseInfo, CaseKind
from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import Caller
from hub_server.catalog.cases import list_open_cases, open_case
from hub_server.catalog.queries import LATEST, find_release
from hub_server.context import Transaction
from hub_server.errors import ConflictError, InvalidFieldError
from hub_server.events.log import log_event
from hub_server.storage.tables.catalog import CaseRow, ReleaseRow, SkillRow

MAX_OPEN_REPORTS = 20  # per user


def list_cases(
    tx: Transaction,
    caller: Caller,
    closed: bool = False,
    after: int = 0,
    limit: int = 100,
    kinds: Collection[CaseKind] = (),
) -> list[CaseInfo]:
    """Return the cases that `caller` can decide, oldest first."""
    query = _select_cases(caller, closed, kinds).where(CaseRow.id > after).order_by(CaseRow.id)
    return [describe_case(case) for case in _load_cases(tx, query.limit(limit))]


def count_cases(
    tx: Transaction, caller: Caller, closed: bool, kinds: Collection[CaseKind] = ()
) -> int:
    query = select(func.count(CaseRow.id)).where(*_list_case_filters(caller, closed, kinds))
    if not caller.is_moderator:  # only a reviewer's filter needs the joins
        query = query.join(ReleaseRow).join(SkillRow)
    return tx.scalars(query).one()


def load_case_page(
    tx: Transaction,
    caller: Caller,
    closed: bool,
    kinds: Collection[CaseKind],
    offset: int,
    limit: int,
) -> list[CaseRow]:
    """Open cases are ordered oldest first, and closed cases by the latest decision."""
    order = (CaseRow.decided_ms.desc(), CaseRow.id.desc()) if closed else (CaseRow.id,)
    query = _select_cases(caller, closed, kinds).order_by(*order)
    return _load_cases(tx, query.offset(offset).limit(limit))


def report_skill(tx: Transaction, caller: Caller, ref: SkillId, report: AbuseReportRequest) -> None:
    """Open a case. Reports have no automatic effect, regardless of their number."""
    user = caller.require_user()
    release = find_release(tx, caller, ref, report.version or LATEST)
    if not (reason := report.reason.strip()):
        raise InvalidFieldError("reason", "a report needs a reason", hint="describe the problem")
    if (user, reason) in {(case.opened_by, case.reason) for case in list_open_cases(tx, release)}:
        return  # a repeated request
    open_count = select(func.count()).select_from(CaseRow).filter_by(outcome="", opened_by=user)
    if tx.scalars(open_count).one() >= MAX_OPEN_REPORTS:
        raise ConflictError(
            f"`{user}` has reached the limit of {MAX_OPEN_REPORTS} open reports",
            hint="wait until a moderator has read them",
        )
    open_case(tx, release, "report", reason, by=user)
    # Omit the owner, who would see the reporter, and the reason, which may quote a secret.
    log_event(tx, user, "release.report", f"{ref}@{release.version}")


def describe_case(case: CaseRow) -> CaseInfo:
    return CaseInfo(
        id=case.id,
        kind=case.kind,
        skill=str(case.release.skill.ref),
        version=case.release.version,
        state=case.release.state,
        verdict=case.release.verdict,
        reason=case.reason,
        opened_by=case.opened_by,
        opened=case.opened,
        outcome=case.outcome,
        decided_by=case.decided_by,
        decided=case.decided_ms // 1000 or None,
        decision_reason=case.decision_reason,
    )


def _select_cases(caller: Caller, closed: bool, kinds: Collection[CaseKind]) -> Select[CaseRow]:
    query = select(CaseRow).join(ReleaseRow).join(SkillRow)
    return query.where(*_list_case_filters(caller, closed, kinds))


def _list_case_filters(
    caller: Caller, closed: bool, kinds: Collection[CaseKind]
) -> list[ColumnElement[bool]]:
    caller.require_user()
    filters = [CaseRow.outcome != "" if closed else CaseRow.outcome == ""]
    if kinds:
        filters.append(CaseRow.kind.in_(kinds))
    if not caller.is_moderator:
        filters += [CaseRow.kind == "review", SkillRow.owner.in_(caller.reviewed_owners)]
    return filters


def _load_cases(tx: Transaction, query: Select[CaseRow]) -> list[CaseRow]:
    with_skills = contains_eager(CaseRow.release).contains_eager(ReleaseRow.skill)
    return list(tx.scalars(query.options(with_skills)))
