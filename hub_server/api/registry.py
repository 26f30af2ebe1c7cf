"""Routes that need no authentication, even in a private registry."""

from hub_core.schemas.registry import RegistryInfo
from hub_server.api.routing import CurrentContext, JsonRouter
from hub_server.catalog.index_records import get_next_serial

router = JsonRouter(tags=["registry"])


@router.get("/v1/registry")
def get_registry(context: CurrentContext) -> RegistryInfo:
    return RegistryInfo(id=context.id, private=bool(context.settings.private))


@router.get("/healthz")
def check_health(context: CurrentContext) -> dict[str, str]:
    """Return 200 if the database is reachable."""
    with context.read() as tx:
        get_next_serial(tx)
    return {"status": "ok"}
