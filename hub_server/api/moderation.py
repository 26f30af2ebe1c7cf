"""Reports, the moderation queue, recalls by key and the event log."""

from typing import Annotated

from fastapi import Query

from hub_core.schemas import registry
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext, JsonRouter
from hub_server.api.skills import PathSkillId
from hub_server.catalog import decisions, event_history, moderation, quarantines, recalls
from hub_server.catalog.queries import describe_release

router = JsonRouter(prefix="/v1", tags=["moderation"])

Limit = Annotated[int, Query(ge=1, le=1000)]


@router.post("/skills/{owner}/{name}/reports")
def report_skill(
    context: CurrentContext,
    caller: CurrentCaller,
    skill_id: PathSkillId,
    body: registry.AbuseReportRequest,
) -> None:
    with context.write() as tx:
        moderation.report_skill(tx, caller, skill_id, body)


@router.get("/moderation/cases")
def list_cases(
    context: CurrentContext,
    caller: CurrentCaller,
    kinds: Annotated[tuple[registry.CaseKind, ...], Query(alias="kind")] = (),
    closed: bool = False,
    after: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Limit = 100,
) -> list[registry.CaseInfo]:
    """List the cases that the caller can decide, oldest first."""
    with context.read() as tx:
        return moderation.list_cases(tx, caller, closed, after, limit, kinds)


@router.post("/moderation/decisions", name="decide")
def apply_decision(context: CurrentContext, caller: CurrentCaller, body: registry.Decision) -> None:
    with context.write() as tx:
        decisions.apply_decision(tx, caller, body)


@router.post("/moderation/targets")
def list_decision_targets(
    context: CurrentContext, caller: CurrentCaller, body: registry.Decision
) -> list[registry.ReleaseInfo]:
    """List the releases that a decision applies to, and change nothing."""
    with context.read() as tx:
        return list(map(describe_release, decisions.list_target_releases(tx, caller, body)))


@router.get("/moderation/quarantines")
def list_quarantines(
    context: CurrentContext,
    caller: CurrentCaller,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Limit = 100,
) -> list[registry.QuarantineInfo]:
    """List the skills that are quarantined or have a quarantined release, latest first."""
    with context.read() as tx:
        return quarantines.list_quarantines(tx, caller, offset, limit)


@router.post("/owners/{owner}/recalls")
def revoke_by_key(
    context: CurrentContext, caller: CurrentCaller, owner: str, body: registry.KeyRecall
) -> list[registry.ReleaseInfo]:
    """An owner must first withdraw the key from that serial. A moderator need not."""
    with context.write() as tx:
        return recalls.recall_by_key(tx, caller, owner, body)


@router.get("/events")
def list_events(
    context: CurrentContext,
    caller: CurrentCaller,
    owner: str = "",
    before: Annotated[int | None, Query(ge=0, lt=2**31)] = None,
    limit: Limit = 100,
) -> list[registry.EventInfo]:
    """List events, newest first. Without `owner`, list all events (moderators only)."""
    with context.read() as tx:
        return event_history.list_events(tx, caller, owner, before, limit)
