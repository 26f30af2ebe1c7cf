"""The FastAPI application factory."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from hub_server.accounts.rate_limits import RateLimiter
from hub_server.api import accounts, moderation, registry, search, skills, static, teams
from hub_server.api.error_handlers import register_error_handlers
from hub_server.api.middleware import RestoreMiddleware, SecurityMiddleware, SpoolingMiddleware
from hub_server.api.routing import SCHEMAS
from hub_server.catalog.static_files import StaticFileReader
from hub_server.catalog.statistics import DownloadCounter
from hub_server.context import RegistryContext, is_restore_unconfirmed


class Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        self.version = version("skillward")
        document = super().openapi()
        components = document.setdefault("components", {})
        components.setdefault("schemas", {}).update(SCHEMAS)
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{}, {"token": []}]
        return document


def create_app(context: RegistryContext, *, pages: bool = True) -> FastAPI:
    """With `pages` false, as in the embedded registry, serve only the API and the index."""
    app = Application(
        title="Skillward",
        openapi_url="/v1/openapi.json",
        docs_url=None,  # both documentation pages load scripts from another host
        redoc_url=None,
        redirect_slashes=False,  # the redirects would reflect the Host header
    )
    app.state.context = context
    app.state.files = StaticFileReader(context)
    app.state.downloads = DownloadCounter(context)
    app.state.rate_limiter = RateLimiter(context)
    app.state.error_page = None
    app.router.routes[:0] = static.ROUTES
    for module in (registry, skills, moderation, search, accounts, teams):
        app.include_router(module.router)
    if pages:
        # Imported here, so that the embedded registry does not load them.
        from hub_server.protocols.routes import mount_protocol_routes
        from hub_server.web.app import mount_site

        mount_protocol_routes(app)
        mount_site(app)
        app.add_middleware(SpoolingMiddleware)
    with context.read() as tx:
        if is_restore_unconfirmed(tx):
            app.add_middleware(RestoreMiddleware, context=context)
    app.add_middleware(SecurityMiddleware)
    register_error_handlers(app)
    return app
