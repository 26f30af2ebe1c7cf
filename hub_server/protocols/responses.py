"""Routers that return errors as plain text, which third-party clients print verbatim."""

import hashlib
from collections.abc import Callable, Coroutine, Iterator
from typing import Any

import msgspec
from fastapi import Request, Response
from fastapi.responses import PlainTextResponse
from fastapi.routing import APIRoute

from hub_core.errors import SkillwardError
from hub_core.formatting import escape_unprintable
from hub_server.api.routing import JSON, JsonRouter
from hub_server.errors import RateLimitedError, UnauthenticatedError, describe_error

Json = dict[str, Any]


class StructuredResponseError(Exception):
    """An error that a client expects in its own JSON format."""

    def __init__(self, status: int, body: Json) -> None:
        self.response = Response(msgspec.json.encode(body), status, media_type=JSON)


class _PlainTextRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle_request(request: Request) -> Response:
            try:
                return await handler(request)
            except StructuredResponseError as error:
                return error.response
            except SkillwardError as error:
                response = PlainTextResponse(format_error(error), describe_error(error)[0])
                if isinstance(error, RateLimitedError):
                    response.headers["Retry-After"] = str(error.retry_after)
                return response

        return handle_request


def create_plain_text_router(prefix: str = "") -> JsonRouter:
    return JsonRouter(prefix=prefix, route_class=_PlainTextRoute, include_in_schema=False)


def format_error(error: SkillwardError) -> str:
    hint = error.hint
    if isinstance(error, UnauthenticatedError):
        hint = "sign in with `clawhub login`, or give your client a token of this registry"
    return escape_unprintable(f"{error.message}. Next: {hint}" if hint else error.message)


def hash_chunks(algorithm: str, chunks: Iterator[bytes]) -> bytes:
    hasher = hashlib.new(algorithm)
    for chunk in chunks:
        hasher.update(chunk)
    return hasher.digest()
