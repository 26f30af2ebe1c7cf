"""Routes for an organisation's reviews and inventory."""

from typing import Annotated

from fastapi import Depends, Request

from hub_core.schemas.teams import MAX_REPORT_BYTES, Exposure, InventoryReport, ReviewList
from hub_core.trust.envelope import Envelope
from hub_server.accounts.authorization import Caller
from hub_server.api.dependencies import CurrentCaller, flush_download_log
from hub_server.api.middleware import allow_upload
from hub_server.api.routing import CurrentContext, JsonRouter
from hub_server.teams import exposure, inventory, reviews

router = JsonRouter(prefix="/v1", tags=["teams"])


async def _authorize_reporter(request: Request, caller: CurrentCaller, owner: str) -> Caller:
    """Authorize the caller before the large body is read."""
    caller.require_membership(owner)
    allow_upload(request.scope, MAX_REPORT_BYTES)
    return caller


@router.get("/owners/{owner}/reviews")
def list_reviews(
    context: CurrentContext, caller: CurrentCaller, owner: str, known: str = ""
) -> ReviewList:
    """List each reviewer's latest statement about each digest. `known` is an earlier `version`."""
    with context.read() as tx:
        return reviews.list_reviews(tx, caller, owner, known)


@router.put("/owners/{owner}/reviews")
def submit_review(
    context: CurrentContext, caller: CurrentCaller, owner: str, body: Envelope
) -> None:
    """Store a signed approval or withdrawal. Sending the same one again changes nothing."""
    with context.write() as tx:
        reviews.submit_review(tx, caller, owner, body)


@router.post("/owners/{owner}/inventory")
def report_inventory(
    context: CurrentContext,
    caller: Annotated[Caller, Depends(_authorize_reporter)],
    owner: str,
    body: InventoryReport,
) -> None:
    """Replace the list of skills on one of the caller's machines."""
    with context.write() as tx:
        inventory.store_report(tx, caller, owner, body)


@router.get("/exposure")
def get_exposure(
    request: Request, context: CurrentContext, caller: CurrentCaller, skill: str, owner: str = ""
) -> Exposure:
    """Show who in `owner` has `skill`, which is `owner/name[@version]`, a name or a digest."""
    owner = exposure.select_owner(caller, owner, skill)
    flush_download_log(request)
    with context.read() as tx:
        return exposure.find_exposure(tx, caller, owner, skill)
