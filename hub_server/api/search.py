"""Search routes."""

from typing import Annotated

import fastapi
from fastapi import Depends
from msgspec.structs import replace

from hub_core.scan.report import CapabilityKind, Verdict
from hub_core.schemas.search import (
    MAX_REQUEST_LENGTH,
    MAX_RESULTS,
    CapabilityUses,
    LookupKind,
    SearchQuery,
    SearchResponse,
    SortOrder,
)
from hub_core.skill.compatibility import AGENT_NAMES
from hub_core.trust.records import Tier
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext, JsonRouter
from hub_server.errors import BadRequestError
from hub_server.search import service
from hub_server.search.capabilities import find_uses

MAX_OFFSET = 1_000_000

router = JsonRouter(prefix="/v1/search", tags=["search"])

_REPEATED = fastapi.Query(max_length=16)
SearchText = Annotated[str, fastapi.Query(max_length=MAX_REQUEST_LENGTH)]
Offset = Annotated[int, fastapi.Query(ge=0, le=MAX_OFFSET)]


async def _parse_query(
    q: SearchText = "",
    tier: Annotated[tuple[Tier, ...], _REPEATED] = (),
    owner: Annotated[tuple[str, ...], _REPEATED] = (),
    verdict: Annotated[tuple[Verdict, ...], _REPEATED] = (),
    agent: Annotated[tuple[str, ...], _REPEATED] = (),
    topic: Annotated[tuple[str, ...], _REPEATED] = (),
    having: Annotated[tuple[CapabilityKind, ...], fastapi.Query(alias="with", max_length=16)] = (),
    without: Annotated[tuple[CapabilityKind, ...], _REPEATED] = (),
    sort: SortOrder = "relevance",
) -> SearchQuery:
    if unknown := [name for name in _normalize_names(agent) if name not in AGENT_NAMES]:
        raise BadRequestError(f"unknown agent `{unknown[0]}`", hint=f"use {', '.join(AGENT_NAMES)}")
    return SearchQuery(
        text=q,
        tiers=tier,
        owners=_normalize_names(owner),
        verdicts=verdict,
        agents=_normalize_names(agent),
        topics=_normalize_names(topic),
        having=having,
        lacking=without,
        order=sort,
    )


def _normalize_names(values: tuple[str, ...]) -> tuple[str, ...]:
    """Drop empty values, which HTML forms submit."""
    return tuple(name for text in values if (name := text.strip().removeprefix("@").lower()))


CurrentQuery = Annotated[SearchQuery, Depends(_parse_query)]


@router.get("", name="search")
def search_skills(
    context: CurrentContext,
    caller: CurrentCaller,
    query: CurrentQuery,
    limit: Annotated[int, fastapi.Query(ge=1, le=MAX_RESULTS)] = 20,
    offset: Offset = 0,
) -> SearchResponse:
    """Search skills by text and filters. Without `q`, list them."""
    with context.read() as tx:
        return service.search_skills(tx, caller, replace(query, limit=limit, offset=offset))


@router.get("/powers", name="search_powers")
def search_capabilities(
    context: CurrentContext,
    caller: CurrentCaller,
    kind: LookupKind,
    value: SearchText,
    limit: Annotated[int, fastapi.Query(ge=1, le=1_000)] = 100,
    offset: Offset = 0,
) -> CapabilityUses:
    """List releases with a capability. A domain or directory also matches its descendants."""
    with context.read() as tx:
        return find_uses(tx.connection(), caller, [kind], value, limit, offset)
