"""Converts exceptions to responses: JSON on API paths, and HTML elsewhere."""

import logging
from collections.abc import Callable

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from hub_core.errors import SkillwardError
from hub_core.formatting import escape_unprintable
from hub_core.schemas.registry import ErrorBody, Problem
from hub_server.api.routing import JSON
from hub_server.errors import RateLimitedError, describe_error
from hub_server.storage.errors import STORAGE_FAILURES, describe_cause, to_unavailable_error

_JSON_PATH_PREFIXES = ("/v1/", "/index/", "/archives/", "/private/", "/api/", "/healthz")

_log = logging.getLogger(__name__)


def register_error_handlers(app: FastAPI) -> None:
    app.exception_handler(SkillwardError)(_handle_application_error)
    app.exception_handler(HTTPException)(_handle_routing_error)
    app.exception_handler(RequestValidationError)(_handle_validation_error)
    app.exception_handler(ClientDisconnect)(_handle_disconnect)
    for kind in STORAGE_FAILURES:
        app.exception_handler(kind)(_handle_storage_error)
    app.exception_handler(Exception)(_handle_unexpected_error)


async def _handle_application_error(request: Request, error: SkillwardError) -> Response:
    response = _create_error_response(request, *describe_error(error))
    if isinstance(error, RateLimitedError):
        response.headers["Retry-After"] = str(error.retry_after)
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def _handle_routing_error(request: Request, error: HTTPException) -> Response:
    kind = "not-found" if error.status_code == 404 else "bad-request"
    message = "no route matches this URL" if kind == "not-found" else error.detail
    response = _create_error_response(request, error.status_code, Problem(kind, message))
    response.headers.update(error.headers or {})
    return response


async def _handle_validation_error(request: Request, error: RequestValidationError) -> Response:
    details = {str(item["loc"][-1]): item["msg"] for item in error.errors()}
    problem = Problem("bad-request", "a parameter is not valid", details=details)
    return _create_error_response(request, 400, problem)


async def _handle_disconnect(request: Request, _: ClientDisconnect) -> Response:
    return _create_error_response(request, 400, Problem("bad-request", "the client disconnected"))


async def _handle_storage_error(request: Request, error: Exception) -> Response:
    _log.error("storage failed: %s", describe_cause(error))
    return await _handle_application_error(request, to_unavailable_error(error))


async def _handle_unexpected_error(request: Request, _: Exception) -> Response:
    hint = "tell the registry's operator, whose log has the cause"
    response = _create_error_response(
        request, 500, Problem("internal", "internal server error", hint)
    )
    response.headers["Cache-Control"] = "no-store"  # this response bypasses SecurityMiddleware
    return response


def _create_error_response(request: Request, status: int, problem: Problem) -> Response:
    # A message may quote a file name that is not valid Unicode.
    details = {
        escape_unprintable(label): escape_unprintable(text)
        for label, text in problem.details.items()
    }
    hint = problem.hint and escape_unprintable(problem.hint)
    problem = Problem(problem.kind, escape_unprintable(problem.message), hint, details)
    error_page: Callable[..., Response] | None = request.app.state.error_page
    if error_page is None or request.scope["path"].startswith(_JSON_PATH_PREFIXES):
        return Response(msgspec.json.encode(ErrorBody(problem)), status, media_type=JSON)
    return error_page(request, status, problem)
