"""Registers the site's routes and error pages."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

from fastapi import APIRouter, FastAPI, Request, Response

from hub_core.schemas.registry import Problem
from hub_server.accounts.oidc import OidcProvider
from hub_server.api.dependencies import get_browser_cookie
from hub_server.errors import NotFoundError
from hub_server.search.service import preload_index
from hub_server.web import (
    browse,
    capability_lookup,
    documents,
    getting_started,
    inventory,
    manual,
    moderation,
    release_comparison,
    release_files,
    releases,
)
from hub_server.web.accounts import login, oidc_login, organisations, settings
from hub_server.web.forms import SignInRequiredError
from hub_server.web.rendering import STATIC, render_page

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ASSETS = {path.name: path for path in STATIC.iterdir()}
_ROUTE_MODULES = (
    login,
    oidc_login,
    settings,
    organisations,
    browse,
    capability_lookup,
    releases,
    release_files,
    release_comparison,
    moderation,
    inventory,
    getting_started,
    manual,
)


def mount_site(app: FastAPI) -> None:
    site = APIRouter(lifespan=_run_lifespan, include_in_schema=False)
    site.add_api_route("/static/{name}", get_static_file)
    for module in _ROUTE_MODULES:
        site.include_router(module.router)
    app.include_router(site)
    app.add_exception_handler(SignInRequiredError, login.render_sign_in_required)
    app.state.provider = OidcProvider.from_environment()
    app.state.error_page = render_error_page


def render_error_page(request: Request, status: int, problem: Problem) -> Response:
    is_authenticated = hasattr(request.state, "caller")  # False if no route matched
    return render_page(
        request,
        "error.html",
        status,
        code=status,
        phrase=HTTPStatus(status).phrase.capitalize(),
        problem=problem,
        may_be_signed_in=not is_authenticated and bool(get_browser_cookie(request)),
    )


def get_static_file(name: str) -> Response:
    if not (path := _ASSETS.get(name)):
        raise NotFoundError("the static file does not exist")
    # Pages reference each file with its hash, so it can be cached indefinitely.
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(path.read_bytes(), headers=headers, media_type=_MEDIA_TYPES[path.suffix])


@asynccontextmanager
async def _run_lifespan(app: FastAPI) -> AsyncIterator[None]:
    threading.Thread(target=preload_index, args=(app.state.context,), daemon=True).start()
    yield
    documents.stop_workers()
