"""Pages that offer moderation decisions: the queue, the quarantines and a skill's tab."""

from typing import Literal, NamedTuple, get_args

from fastapi import APIRouter, Request, Response

from hub_core.errors import SkillwardError
from hub_core.schemas.registry import CaseInfo, CaseKind, ModerationAction
from hub_server.accounts.authorization import Caller
from hub_server.accounts.users import find_user, is_banned
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext
from hub_server.catalog import available_actions, moderation, quarantines
from hub_server.catalog.case_decisions import find_approval_error
from hub_server.catalog.cases import BAN_REASON, list_open_cases
from hub_server.catalog.queries import find_release
from hub_server.context import Transaction
from hub_server.storage.tables.catalog import CaseRow
from hub_server.web.release_page import PREFIX, CurrentReleasePage
from hub_server.web.rendering import PageNumber, Pager, render_page

router = APIRouter()

_PAGE_SIZE = 50

# Clearance cases are numerous and hold no release, so they have a separate tab.
QueueView = Literal["open", "findings", "decided"]
_VIEWS: dict[QueueView, tuple[CaseKind, ...]] = {
    "open": tuple(kind for kind in get_args(CaseKind) if kind != "clearance"),
    "findings": ("clearance",),
    "decided": (),
}


class CaseEntry(NamedTuple):
    case: CaseInfo
    actions: list[ModerationAction]
    approval_error: SkillwardError | None  # why `approve` is not among the actions


@router.get("/moderation")
def show_queue(
    request: Request,
    context: CurrentContext,
    caller: CurrentCaller,
    view: QueueView = "open",
    page: PageNumber = 1,
) -> Response:
    is_closed, kinds = view == "decided", _VIEWS[view]
    with context.read() as tx:
        pager = _create_pager(page, moderation.count_cases(tx, caller, is_closed, kinds))
        cases = moderation.load_case_page(tx, caller, is_closed, kinds, pager.start, pager.size)
        entries = [_build_entry(tx, caller, case) for case in cases]
    return render_page(request, "moderation/queue.html", entries=entries, pager=pager, view=view)


@router.get("/moderation/quarantines")
def show_quarantines(
    request: Request, context: CurrentContext, caller: CurrentCaller, page: PageNumber = 1
) -> Response:
    with context.read() as tx:
        pager = _create_pager(page, quarantines.count_quarantines(tx, caller))
        skills = quarantines.list_quarantines(tx, caller, pager.start, pager.size)
        owners = {skill.skill.partition("/")[0] for skill in skills}
        banned_owners = {owner for owner in owners if is_banned(tx, owner)}
    return render_page(
        request,
        "moderation/quarantines.html",
        skills=skills,
        banned_owners=banned_owners,
        ban_reason=BAN_REASON,
        pager=pager,
        view="quarantines",
    )


@router.get(f"{PREFIX}/moderate")
def show_skill_moderation(view: CurrentReleasePage) -> Response:
    view.caller.require_moderator()
    with view.context.read() as tx:
        release = find_release(tx, view.caller, view.id, view.detail.release.version)
        return view.render(
            "moderate",
            entries=[_build_entry(tx, view.caller, case) for case in list_open_cases(tx, release)],
            release_actions=available_actions.list_release_actions(tx, release),
            skill_actions=available_actions.list_skill_actions(tx, release.skill),
            quarantine_reason=release.skill.quarantine_reason,
            publisher_exists=find_user(tx, release.publisher) is not None,
        )


def _create_pager(page: int, total: int) -> Pager:
    """A decision can empty the last page, so `page` is clamped."""
    pager = Pager(page, _PAGE_SIZE, total)
    return pager._replace(page=min(page, pager.last))


def _build_entry(tx: Transaction, caller: Caller, case: CaseRow) -> CaseEntry:
    actions = available_actions.list_case_actions(tx, caller, case)
    needs_explanation = not case.outcome and case.kind != "report" and "approve" not in actions
    error = find_approval_error(tx, caller, case) if needs_explanation else None
    return CaseEntry(moderation.describe_case(case), actions, error)
