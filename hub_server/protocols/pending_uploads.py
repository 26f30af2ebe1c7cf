"""Lists uploads from third-party clients that are waiting for `skillward sign`."""

from sqlalchemy import select

from hub_core.schemas.registry import ReleaseInfo
from hub_server.accounts.owners import get_owner
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext, JsonRouter
from hub_server.catalog.queries import describe_release
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow

router = JsonRouter(prefix="/v1", tags=["skills"])


@router.get("/owners/{owner}/waiting")
def list_waiting(context: CurrentContext, caller: CurrentCaller, owner: str) -> list[ReleaseInfo]:
    """List the unsigned uploads of `owner` that the caller may sign, oldest first."""
    if caller.get_access_level(owner) in (None, "read"):
        raise caller.create_forbidden_error("publish", owner)
    with context.read() as tx:
        get_owner(tx, owner)
        query = select(ReleaseRow).filter_by(state="waiting").join(SkillRow).filter_by(owner=owner)
        releases = tx.scalars(query.order_by(ReleaseRow.id))
        return [
            describe_release(release)
            for release in releases
            if caller.has_access("publish", *release.skill.ref)
        ]
