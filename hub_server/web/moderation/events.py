"""The page of the event log."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext
from hub_server.catalog.event_history import list_events
from hub_server.web.rendering import render_page

router = APIRouter()

_PAGE_SIZE = 50

RowId = Annotated[int, Query(ge=0, lt=2**31)]
OwnerName = Annotated[str, Query(pattern=r"^[a-z0-9-]{0,64}$")]


@router.get("/events")
def show_events(
    request: Request,
    context: CurrentContext,
    caller: CurrentCaller,
    owner: OwnerName = "",
    before: RowId | None = None,
) -> Response:
    owner = owner if caller.is_moderator else owner or caller.require_user()
    with context.read() as tx:
        events = list_events(tx, caller, owner=owner, before=before, limit=_PAGE_SIZE + 1)
    events, has_more = events[:_PAGE_SIZE], len(events) > _PAGE_SIZE
    return render_page(request, "events.html", events=events, has_more=has_more, owner=owner)
