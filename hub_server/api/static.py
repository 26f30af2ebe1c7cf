"""Index and archive routes: the busiest, so they are plain Starlette routes."""

from contextlib import suppress

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from starlette.routing import Route

from hub_server.accounts.authorization import ANONYMOUS, Caller
from hub_server.api.dependencies import get_current_caller, record_download
from hub_server.api.routing import JSON, ZIP
from hub_server.catalog.static_files import StaticFileReader
from hub_server.errors import ForbiddenError, NotFoundError, UnauthenticatedError
from hub_server.index.paths import ResourcePath

_NOT_FOUND = "there is no such file"
_CACHE_IMMUTABLE = "public, max-age=31536000, immutable"
_CACHE_ARCHIVE = "public, max-age=300"  # an archive can be recalled


async def serve_file(request: Request) -> Response:
    state = request.app.state
    resource = ResourcePath.parse(request.scope["path"])
    if resource is None:
        raise NotFoundError(_NOT_FOUND)
    # Root metadata has only public keys, and a client needs it before it can sign in.
    is_protected = bool(resource.owner) or (state.context.settings.private and not resource.is_root)
    caller = await get_current_caller(request) if is_protected else ANONYMOUS
    if resource.digest and not is_protected and "authorization" in request.headers:
        with suppress(UnauthenticatedError, ForbiddenError):  # anyone may download it anonymously
            caller = await get_current_caller(request)
    if resource.owner and not caller.has_access("read", resource.owner, resource.name or None):
        raise NotFoundError(_NOT_FOUND)
    response = await (
        _serve_archive(request, caller, resource)
        if resource.digest
        else _serve_index_file(state.files, resource)
    )
    if not is_protected:
        index_caching = _CACHE_IMMUTABLE if resource.is_immutable else "no-cache"
        response.headers["Cache-Control"] = _CACHE_ARCHIVE if resource.digest else index_caching
    return response


async def _serve_index_file(files: StaticFileReader, resource: ResourcePath) -> Response:
    if body := files.get_cached_file(resource.stored_path) or await run_in_threadpool(
        files.read_index_file, resource
    ):
        return Response(body, media_type=JSON)
    raise NotFoundError(_NOT_FOUND)


async def _serve_archive(request: Request, caller: Caller, resource: ResourcePath) -> Response:
    files: StaticFileReader = request.app.state.files
    if not (archive := await run_in_threadpool(files.find_archive, resource)):
        raise NotFoundError(_NOT_FOUND)
    if request.method == "GET":
        record_download(request, caller, archive.release)
    if isinstance(archive.body, bytes):
        return Response(archive.body, media_type=ZIP)
    headers = {"Content-Length": str(archive.size)}
    return StreamingResponse(archive.body, headers=headers, media_type=ZIP)


ROUTES = [
    Route(f"/{prefix}/{{path:path}}", serve_file) for prefix in ("index", "archives", "private")
]
