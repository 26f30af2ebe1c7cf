"""The page of setup steps, and the wheel that its first step installs."""

from fastapi import APIRouter, Request, Response

from hub_server.api.dependencies import CurrentCaller
from hub_server.errors import NotFoundError
from hub_server.web.client_wheel import build_wheel, get_wheel_name
from hub_server.web.forms import sanitize_redirect_path
from hub_server.web.release_page import limit_concurrency
from hub_server.web.rendering import HEADERS, render_page

router = APIRouter()


@router.get("/start")
def show_setup_steps(request: Request, _: CurrentCaller) -> Response:
    """After sign-up, `next` is the page on which the user started."""
    destination = sanitize_redirect_path(request.query_params.get("next", "/"))
    return render_page(request, "start.html", destination=destination, wheel=get_wheel_name())


@router.get("/client/{name}", dependencies=[limit_concurrency(1)])
def download_wheel(_: CurrentCaller, name: str) -> Response:
    if name != get_wheel_name():
        raise NotFoundError(f"there is no file `{name}`", hint=f"download `{get_wheel_name()}`")
    return Response(build_wheel(), headers=HEADERS, media_type="application/zip")
